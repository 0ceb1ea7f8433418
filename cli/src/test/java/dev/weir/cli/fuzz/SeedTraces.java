package dev.weir.cli.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/** A small application trace in every format, as the fuzzer's seeds. */
final class SeedTraces {
    private static final String GOAL = """
            num_ranks 2
            rank 0 {
            a: calc 500 cpu 1
            s: send 8b to 1 tag 7 nic 0
            s requires a
            }
            rank 1 {
            r: recv 8b from -1 tag 7
            d: calc 10
            d irequires r
            }
            """;
    private static final String KINETO = """
            {"distributedInfo": {"rank": 0, "world_size": 4}, "traceEvents": [
             {"ph": "X", "cat": "kernel", "name": "gemm", "ts": 10, "dur": 1},
             {"ph": "X", "cat": "kernel", "name": "ncclAllGather", "ts": 11, "dur": 5, "args": {
              "Collective name": "allgather", "In msg nelems": 8, "Out msg nelems": 32, "dtype": "Float",
              "Process Group Ranks": "[0, 1, ..., 3]", "Group size": 4, "Process Group Name": "0"}}]}
            """;
    private static final String SIMAI = """
            HYBRID_TRANSFORMER model_parallel_NPU_group: 2 ep: 2 pp: 1 all_gpus: 8
            2
            a -1 5 ALLREDUCE 4096 1 ALLTOALL_EP 64 1 REDUCESCATTER 512 1
            b -1 5 NONE 0 1 NONE 0 1 ALLGATHER_DP_EP 512 1
            """;

    private SeedTraces() {}

    static List<byte[]> createAll() throws IOException {
        return List.of(
                GOAL.getBytes(UTF_8),
                KINETO.getBytes(UTF_8),
                SIMAI.getBytes(UTF_8),
                encodeBinaryGoal(),
                encodeChakra(7),
                encodeTar(encodeChakra(5), encodeChakra(6)));
    }

    /** Each of two ranks has one operation: a send, and its receive. */
    private static byte[] encodeBinaryGoal() {
        int rankBytes = 3 * Integer.BYTES + 39;
        ByteBuffer file = ByteBuffer.allocate(46 + 2 * rankBytes).order(ByteOrder.LITTLE_ENDIAN);
        file.putLong(4223).putInt(2).putShort((short) 0);
        for (long rank = 0; rank < 2; rank++)
            file.putLong(38 + rank * rankBytes).putLong(38 + (rank + 1) * rankBytes);
        for (int rank = 0; rank < 2; rank++) {
            file.position(46 + rank * rankBytes).putInt(1).putInt(1).putInt(0);
            file.putInt(0).put((byte) (1 + rank)).putInt(1 - rank).putLong(4096);
        }
        return file.array();
    }

    /** The file has a node that lists a process group, and a dependent node of {@code nodeType}. */
    private static byte[] encodeChakra(int nodeType) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        createText(1, "0.0.4").build().writeDelimitedTo(out);
        createText(2, "process_group:init")
                .mergeVarintField(1, 1)
                .mergeVarintField(7, 2)
                .mergeLengthDelimitedField(
                        8,
                        createText(1, "['[{\"pg_name\": \"0\", \"ranks\": [0, 1]}]']")
                                .build()
                                .toByteString())
                .build()
                .writeDelimitedTo(out);
        UnknownFieldSet.Builder node = UnknownFieldSet.newBuilder()
                .mergeVarintField(1, 2)
                .mergeVarintField(3, nodeType)
                .mergeVarintField(5, 1);
        for (String name : List.of("comm_type", "comm_size", "comm_dst"))
            node.mergeLengthDelimitedField(
                    10,
                    createText(1, name)
                            .mergeVarintField(9, name.equals("comm_type") ? 2 : 1)
                            .build()
                            .toByteString());
        node.mergeLengthDelimitedField(
                10, createText(1, "comm_src").mergeVarintField(9, 0).build().toByteString());
        node.mergeLengthDelimitedField(
                10,
                createText(1, "pg_name")
                        .mergeFrom(createText(29, "0").build())
                        .build()
                        .toByteString());
        node.build().writeDelimitedTo(out);
        return out.toByteArray();
    }

    private static UnknownFieldSet.Builder createText(int field, String text) {
        return UnknownFieldSet.newBuilder().mergeLengthDelimitedField(field, ByteString.copyFromUtf8(text));
    }

    private static byte[] encodeTar(byte[]... rankFiles) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (TarArchiveOutputStream tar = new TarArchiveOutputStream(out)) {
            for (int rank = 0; rank < rankFiles.length; rank++) {
                TarArchiveEntry entry = new TarArchiveEntry("trace." + rank + ".et");
                entry.setSize(rankFiles[rank].length);
                entry.setModTime(0);
                tar.putArchiveEntry(entry);
                tar.write(rankFiles[rank]);
                tar.closeArchiveEntry();
            }
        }
        return out.toByteArray();
    }
}
