package dev.weir.cli.command;

import dev.weir.experiment.format.Format;
import dev.weir.experiment.output.OutputPaths;
import dev.weir.experiment.output.StagedFile;
import dev.weir.experiment.scenario.ScenarioKeys;
import dev.weir.replay.FileAccess;
import dev.weir.replay.Input;
import dev.weir.replay.InputReader;
import dev.weir.replay.table.WorkloadCsvWriter;
import dev.weir.spi.BadInputException;
import dev.weir.spi.param.Settings;
import dev.weir.spi.workload.Workload;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "extract",
        description = "Writes the messages of a capture as a workload CSV: small, editable, and itself an input.")
public final class ExtractCommand extends WeirCommand {
    private static final String OUTPUT_OPTION = "-o";

    @Mixin
    private CaptureOptions captureOptions = new CaptureOptions();

    @Option(
            names = {"-o", "--out"},
            paramLabel = "FILE",
            required = true,
            description =
                    "Output file, or - for standard output. Only an unedited output of 'weir extract' is overwritten.")
    private Path outputFile = Path.of("");

    @Option(names = "--timing", paramLabel = "TIMING", description = "causal (default), captured or saturate.")
    private String timing = ScenarioKeys.TIMING.defaultText();

    @Option(names = "--speedup", paramLabel = "X", description = "Divide all gaps and think times by X.")
    private String speedup = ScenarioKeys.SPEEDUP.defaultText();

    public ExtractCommand() {}

    @Override
    public Integer call() throws IOException {
        Settings settings = Settings.of(
                "extract",
                List.of(ScenarioKeys.TIMING, ScenarioKeys.SPEEDUP),
                Map.of("timing", timing, "speedup", speedup));
        boolean isStandardOutput = outputFile.toString().equals("-");
        if (!isStandardOutput) {
            StagedFile.checkWritable(outputFile, OUTPUT_OPTION);
            if (StagedFile.isUntracked(outputFile)
                    && !WorkloadCsvWriter.hasOwnHeader(FileAccess.readRawHead(outputFile)))
                throw createOverwriteError("was not written by 'weir extract'");
        }
        Input input = InputReader.fromCapture(captureOptions.readCapture());
        printWarnings(input.warnings());
        Workload workload = input.applyTiming(settings.get(ScenarioKeys.TIMING), settings.get(ScenarioKeys.SPEEDUP));
        if (isStandardOutput) WorkloadCsvWriter.write(workload, openStandardOutput());
        else if (FileAccess.isStream(outputFile)) WorkloadCsvWriter.write(workload, Files.newOutputStream(outputFile));
        else replaceOutputFile(workload);
        if (getOut().checkError()) return ExitStatus.FAILURE;
        getErr().println("Wrote " + Format.formatCount(workload.size(), "message") + " with "
                + Format.formatBytes(workload.totalBytes()) + " to " + outputFile + ".");
        return ExitStatus.SUCCESS;
    }

    /** {@link WorkloadCsvWriter} writes whole rows, so decoding each write separately never splits a character. */
    private OutputStream openStandardOutput() {
        return new OutputStream() {
            @Override
            public void write(int oneByte) throws IOException {
                write(new byte[] {(byte) oneByte});
            }

            @Override
            public void write(byte[] bytes, int offset, int length) {
                getOut().write(new String(bytes, offset, length, StandardCharsets.UTF_8));
            }
        };
    }

    private void replaceOutputFile(Workload workload) throws IOException {
        try (StagedFile staged = StagedFile.create(outputFile, OUTPUT_OPTION)) {
            WorkloadCsvWriter.write(workload, staged.openStream());
            if (StagedFile.isUntracked(outputFile) && !staged.matchesTarget())
                throw createOverwriteError("may have been edited, as it has no stored checksum");
            staged.commit();
        }
    }

    private BadInputException createOverwriteError(String reason) {
        return OutputPaths.createOverwriteError(outputFile, reason, OUTPUT_OPTION);
    }
}
