package dev.weir.experiment.fastforward;

import static dev.weir.experiment.testing.ScenarioRunner.assertRejected;
import static dev.weir.experiment.testing.ScenarioRunner.createScenario;
import static dev.weir.experiment.testing.ScenarioRunner.runScenario;
import static dev.weir.experiment.testing.ScenarioRunner.withDefaults;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.weir.emulator.Emulator;
import dev.weir.emulator.Setup;
import dev.weir.emulator.result.RunResult;
import dev.weir.experiment.Experiment;
import dev.weir.experiment.testing.RunDirectory;
import dev.weir.replay.testing.CsvRow;
import dev.weir.spi.event.Event;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Compares fast-forward with the exact run. The links are slow, so that a long flow has few packets. */
class FastForwardTest {
    private static final String FAST_FORWARD = "fast-forward=true";
    private static final String TRAINING =
            "training:tp=1,dp=2,iterations=10,layers=2,hidden=512,ffn=1024,vocabulary=1000,micro-batches=1";

    @TempDir
    Path temp;

    @ParameterizedTest
    @CsvSource({
        "write, rc, cc=dcqcn",
        "write, rc, cc=hpcc",
        "read, rc, cc=dctcp",
        "write, uc, cc=none",
        "write, rc, link=ib",
        "write, rc, cc=rccc:uet"
    })
    void matchesExactRunOnStaggeredFlows(String operation, String transport, String key) throws IOException {
        String endpoints = operation.equals("read") ? "dst,src" : "src,dst";
        String suffix = "," + operation + "," + transport;
        Path input = writeWorkload(
                endpoints + ",bytes,start_ns,op,transport", "0,2,400MB,0" + suffix, "1,2,150MB,100000000" + suffix);
        RunDirectory exact = runScenario(temp, input, "rate=10Gbps", "mtu=4096", key);
        RunDirectory fast = runScenario(temp, input, "rate=10Gbps", "mtu=4096", key, FAST_FORWARD);

        assertCloseTo(exact, fast);
        assertTotalsAddUp(fast);
        assertThat(fast.readMessages().getLast().getDouble("start_ns")).isEqualTo(1e8);
    }

    @Test
    void bringsDelaysAndLinkChangesForward() throws IOException {
        Path input = writeWorkload(
                "id,src,dst,flow,bytes,after,delay_ns",
                "long,0,1,,400MB,,",
                "first,2,3,q,50MB,,",
                "queued,2,3,q,50MB,,",
                "delayed,2,3,q,50MB,queued,30000000");
        RunDirectory run = runScenario(
                temp, input, "rate=10Gbps", "cc=none", "changes=at=100ms,slow=0,switch0,rate=5Gbps", FAST_FORWARD);

        List<CsvRow> messages = run.readMessages();
        // A window has about 360 packets, so a measured rate has a resolution of 0.3%.
        // After 100 ms the rest of the long message takes twice its ideal time.
        assertThat(messages.get(0).getDouble("fct_ns"))
                .isCloseTo(2 * messages.get(0).getDouble("ideal_fct_ns") - 1e8, withinPercentage(0.3));
        assertThat(messages.get(2).getDouble("fct_ns"))
                .isCloseTo(2 * messages.get(2).getDouble("ideal_fct_ns"), withinPercentage(0.3));
        assertThat(messages.get(3).getDouble("start_ns"))
                .isCloseTo(messages.get(2).getDouble("fct_ns") + 3e7, within(0.01));
        assertThat(run.readMetric("skipped_ns")).isGreaterThan(0.9 * run.readMetric("makespan_ns"));
        assertTotalsAddUp(run);
    }

    @Test
    void stopsAtReportedTimeAndExcludesWarmup() {
        RunDirectory run = runScenario(
                temp, "incast:senders=1,bytes=100GB", "rate=10Gbps", "cc=none", "warmup=10ms", "stop=1s", FAST_FORWARD);

        assertThat(run.readStatus()).isEqualTo("stopped");
        assertThat(run.readMetric("makespan_ns")).isEqualTo(1e9);
        assertThat(run.readMetric("skipped_ns")).isBetween(9e8, 9.9e8);
        // A full RoCEv2 packet takes 82 bytes of headers, preamble and gap.
        assertThat(run.readMetric("goodput_gbps")).isCloseTo(10.0 * 4096 / (4096 + 82), withinPercentage(0.3));
    }

    @Test
    void doesNotSkipSlowRateIncrease() throws IOException {
        Path input = writeWorkload("src,dst,bytes", "0,2,300MB", "1,2,5MB");
        RunDirectory exact = runScenario(temp, input, "rate=25Gbps");
        RunDirectory fast = runScenario(temp, input, "rate=25Gbps", FAST_FORWARD);

        assertThat(fast.readMetric("makespan_ns")).isCloseTo(exact.readMetric("makespan_ns"), withinPercentage(2));
    }

    @ParameterizedTest
    @ValueSource(strings = {"fabric=rail:nodes=2,gpus=1", "fabric=leaf-spine:leaves=2,spines=2,hosts=1"})
    void reusesCollectivesOfTrainingIterations(String fabric) {
        RunDirectory exact = runScenario(temp, TRAINING, fabric);
        RunDirectory fast = runScenario(temp, TRAINING, fabric, FAST_FORWARD);

        assertThat(fast.readMetric("skipped_ns"))
                .isGreaterThan(0.5 * 10 * exact.readMetric("exposed_communication_ns"));
        for (String metric : List.of("iteration_time_ns", "fct_mean_ns", "ack_packets"))
            assertThat(fast.readMetric(metric)).as(metric).isCloseTo(exact.readMetric(metric), withinPercentage(1));
        assertThat(fast.readMetric("data_packet_hops")).isEqualTo(exact.readMetric("data_packet_hops"));
        assertThat(CsvRow.readAll(fast.path().resolve("collectives.csv")))
                .hasSameSizeAs(CsvRow.readAll(exact.path().resolve("collectives.csv")));
        assertTotalsAddUp(fast);
    }

    @Test
    void measuresCollectivesAgainAfterLinkChange() {
        String input = "collective:bytes=2MB,ranks=2,iterations=30";
        String[] keys = {"cc=none", "changes=at=2ms,slow=0,switch0,rate=25Gbps"};
        RunDirectory exact = runScenario(temp, input, keys);
        RunDirectory fast = runScenario(temp, input, withDefaults(keys, FAST_FORWARD));

        assertCloseTo(exact, fast);
    }

    @ParameterizedTest
    @ValueSource(strings = {"poisson:hosts=4,sizes=64KB,load=0.6,duration=3ms", "collective:bytes=2MB,ranks=4"})
    void givesExactResultsIfNothingIsSteady(String input) throws IOException {
        RunDirectory exact = runScenario(temp, input);
        RunDirectory fast = runScenario(temp, input, FAST_FORWARD);

        assertThat(fast.readMetric("skipped_ns")).isZero();
        for (String file : List.of("summary.json", "messages.csv", "flows.csv", "ports.csv", "congestion_roles.csv"))
            assertThat(readLines(fast, file)).as(file).isEqualTo(readLines(exact, file));
        // The first event records the scenario.
        assertThat(readLines(fast, "events.jsonl").stream().skip(1))
                .containsExactlyElementsOf(
                        readLines(exact, "events.jsonl").stream().skip(1).toList());
    }

    /** A fabric of 96 hosts gets two workers. */
    @ParameterizedTest
    @ValueSource(strings = {"permutation:bytes=20MB", "collective:op=send-recv,bytes=256KB,iterations=8,compute=100us"})
    void givesSameResultsOnAnyThreadCount(String input) {
        Setup setup = Experiment.createPlan(createScenario(input, "fabric=star:hosts=96", "rate=10Gbps", FAST_FORWARD))
                .setup();
        List<Event> expectedEvents = new ArrayList<>();
        List<Event> actualEvents = new ArrayList<>();
        RunResult expected = new Emulator(setup, 1).run(expectedEvents::add);
        RunResult actual = new Emulator(setup, 2).run(actualEvents::add);

        assertThat(actual.skippedPs()).isPositive().isEqualTo(expected.skippedPs());
        assertThat(actual.totals()).isEqualTo(expected.totals());
        assertThat(actual.ports()).isEqualTo(expected.ports());
        assertThat(actualEvents).isEqualTo(expectedEvents);
    }

    @ParameterizedTest
    @ValueSource(strings = {"events.marks", "events.notifications", "events.pauses", "events.drops"})
    void rejectsPacketEvents(String key) {
        assertRejected("incast", FAST_FORWARD, key + "=true").hasMessageContainingAll(key, "--fast-forward");
    }

    private Path writeWorkload(String... lines) throws IOException {
        return Files.write(temp.resolve("workload.csv"), List.of(lines));
    }

    /** Returns the lines without the run id, which is a hash of the settings. */
    private static List<String> readLines(RunDirectory run, String file) throws IOException {
        return Files.readString(run.path().resolve(file))
                .replace(run.readSummary().required("run").asString(), "")
                .lines()
                .toList();
    }

    private static void assertCloseTo(RunDirectory exact, RunDirectory fast) {
        assertThat(fast.readMetric("skipped_ns")).isGreaterThan(0.5 * exact.readMetric("makespan_ns"));
        assertThat(fast.readMetric("makespan_ns")).isCloseTo(exact.readMetric("makespan_ns"), withinPercentage(2));
        assertThat(fast.readMetric("fct_mean_ns")).isCloseTo(exact.readMetric("fct_mean_ns"), withinPercentage(3));
        assertThat(fast.readMetric("payload_bytes")).isEqualTo(exact.readMetric("payload_bytes"));
    }

    private static void assertTotalsAddUp(RunDirectory run) {
        List<JsonNode> events = run.readEvents();
        assertThat(events.stream()
                        .map(event -> event.required("time_ns").doubleValue())
                        .toList())
                .isSorted();
        assertThat(sumColumn(run.readFlows(), "payload_bytes"))
                .isEqualTo(run.readMetric("payload_bytes"))
                .isEqualTo(sumField(events, "delivered_bytes"));
        assertThat(sumColumn(run.readPorts(), "sent_bytes")).isEqualTo(sumField(events, "sent_bytes"));
        assertThat(sumColumn(run.readFlows(), "completed")).isEqualTo(run.readMetric("messages"));
        assertThat(run.readMetric("data_packets") - run.readMetric("retransmitted_packets"))
                .isEqualTo(run.readMessages().stream()
                        .mapToDouble(message -> Math.ceil(message.getDouble("bytes") / 4096))
                        .sum());
        double excessNs = sumColumn(run.readMessages(), "fct_ns") - sumColumn(run.readMessages(), "ideal_fct_ns");
        assertThat(sumColumn(run.readFlows(), "excess_ns")).isCloseTo(excessNs, within(1.0));
        assertThat(Stream.of("nic", "throttle", "stall", "queue", "loss", "ack", "other")
                        .mapToDouble(cause -> sumColumn(run.readFlows(), "excess_" + cause + "_ns"))
                        .sum())
                .isCloseTo(excessNs, within(1.0));
    }

    private static double sumColumn(List<CsvRow> rows, String column) {
        return rows.stream().mapToDouble(row -> row.getDouble(column)).sum();
    }

    private static double sumField(List<JsonNode> events, String field) {
        return events.stream()
                .mapToDouble(event -> event.path(field).asDouble(0))
                .sum();
    }
}
