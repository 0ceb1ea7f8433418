package dev.weir.experiment.output;

import dev.weir.emulator.model.ModelKeys;
import dev.weir.emulator.result.RunResult;
import dev.weir.emulator.tap.TraceRecorder;
import dev.weir.experiment.run.RunListener;
import dev.weir.experiment.scenario.Plan;
import dev.weir.experiment.sink.PcapRequest;
import dev.weir.replay.FileAccess;
import dev.weir.replay.export.PcapWriter;
import dev.weir.spi.BadInputException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The pcap file of a run. It is written atomically, and replaces only a file that Weir's pcap writer produced. */
final class PcapRecording {
    private static final String OPTION = "--pcap";

    private final Path file;
    private final boolean withPayload;
    private final TraceRecorder recorder;

    PcapRecording(PcapRequest request, TraceRecorder recorder) {
        file = request.file();
        withPayload = request.withPayload();
        this.recorder = recorder;
        recorder.installTaps(request.links());
    }

    /** Checks that {@code file} can record {@code plan}, and overwrites no foreign file, input or result file. */
    static void checkWritable(Path file, Plan plan, List<Path> resultFiles) throws IOException {
        if (plan.keys().get(ModelKeys.FAST_FORWARD))
            throw new BadInputException(
                    "--pcap records every packet, but --fast-forward skips packets. Remove one of them.");
        for (Path result : resultFiles) {
            if (result.toAbsolutePath()
                    .normalize()
                    .startsWith(file.toAbsolutePath().normalize()))
                throw new BadInputException("The run's own results go to " + file + "; choose another --pcap.");
        }
        PcapWriter.checkMessageSizes(plan.setup().workload());
        if (Files.isRegularFile(file) && OutputPaths.isAnyOf(file, plan.inputFiles()))
            throw OutputPaths.createOverwriteError(file, "is an input of this run", OPTION);
        if (Files.isRegularFile(file)
                && Files.size(file) > 0
                && !PcapWriter.hasWeirSignature(FileAccess.readRawHead(file)))
            throw OutputPaths.createOverwriteError(file, "was not written by Weir's --pcap", OPTION);
        StagedFile.checkWritable(file, OPTION);
    }

    /** Records the packets of {@code emulation}, and returns its result. The file is committed with {@code output}. */
    RunResult recordEmulation(RunListener.Emulation emulation, OutputDirectory output) throws IOException {
        try (OutputStream out = openStream(output)) {
            recorder.setListener(new PcapWriter(out, recorder.getLinkLayer(), withPayload));
            return emulation.run();
        }
    }

    private OutputStream openStream(OutputDirectory output) throws IOException {
        if (FileAccess.isStream(file))
            return new BufferedOutputStream(Files.newOutputStream(file), OutputDirectory.BUFFER_BYTES);
        StagedFile staged = StagedFile.create(file, OPTION);
        output.attachFile(staged);
        return staged.openStream();
    }
}
