package dev.weir.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Runs processes one at a time, each in an emptied working directory, and measures their wall time. */
final class ProcessTimer {
    static final Path ROOT = Path.of(System.getProperty("weir.root", ".")).toAbsolutePath();

    /** The {@code -o} path of commands that take one, relative to the working directory. */
    static final String OUT = "out";

    private static final Set<String> COMMANDS_WITH_OUT = Set.of("run", "compare", "sweep", "tune", "extract");

    record TimedRun(double seconds, Path directory, Path stdoutFile) {}

    private final Path directory;

    ProcessTimer(Path directory) {
        this.directory = directory;
    }

    TimedRun runWeir(List<String> arguments, String maxHeap) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(arguments);
        command.addFirst(ROOT.resolve("weir").toString());
        if (COMMANDS_WITH_OUT.contains(arguments.getFirst())) command.addAll(List.of("-o", OUT));
        return runProcess(command, maxHeap);
    }

    TimedRun runProcess(List<String> command, String maxHeap) throws IOException, InterruptedException {
        deleteRecursively(directory);
        Files.createDirectories(directory);
        Path stdoutFile = directory.resolve("stdout");
        Path stderrFile = directory.resolve("stderr");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectOutput(stdoutFile.toFile())
                .redirectError(stderrFile.toFile());
        if (!maxHeap.isEmpty()) builder.environment().put("JAVA_OPTS", "-Xmx" + maxHeap);
        long startNs = System.nanoTime();
        int status = builder.start().waitFor();
        double seconds = (System.nanoTime() - startNs) / 1e9;
        if (status != 0)
            throw new IOException(
                    String.join(" ", command) + " ended with status " + status + ":\n" + Files.readString(stderrFile));
        return new TimedRun(seconds, directory, stdoutFile);
    }

    static void deleteRecursively(Path directory) throws IOException {
        if (!Files.exists(directory)) return;
        try (Stream<Path> paths = Files.walk(directory)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) Files.delete(path);
        }
    }
}
