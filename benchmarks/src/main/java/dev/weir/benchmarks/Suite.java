package dev.weir.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.apache.commons.statistics.descriptive.Median;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.json.JsonMapper;

/** Runs the cases of {@link BenchmarkCatalog}, and prints a Markdown table. */
@Command(
        name = "benchmarks/run",
        mixinStandardHelpOptions = true,
        sortOptions = false,
        description = "Times whole processes through ./weir, and the peer programs whose paths are given.")
public final class Suite implements Callable<Integer> {
    @Parameters(
            paramLabel = "PATTERN",
            arity = "0..1",
            description = "Run the cases whose names match this regular expression.")
    private Pattern namePattern = Pattern.compile("");

    @Option(
            names = "--repeat",
            paramLabel = "N",
            description = "Runs of Weir, of which the median is reported. Default: 3.")
    private int repeatCount = 3;

    @Option(
            names = "--peer-repeat",
            paramLabel = "N",
            description = "Runs of the peer, interleaved with Weir's. Default: 1.")
    private int peerRepeatCount = 1;

    @Option(names = "--seed", paramLabel = "N", description = "Seed of the generated inputs. Default: random.")
    private long seed = new Random().nextInt(1_000_000);

    private final Map<String, String> options = new HashMap<>();

    @Option(names = "--htsim", paramLabel = "FILE", description = "The htsim_roce binary.")
    void setHtsim(Path file) {
        setPathOption("htsim", file);
    }

    @Option(names = "--baseline", paramLabel = "FILE", description = "The launcher of another build of Weir.")
    void setBaseline(Path file) {
        setPathOption("baseline", file);
    }

    @Option(names = "--ns3", paramLabel = "FILE", description = "The HPCC ns-3 simulator's binary, 'third'.")
    void setNs3(Path file) {
        setPathOption("ns3", file);
    }

    @Option(names = "--tshark", paramLabel = "FILE", description = "The tshark binary.")
    void setTshark(Path file) {
        setPathOption("tshark", file);
    }

    @Option(
            names = "--corpus",
            paramLabel = "DIR",
            description = "The directory with ns-3's scenarios and Selene's fabric.")
    void setCorpus(Path directory) {
        setPathOption("corpus", directory);
    }

    @Option(names = "--kafka", paramLabel = "HOST:PORT", description = "A broker to publish to.")
    void setKafka(String broker) {
        options.put("kafka", broker);
    }

    @Option(
            names = "--loopback",
            paramLabel = "NAME",
            description = "The loopback interface, if you may capture on it.")
    void setLoopback(String name) {
        options.put("loopback", name);
    }

    private void setPathOption(String option, Path path) {
        options.put(option, path.toAbsolutePath().normalize().toString());
    }

    public static void main(String[] args) {
        System.exit(new CommandLine(new Suite()).execute(args));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Path tempDirectory = Files.createTempDirectory("weir-benchmarks");
        try {
            ProcessTimer timer = new ProcessTimer(tempDirectory.resolve("process"));
            BenchmarkInputs inputs = new BenchmarkInputs(tempDirectory, seed, options, timer);
            timer.runWeir(List.of("--version"), ""); // The launcher's one-time work is not timed.
            System.out.printf(
                    "Seed %d, %d cores, Java %s%n%n",
                    seed, Runtime.getRuntime().availableProcessors(), Runtime.version());
            System.out.println(
                    "| Case | Weir, s | Million packet-hops/s | Peer, s | Ratio |\n| --- | --- | --- | --- | --- |");
            for (BenchmarkCase benchmark : BenchmarkCatalog.createCases()) {
                if (!namePattern.matcher(benchmark.name()).find()) continue;
                try {
                    System.out.println(measureRow(benchmark, inputs, timer));
                } catch (BenchmarkInputs.MissingOptionException e) {
                    System.err.println("Skipped " + benchmark.name() + ": it " + e.getMessage() + ".");
                }
            }
            return 0;
        } finally {
            ProcessTimer.deleteRecursively(tempDirectory);
        }
    }

    private String measureRow(BenchmarkCase benchmark, BenchmarkInputs inputs, ProcessTimer timer)
            throws IOException, InterruptedException, BenchmarkInputs.MissingOptionException {
        List<String> command = inputs.expandCommand(benchmark.command());
        List<String> peer = expandPeerCommand(benchmark, inputs);
        double[] weirTimes = new double[repeatCount];
        double[] peerTimes = new double[peer.isEmpty() ? 0 : Math.min(repeatCount, peerRepeatCount)];
        double hopCount = Double.NaN;
        for (int i = 0; i < repeatCount; i++) {
            ProcessTimer.TimedRun run = runCase(benchmark, command, timer);
            weirTimes[i] = run.seconds();
            Path summaryFile = run.directory().resolve(ProcessTimer.OUT).resolve("summary.json");
            if (Files.exists(summaryFile))
                hopCount = JsonMapper.shared()
                        .readTree(summaryFile)
                        .get("data_packet_hops")
                        .asDouble();
            if (i < peerTimes.length) peerTimes[i] = timer.runProcess(peer, "").seconds();
        }
        double seconds = Median.withDefaults().evaluate(weirTimes);
        double peerSeconds = Median.withDefaults().evaluate(peerTimes);
        return String.format(
                        Locale.ROOT,
                        "| %s | %.2f | %.1f | %.2f | %.2f |",
                        benchmark.name(),
                        seconds,
                        hopCount / seconds / 1e6,
                        peerSeconds,
                        peerSeconds / seconds)
                .replace("NaN ", "");
    }

    private static ProcessTimer.TimedRun runCase(BenchmarkCase benchmark, List<String> command, ProcessTimer timer)
            throws IOException, InterruptedException {
        try (LoopbackTraffic _ = benchmark.isLiveCapture() ? new LoopbackTraffic() : null) {
            return timer.runWeir(command, benchmark.maxHeap());
        }
    }

    /** Returns an empty list if the case has no peer command or the peer's path was not given. */
    private static List<String> expandPeerCommand(BenchmarkCase benchmark, BenchmarkInputs inputs)
            throws IOException, InterruptedException {
        try {
            return benchmark.peerCommand().isEmpty() ? List.of() : inputs.expandCommand(benchmark.peerCommand());
        } catch (BenchmarkInputs.MissingOptionException _) {
            return List.of();
        }
    }
}
