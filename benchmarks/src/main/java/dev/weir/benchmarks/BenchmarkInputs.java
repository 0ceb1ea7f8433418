package dev.weir.benchmarks;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;

/** Resolves the placeholders in benchmark commands. Input files are generated from the seed on first use. */
final class BenchmarkInputs {
    /** Thrown if a case needs a command-line option that was not given. */
    static final class MissingOptionException extends Exception {
        MissingOptionException(String option) {
            super("needs --" + option);
        }
    }

    private final Path directory;
    private final long seed;
    private final Map<String, String> options;
    private final ProcessTimer timer;

    /** {@code options} maps option names to the paths and addresses given on the command line. */
    BenchmarkInputs(Path directory, long seed, Map<String, String> options, ProcessTimer timer) {
        this.directory = directory;
        this.seed = seed;
        this.options = options;
        this.timer = timer;
    }

    /** Splits {@code command} into arguments and resolves the placeholders in braces. */
    List<String> expandCommand(String command) throws IOException, InterruptedException, MissingOptionException {
        List<String> tokens = new ArrayList<>();
        for (String token : command.split(" ", -1)) {
            tokens.add(token.startsWith("{") ? resolvePlaceholder(token.substring(1, token.length() - 1)) : token);
        }
        return tokens;
    }

    private String resolvePlaceholder(String name) throws IOException, InterruptedException, MissingOptionException {
        return switch (name) {
            case "seed" -> Long.toString(seed);
            case "sample" -> ProcessTimer.ROOT.resolve("traces/incast.pcap").toString();
            case "long-flows" ->
                ProcessTimer.ROOT.resolve("traces/generated/long-flows.csv").toString();
            case "selene" -> requireOption("corpus") + "/fabrics/public/selene_compute_hdr.ibnetdiscover";
            case "baseline", "htsim", "ns3", "tshark", "kafka", "loopback" -> requireOption(name);
            case "weir" -> ProcessTimer.ROOT.resolve("weir").toString();
            case "small.topics", "large.topics" -> publishRun(name.replace("topics", "run"));
            default -> {
                if (name.startsWith("traces/"))
                    yield ProcessTimer.ROOT.resolve(name).toString();
                Path file = directory.resolve(name);
                if (!Files.exists(file)) generateFile(name, file);
                yield file.toString();
            }
        };
    }

    /** Publishes a run to topics of its own, and returns their prefix. */
    private String publishRun(String run) throws IOException, InterruptedException, MissingOptionException {
        String prefix = "benchmark-" + seed + "-" + run;
        timer.runWeir(expandCommand("publish {" + run + "} --kafka {kafka} --kafka-prefix " + prefix), "");
        return prefix;
    }

    private String requireOption(String option) throws MissingOptionException {
        String value = options.get(option);
        if (value == null) throw new MissingOptionException(option);
        return value;
    }

    private void generateFile(String name, Path file) throws IOException, InterruptedException, MissingOptionException {
        if (name.startsWith("ns3/")) {
            copyNs3Config(Path.of(requireOption("corpus"), "reference", name + ".config.txt"), file);
            return;
        }
        String size = name.substring(0, name.indexOf('.'));
        String pcap = "{" + size + ".pcap}";
        switch (name.substring(size.length() + 1)) {
            case "cm" -> writePermutation(Integer.parseInt(size), file);
            case "pcap" -> recordCapture(size, "roce", file);
            case "ib.pcap" -> recordCapture(size, "ib", file);
            case "csv" -> saveOutput("extract " + pcap, file);
            case "run" ->
                saveOutput(
                        "run poisson:hosts=64,sizes=1KB,load=0.25,duration=" + (size.equals("small") ? "5us" : "5ms")
                                + " --seed {seed}",
                        file);
            case "yaml" -> Files.writeString(file, "input: '" + resolvePlaceholder(size + ".csv") + "'\ncc: timely\n");
            case "erf" -> extractErf(Path.of(resolvePlaceholder(size + ".ib.pcap")), file);
            case "pcapng" -> runTshark("-F pcapng -w - -r " + pcap, file);
            case "tsv" ->
                runTshark(
                        "-T fields -E header=y -e frame.time_epoch -e ip.src -e ip.dst -e infiniband.bth.opcode"
                                + " -e infiniband.bth.destqp -e infiniband.bth.psn -e frame.len -r " + pcap,
                        file);
            case "pcap.gz" -> {
                Path uncompressed = Path.of(expandCommand(pcap).getFirst());
                try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
                    Files.copy(uncompressed, out);
                }
            }
            default -> throw new IllegalArgumentException(name);
        }
    }

    /** Weir records InfiniBand as ERF inside a pcap file. */
    private static void extractErf(Path pcap, Path erf) throws IOException {
        try (InputStream in = new BufferedInputStream(Files.newInputStream(pcap));
                OutputStream out = new BufferedOutputStream(Files.newOutputStream(erf))) {
            in.skipNBytes(24);
            for (byte[] header = in.readNBytes(16); header.length > 0; header = in.readNBytes(16))
                out.write(in.readNBytes(ByteBuffer.wrap(header).getInt(8)));
        }
    }

    private void saveOutput(String command, Path target)
            throws IOException, InterruptedException, MissingOptionException {
        Files.move(timer.runWeir(expandCommand(command), "").directory().resolve(ProcessTimer.OUT), target);
    }

    private void runTshark(String arguments, Path file)
            throws IOException, InterruptedException, MissingOptionException {
        Files.move(
                timer.runProcess(expandCommand("{tshark} -n " + arguments), "").stdoutFile(), file);
    }

    /** A message is 32 packets and 4 ACKs, so 2,171 of them from each of 64 hosts make 5 million packets. */
    private void recordCapture(String size, String link, Path file)
            throws IOException, InterruptedException, MissingOptionException {
        int messageCount = size.equals("small") ? 10 : size.equals("large") ? 434 : 2_171;
        List<String> command = expandCommand("run permutation:hosts=64,bytes=128KB,messages=" + messageCount
                + " --cc none --seed {seed} --link " + link + " --pcap");
        command.add(file.toString());
        timer.runWeir(command, "");
    }

    private void writePermutation(int hostCount, Path file) throws IOException {
        List<Integer> ring =
                new ArrayList<>(IntStream.range(0, hostCount).boxed().toList());
        Collections.shuffle(ring, new Random(seed));
        List<String> lines = new ArrayList<>(List.of("Nodes " + hostCount, "Connections " + hostCount));
        long bytes = hostCount > 128 ? 10_000_000 : 20_000_000;
        for (int i = 0; i < hostCount; i++) {
            lines.add(ring.get(i) + "->" + ring.get((i + 1) % hostCount) + " id " + (i + 1) + " start 0 size " + bytes);
        }
        Files.write(file, lines);
    }

    /** Copies a config with absolute input paths, and with output paths relative to the working directory. */
    private static void copyNs3Config(Path source, Path file) throws IOException {
        Files.createDirectories(file.getParent());
        String sourceDirectory =
                Matcher.quoteReplacement(source.resolveSibling("x").toString().replaceFirst("x$", ""));
        Files.writeString(
                file,
                Files.readString(source)
                        .replaceAll("(?m)^((?:TOPOLOGY|FLOW|TRACE)_FILE) +", "$1 " + sourceDirectory)
                        .replaceAll("(?m)^(\\w+_(?:OUTPUT|MON)_FILE) +\\S*/", "$1 "));
    }
}
