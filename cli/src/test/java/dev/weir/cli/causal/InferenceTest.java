package dev.weir.cli.causal;

import static dev.weir.cli.testing.CommandResult.runCli;
import static dev.weir.cli.testing.CommandResult.runSimulation;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.experiment.testing.ReferenceWorkload;
import dev.weir.experiment.testing.WorkloadScript;
import dev.weir.replay.testing.CsvRow;
import dev.weir.replay.testing.TestResources;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The dependencies that {@code extract} and {@code inspect} find, where the application's are known. */
class InferenceTest {
    @TempDir
    Path directory;

    private List<CsvRow> extractRows(Object... captures) {
        Path file = directory.resolve("extract.csv");
        runCli(Stream.concat(Stream.of("extract", "-o", file), Arrays.stream(captures))
                        .toArray())
                .assertSuccess();
        return CsvRow.readAll(file);
    }

    private static List<String> listPatterns(Path capture) {
        return runCli("inspect", capture, "--json")
                .assertSuccess()
                .parseJson()
                .get("flows")
                .valueStream()
                .filter(flow -> !flow.get("operations").has("mad"))
                .map(flow -> flow.get("pattern").get("kind").asString())
                .toList();
    }

    private Path recordCapture(Object workload, Object... options) {
        Path capture = directory.resolve("capture.pcap");
        runSimulation(
                directory,
                Stream.concat(
                                Stream.of(
                                        TestResources.writeFile(directory, "known.csv", workload.toString()),
                                        "--pcap",
                                        capture),
                                Arrays.stream(options))
                        .toArray());
        return capture;
    }

    private static List<CsvRow> selectRows(List<CsvRow> rows, String... columnsAndValues) {
        return rows.stream()
                .filter(row -> IntStream.range(0, columnsAndValues.length / 2)
                        .allMatch(i -> row.getString(columnsAndValues[2 * i]).equals(columnsAndValues[2 * i + 1])))
                .toList();
    }

    /** Returns whether a message waits for another, directly or through others. */
    private static boolean dependsOn(List<CsvRow> rows, CsvRow message, CsvRow earlier) {
        BitSet awaited = new BitSet();
        awaited.set((int) message.getLong("id"));
        for (int id = (int) message.getLong("id"); id > earlier.getLong("id"); id--) {
            if (awaited.get(id))
                listDependencies(rows.get(id))
                        .forEach(wait -> awaited.set(Integer.parseInt(wait.replace(":sent", ""))));
        }
        return awaited.get((int) earlier.getLong("id"));
    }

    private static List<String> listDependencies(CsvRow row) {
        return Arrays.stream(row.getString("after").split(" ", -1))
                .filter(wait -> !wait.isEmpty())
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"rc_pingpong", "rc_send_lat", "rping", "rc_pingpong_spurious_retx"})
    void classifiesPingPongAsChain(String name) {
        Path capture = TestResources.getTrace("soft-roce/" + name + ".pcap");
        assertThat(listPatterns(capture)).containsExactly("chain", "chain");
        List<CsvRow> rows = extractRows(capture);
        List<CsvRow> sends = selectRows(rows, "op", "send");
        for (int i = 1; i < sends.size(); i++)
            assertThat(dependsOn(rows, sends.get(i), sends.get(i - 1)))
                    .as("send " + i)
                    .isTrue();
    }

    /** Happened-before would also make each message wait for the deliveries of the other tokens. */
    @Test
    void matchesEachForwardedMessageToOneDelivery() {
        WorkloadScript script = new WorkloadScript(3);
        for (int token = 0; token < 4; token++) {
            String id = "";
            // A token's size identifies it in the extracted workload. Inference does not compare sizes.
            for (int hop = 0, host = token; hop < 150; hop++) {
                int next = (host + 1 + script.random.nextInt(3)) % 4;
                id = script.addAfter(host, next, "write", 65_536 + 4096 * token, id, 4_000);
                host = next;
            }
        }
        List<CsvRow> rows = extractRows(recordCapture(script, "--cc", "none"));
        long ownTokenCount = rows.stream()
                .filter(row -> listDependencies(row).size() == 1
                        && !row.getString("after").contains(":")
                        && rows.get((int) row.getLong("after")).getLong("bytes") == row.getLong("bytes"))
                .count();
        // Two deliveries within one think time are interchangeable.
        assertThat(ownTokenCount).isGreaterThan(rows.size() * 8L / 10);
    }

    @Test
    void ordersNvmeCommandDataAndCompletion() {
        List<CsvRow> rows = extractRows(TestResources.getTrace("soft-roce/nvmeof.pcap"));
        List<CsvRow> queue = rows.stream()
                .filter(row -> Set.of("0x000037", "0x00003a").contains(row.getString("flow")))
                .toList();
        int transfers = 0;
        for (int i = 1; i + 1 < queue.size(); i++) {
            CsvRow data = queue.get(i);
            if (data.getString("op").equals("send")) continue;
            transfers++;
            assertThat(queue.get(i - 1).getString("src")).isEqualTo("192.0.2.1");
            assertThat(listDependencies(data)).contains(queue.get(i - 1).getString("id"));
            // The target posts a completion right behind a WRITE, but must have a READ's data first.
            if (data.getString("op").equals("read"))
                assertThat(listDependencies(queue.get(i + 1))).contains(data.getString("id"));
            else
                assertThat(dependsOn(rows, queue.get(i + 1), data))
                        .as(data.getString("id"))
                        .isTrue();
        }
        assertThat(transfers).isEqualTo(64 + 27);
    }

    @Test
    void makesNcclSendsDependOnReceives() {
        List<CsvRow> rows = extractRows(IntStream.range(0, 3)
                .mapToObj(node ->
                        TestResources.getCorpusFile("captures/public/rocev2_soft_nccl_ring_node" + node + ".pcap"))
                .toArray());
        for (String host : List.of("172.30.0.11", "172.30.0.12", "172.30.0.25")) {
            List<CsvRow> received = selectRows(rows, "dst", host, "bytes", "8192");
            List<CsvRow> sent = selectRows(rows, "src", host, "bytes", "8192");
            assertThat(sent).hasSize(4);
            for (int step = 1; step < 4; step++)
                assertThat(dependsOn(rows, sent.get(step), received.get(step - 1)))
                        .as(host + " step " + step)
                        .isTrue();
        }
    }

    @ParameterizedTest
    @CsvSource({"1,false", "2,false", "3,true", "4,true"})
    void addsNoDependencyToOpenLoopTraffic(long seed, boolean periodic) {
        WorkloadScript script = new WorkloadScript(seed);
        for (int pair = 0; pair < 16; pair++) {
            if (pair / 4 == pair % 4) continue;
            long periodNs = script.drawUniform(60_000);
            double startNs = 0;
            for (int i = 0; i < 100; i++) {
                startNs += periodic ? (double) periodNs : -periodNs * StrictMath.log(1 - script.random.nextDouble());
                script.addMessage(pair / 4, pair % 4, pair % 3 == 0 ? "read" : "write", 16_384, (long) startNs, "", 0);
            }
        }
        Path capture = recordCapture(script);
        assertThat(listPatterns(capture)).hasSize(12).containsOnly("clock");
        assertThat(extractRows(capture)).allMatch(row -> listDependencies(row).isEmpty());
    }

    @Test
    void detectsPatternChangeWithinFlow() {
        WorkloadScript script = new WorkloadScript(1);
        String answer = "";
        for (int i = 0; i < 200; i++)
            answer = script.addAfter(1, 0, "send", 8192, script.addAfter(0, 1, "send", 8192, answer, 10_000), 5000);
        double startNs = 6e6;
        for (int i = 0; i < 200; i++) {
            startNs -= 50_000 * StrictMath.log(1 - script.random.nextDouble());
            script.addMessage(0, 1, "send", 8192, (long) startNs, "", 0);
        }
        List<CsvRow> sent = selectRows(extractRows(recordCapture(script)), "src", "10.0.0.1");
        assertThat(sent.subList(1, 190)).allMatch(row -> !listDependencies(row).isEmpty());
        assertThat(sent.subList(210, 400)).allMatch(row -> listDependencies(row).isEmpty());
    }

    @ParameterizedTest
    @CsvSource({"REQUEST_REPLY,chain", "RING,forward", "WINDOWED,window", "STORAGE_DEPTH_2,chain"})
    void findsPatternDespiteRetransmissionsAndPauses(ReferenceWorkload workload, String pattern) {
        Path capture = recordCapture(
                workload.toCsv(1),
                "--cc",
                "none",
                "--set",
                "link.loss=0.0005",
                "--set",
                "pfc.xoff=100KB",
                "--set",
                "pfc.xon=60KB");
        assertThat(runCli("inspect", capture, "--json")
                        .parseJson()
                        .get("retransmitted_packets")
                        .asLong())
                .isPositive();
        assertThat(listPatterns(capture)).containsOnly(pattern);
    }

    @Test
    void replaysExtractedCsvIdenticallyToCapture() {
        Path capture = TestResources.getTrace("generated/partition-aggregate.pcap");
        assertThat(listPatterns(capture)).filteredOn("barrier"::equals).hasSize(8);
        extractRows(capture);
        assertThat(runSimulation(directory, directory.resolve("extract.csv"))
                        .path()
                        .resolve("messages.csv"))
                .hasSameBinaryContentAs(runSimulation(directory, capture).path().resolve("messages.csv"));
    }
}
