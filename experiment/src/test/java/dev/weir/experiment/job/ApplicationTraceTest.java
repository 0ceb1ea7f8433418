package dev.weir.experiment.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import dev.weir.experiment.metrics.Metric;
import dev.weir.experiment.run.FinishedRun;
import dev.weir.experiment.testing.ScenarioRunner;
import dev.weir.replay.InputReader;
import dev.weir.replay.testing.TestResources;
import dev.weir.replay.trace.TraceSummary;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ApplicationTraceTest {
    @TempDir
    Path directory;

    /** The counts are those of the corpus's index. The network bytes follow from the collectives' formulas. */
    @ParameterizedTest
    @CsvSource({
        "goal/binary_tree_32.goal, 32, 62, 31, 31, 31",
        "goal/binomialtreebcast_128_1024.goal, 128, 254, 127, 130048, 130048",
        "goal/incast_8_1_2MiB.goal, 16, 4, 2, 160000000, 160000000",
        "goal/two-ranks.bin, 2, 6, 2, 8192, 8192",
        "chakra/feeder_tests_trace.tar.gz, 0, 3664, 21, 102441032, 204669160", // 2 x all-reduces + 212,904 broadcast
        "chakra/8npus_1MB, 8, 8, 8, 8388608, 14680064",
        "chakra/custom_ring_allreduce_8npus_1MB, 8, 280, 112, 14680064, 14680064",
        "kineto/nccl_data.json.gz, 2, 40573, 21, 307323096, 614007480", // 2 x all-reduces + 638,712 broadcast
        "simai/microAllReduce.txt, 8, 2, 2, 83886080, 1174405120"
    })
    void readsAndReplaysSample(
            String name, int rankCount, long operationCount, long communicationCount, long bytes, long networkBytes) {
        Path file = TestResources.getCorpusFile("app-traces/" + name);

        assertCounts(file, rankCount, operationCount, communicationCount, bytes);
        assertThat(JobRuns.runJob(file, "mtu=64KiB").getPayloadBytes()).isEqualTo(networkBytes);
    }

    private static void assertCounts(
            Path file, int rankCount, long operationCount, long communicationCount, long bytes) {
        TraceSummary summary = InputReader.summarizeTraces(List.of(file)).getFirst();
        assertThat(summary)
                .isEqualTo(new TraceSummary(summary.format(), rankCount, operationCount, communicationCount, bytes));
    }

    @Test
    void assumesARankCountThatTheHeaderLacks() {
        Path file = TestResources.getCorpusFile("app-traces/simai/G13B-M1-C01_GPT13B_megatron_tp8_pp1_mbs1_A100.txt");

        assertCounts(file, 0, 92, 174, 16_719_585_296L);
        assertThat(JobRuns.createPlan(file).warnings())
                .anyMatch(warning -> warning.contains("8 ranks are assumed; trace.ranks"));
        // Only the one weight-gradient collective is between the two servers: a ring of 2 for each of 8 GPUs.
        assertThat(JobRuns.runJob(file, "trace.ranks=16", "trace.scale=1/1024", "fabric=rail:nodes=2")
                        .getPayloadBytes())
                .isEqualTo(8 * 6_497_239_040L / 1024);
    }

    @Test
    void replaysALargeWorkloadOnlyAtAReducedScale() {
        Path file = TestResources.getCorpusFile("app-traces/simai/workload_analytical.txt");

        assertCounts(file, 9216, 1789, 3540, 349_722_230_800L);
        ScenarioRunner.assertRejected(file).hasMessageContainingAll("9,216 ranks", "packets", "trace.ranks");
        assertThat(JobRuns.runJob(file, "trace.ranks=32", "trace.scale=0.00001", "fabric=rail:nodes=2,gpus=16")
                        .getPayloadBytes())
                .isPositive();
    }

    private Path writeGoal(String firstBlock, String secondBlock) {
        return TestResources.writeFile(
                directory,
                "test.goal",
                "// A test\nnum_ranks 2\nrank 0 {\n" + firstBlock.replace(';', '\n') + "\n}\nrank 1 {\n"
                        + secondBlock.replace(';', '\n') + "\n}\n");
    }

    @Test
    void followsGoalDependenciesAndProcessors() {
        Path file = writeGoal(
                "a: calc 500;b: calc 300;c: calc 900 cpu 1;s: send 8b to 1 tag 7 /* after 800 ns */;s requires b;t: send 9b to 1 tag 8;t irequires b",
                "r: recv 8b from -1 tag 7;q: recv 9b from 0 tag -1;d: calc 1000000;d requires r");

        FinishedRun run = JobRuns.runJob(file).run();

        assertThat(run.result().messages().postedPs(0)).isEqualTo(800_000);
        assertThat(run.result().messages().postedPs(1)).isEqualTo(500_000);
        // Two links of 1 us, and a few nanoseconds of serialization.
        assertThat(Metric.ITERATION_TIME.getValue(run.summary())).isCloseTo(800 + 2000 + 1e6, within(20.0));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "a: calc 1;b: calc 1;z: calc 1;z requires a;a requires b;b requires a|c: calc 1|cycle, in which operation 'a' waits for 'b'",
                "a: send 1b to 1 tag 3|c: calc 1|'a' of rank 0 sends to rank 1 with tag 3, but no receive",
                "a: send 1b to 1 tag 3|c: recv 1b from 0 tag 4|'c' of rank 1 receives from rank 0 with tag 4",
                "a: recv 1b from 1;b: send 1b to 1;b requires a|c: recv 1b from 0;d: send 1b to 0;d requires c|'a' of rank 0 receives",
                "a: send 1b to 2|c: calc 1|sends to rank 2, but the ranks are 0 to 1",
                "a requires b|c: calc 1|'a', which labels no operation",
                "a: sned 1b to 1|c: calc 1|line 4: 'a: sned 1b to 1' is not a GOAL statement"
            })
    void namesTheOperationOfAnInvalidGoalFile(String firstBlock, String secondBlock, String expectedMessage) {
        ScenarioRunner.assertRejected(writeGoal(firstBlock, secondBlock)).hasMessageContaining(expectedMessage);
    }

    private Path writeKineto(int rank, String arguments) {
        return TestResources.writeFile(directory, "rank" + rank + ".json", """
                {"schemaVersion": 1, "distributedInfo": {"rank": %d, "world_size": 2}, "traceEvents": [
                 {"ph": "X", "cat": "kernel", "name": "gemm", "ts": 1000, "dur": 100},
                 {"ph": "X", "cat": "kernel", "name": "ncclDevKernel_AllGather", "ts": 1100, "dur": 5000, "args": {%s}},
                 {"ph": "X", "cat": "kernel", "name": "gemm", "ts": 6100, "dur": 200}]}
                """.formatted(rank, arguments));
    }

    private static String formatAllGather(int elementCount) {
        return """
                "Collective name": "_allgather_base", "In msg nelems": %d, "Out msg nelems": %d, "dtype": "BFloat16",
                "Process Group Ranks": "[0, 1]"
                """.formatted(elementCount, 2 * elementCount);
    }

    @Test
    void replacesTheRecordedTimeOfABlockingKinetoCollective() {
        writeKineto(0, formatAllGather(1000));
        writeKineto(1, formatAllGather(1000));

        var outcome = JobRuns.runJob(directory);

        assertThat(outcome.getPayloadBytes()).isEqualTo(4000);
        assertThat(outcome.getIterationNs())
                .isCloseTo(300_000 + outcome.getCollectives().getFirst().durationPs() / 1e3, within(1.0));
    }

    @Test
    void namesWhatAKinetoTraceLacks() {
        ScenarioRunner.assertRejected(writeKineto(0, ""))
                .hasMessageContainingAll("event 2 ncclDevKernel_AllGather", "no 'Collective name'");
        writeKineto(0, formatAllGather(1000));
        writeKineto(1, formatAllGather(3000));
        ScenarioRunner.assertRejected(directory)
                .hasMessageContainingAll("all-gather of 4000 bytes", "all-gather of 12000 bytes");
    }

    @ParameterizedTest
    @ValueSource(strings = {"null", "NaN", "\"n/a\""})
    void rejectsAKinetoKernelWithoutATime(String value) throws IOException {
        Path file = writeKineto(0, formatAllGather(1000) + ", \"bandwidth\": " + value);
        assertCounts(file, 2, 3, 1, 4000);

        Files.writeString(file, Files.readString(file).replace("6100", value));
        ScenarioRunner.assertRejected(file).hasMessageContainingAll("Event 3", "'ts'");
    }

    /** Writes a Chakra file with one node of {@code type}, whose attributes are int64. */
    private void writeChakra(int rank, int type, Map<String, Long> attributes) throws IOException {
        UnknownFieldSet.Builder node =
                UnknownFieldSet.newBuilder().mergeVarintField(1, 7).mergeVarintField(3, type);
        attributes.forEach((name, value) -> node.mergeLengthDelimitedField(
                10,
                UnknownFieldSet.newBuilder()
                        .mergeLengthDelimitedField(1, ByteString.copyFromUtf8(name))
                        .addField(
                                9,
                                UnknownFieldSet.Field.newBuilder()
                                        .addVarint(value)
                                        .build())
                        .build()
                        .toByteString()));
        try (OutputStream out = Files.newOutputStream(directory.resolve("trace." + rank + ".et"))) {
            UnknownFieldSet.newBuilder()
                    .mergeLengthDelimitedField(1, ByteString.copyFromUtf8("0.0.4"))
                    .build()
                    .writeDelimitedTo(out);
            node.build().writeDelimitedTo(out);
        }
    }

    @Test
    void readsAChakraAllGatherAsOneRanksShare() throws IOException {
        for (int rank : new int[] {0, 2}) writeChakra(rank, 7, Map.of("comm_type", 2L, "comm_size", 1000L));
        ScenarioRunner.assertRejected(directory).hasMessageContaining("no file for rank 1");

        writeChakra(1, 7, Map.of("comm_type", 2L, "comm_size", 1000L));
        assertThat(JobRuns.runJob(directory).getPayloadBytes()).isEqualTo(3 * 2 * 1000);
    }

    @Test
    void namesTheMissingPeerOfAChakraSend() throws IOException {
        writeChakra(0, 5, Map.of("comm_size", 1000L));

        ScenarioRunner.assertRejected(directory)
                .hasMessageContainingAll("trace.0.et", "node 7", "no attribute comm_dst");
    }
}
