package dev.weir.cli.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.replay.testing.TestResources;
import java.io.File;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Fuzzes {@link ParserFuzzTarget} with Jazzer: a short pass from a fixed seed or, with {@code -Dweir.fuzz.seconds}, a long
 * one from a fresh seed.
 */
class FuzzTest {
    private static final int SHORT_PASS_RUNS = 2_250;

    @TempDir
    Path directory;

    @Test
    void findsNoCrashHangOrHeapExhaustion() throws Exception {
        SeedCorpus.writeTo(directory);
        Path findingsDirectory = Files.createDirectories(TestResources.ROOT.resolve("cli/target/fuzz"));
        Long seconds = Long.getLong("weir.fuzz.seconds");
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                "com.code_intelligence.jazzer.Jazzer",
                "--target_class=" + ParserFuzzTarget.class.getName(),
                "--instrumentation_includes=dev.weir.**",
                // The parsers are the target, and instrumenting the inference and the simulation only slows each run.
                "--instrumentation_excludes=dev.weir.replay.causal.**" + File.pathSeparator
                        + "dev.weir.emulator.engine.**" + File.pathSeparator
                        + "dev.weir.emulator.link.**" + File.pathSeparator + "dev.weir.emulator.nic.**"
                        + File.pathSeparator + "dev.weir.emulator.switching.**",
                "--custom_hook_includes=dev.weir.**",
                "--reproducer_path=" + findingsDirectory,
                "-artifact_prefix=" + findingsDirectory + "/",
                "-max_len=" + SeedCorpus.MAX_BYTES,
                "-timeout=120",
                SeedCorpus.SEED_DIRECTORY));
        command.addAll(
                seconds == null
                        ? List.of("-seed=1", "-runs=" + SHORT_PASS_RUNS)
                        : List.of("-max_total_time=" + seconds, "--keep_going=30"));
        Path log = findingsDirectory.resolve("log");
        int status = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start()
                .waitFor();
        String output = new String(Files.readAllBytes(log), StandardCharsets.UTF_8);
        String logTail = output.substring(Math.max(0, output.length() - 20_000));
        assertThat(output.contains("== Java Exception"))
                .as("Findings are in %s%n%s", findingsDirectory, logTail)
                .isFalse();
        assertThat(status).as(logTail).isZero();
        assertThat(logTail).containsPattern("Done \\d+ runs");
    }
}
