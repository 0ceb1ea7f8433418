package dev.weir.experiment.causal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.emulator.Emulator;
import dev.weir.emulator.model.ModelKeys;
import dev.weir.experiment.Experiment;
import dev.weir.experiment.metrics.Distribution;
import dev.weir.experiment.metrics.Metric;
import dev.weir.experiment.metrics.RunStatus;
import dev.weir.experiment.metrics.RunSummary;
import dev.weir.experiment.run.ExecutionMonitor;
import dev.weir.experiment.run.RunExecutor;
import dev.weir.experiment.run.RunListener;
import dev.weir.experiment.scenario.Plan;
import dev.weir.experiment.testing.CaptureLossModel;
import dev.weir.experiment.testing.GeneratedWorkload;
import dev.weir.experiment.testing.ScenarioRunner;
import dev.weir.replay.export.PcapWriter;
import dev.weir.replay.testing.TestResources;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Captures a workload on one network, replays the capture on another, and compares with the workload itself there. */
final class ReplayValidation {
    /** Each pair is replayed in both directions. */
    private static final List<List<Network>> NETWORK_PAIRS = List.of(
            List.of(new Network("roce", "none", 100), new Network("roce", "dcqcn", 100)),
            List.of(new Network("roce", "timely", 100), new Network("roce", "dcqcn", 100)),
            List.of(new Network("roce", "dcqcn", 25), new Network("roce", "dcqcn", 100)),
            List.of(new Network("roce", "dctcp", 25), new Network("roce", "dctcp", 100)),
            List.of(new Network("ib", "none", 100), new Network("ib", "ibcc", 100)),
            List.of(new Network("ib", "ibcc", 25), new Network("ib", "ibcc", 100)));

    /** By workload, network and timing. Several pairs and every view need the same run. */
    private static final Map<List<Object>, RunSummary> TRUTHS = new ConcurrentHashMap<>();

    record Network(String link, String scheme, int rateGbps) {}

    /** Where and how well the workload is captured. */
    enum View {
        EVERY_NIC(CaptureLossModel.PERFECT, ""),
        LOSSY(new CaptureLossModel(0.01, 1, true), ""),
        RECEIVER(new CaptureLossModel(0, 1, true), "0"),
        SENDER(new CaptureLossModel(0, 1, true), "1");

        @SuppressWarnings("ImmutableEnumChecker") // A record of primitives.
        private final CaptureLossModel lossModel;

        private final String tappedHost;

        View(CaptureLossModel lossModel, String tappedHost) {
            this.lossModel = lossModel;
            this.tappedHost = tappedHost;
        }
    }

    /** One replay. Makespans and the mean latency are divided by the true ones. */
    record Result(Network from, Network to, double makespan, double low, double high, double latency) {
        double getError() {
            return Math.abs(makespan - 1);
        }

        double getLatencyError() {
            return Math.abs(latency - 1);
        }

        double getWidth() {
            return high - low;
        }

        boolean isInRange() {
            return low <= 1 && high >= 1;
        }
    }

    private ReplayValidation() {}

    static List<Result> validate(Path directory, GeneratedWorkload workload, View view, String timing, long seed) {
        Path csv = TestResources.writeFile(directory, workload.name() + seed + ".csv", workload.toCsv(seed));
        return NETWORK_PAIRS.parallelStream()
                .flatMap(pair -> Stream.of(pair, pair.reversed()))
                .map(pair -> replayCapture(csv, view, pair.getFirst(), pair.getLast(), timing, seed))
                .toList();
    }

    static Result replayCapture(Path csv, View view, Network from, Network to, String timing, long seed) {
        try {
            Path capture = recordCapture(csv, view, from, seed);
            List<Object> key = List.of(Files.readString(csv), to, timing);
            RunSummary truth = TRUTHS.get(key);
            if (truth == null) {
                truth = runPlan(createPlan(csv, to, timing));
                TRUTHS.put(key, truth);
            }
            RunSummary replay = runPlan(createPlan(capture, to, timing));
            Files.delete(capture);
            double makespanNs = Metric.MAKESPAN.getValue(truth);
            return new Result(
                    from,
                    to,
                    Metric.MAKESPAN.getValue(replay) / makespanNs,
                    Metric.MAKESPAN_LOW.getValue(replay) / makespanNs,
                    Metric.MAKESPAN_HIGH.getValue(replay) / makespanNs,
                    Metric.MEAN_LATENCY.getValue(replay) / Metric.MEAN_LATENCY.getValue(truth));
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    static Path recordCapture(Path csv, View view, Network network, long seed) throws IOException {
        Plan plan = createPlan(csv, network, "causal");
        ByteArrayOutputStream capture = new ByteArrayOutputStream();
        Emulator emulator = new Emulator(plan.setup(), 1);
        emulator.getRecorder().installTaps(view.tappedHost.isEmpty() ? List.of() : List.of(view.tappedHost));
        emulator.getRecorder().setListener(new PcapWriter(capture, plan.keys().get(ModelKeys.LINK), false));
        emulator.run(_ -> {});
        return Files.write(
                Files.createTempFile(csv.getParent(), "capture", ".pcap"),
                view.lossModel.apply(capture.toByteArray(), seed));
    }

    static Plan createPlan(Path input, Network network, String timing) {
        return Experiment.createPlan(ScenarioRunner.createScenario(
                input,
                "link=" + network.link,
                "cc=" + network.scheme,
                "rate=" + network.rateGbps + "Gbps",
                "timing=" + timing));
    }

    static RunSummary runPlan(Plan plan) throws IOException, InterruptedException {
        RunSummary summary = Experiment.runPlan(plan, RunListener.NONE, new RunExecutor(1, ExecutionMonitor.NONE));
        assertThat(summary.status()).as(summary.problem()).isEqualTo(RunStatus.COMPLETE);
        return summary;
    }

    static Distribution summarize(List<Result> results, ToDoubleFunction<Result> value) {
        return Distribution.of(results.stream().mapToDouble(value));
    }
}
