package dev.weir.experiment.scenario;

import dev.weir.emulator.Emulator;
import dev.weir.experiment.plugin.Plugins;
import dev.weir.replay.InputReader;
import dev.weir.spi.Plugin;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The version and checksum of the code that produces a result. */
public final class Build {
    private Build() {}

    public static String getVersion() {
        return Objects.requireNonNullElse(Build.class.getPackage().getImplementationVersion(), "unpackaged");
    }

    public static String getChecksum() {
        return ChecksumHolder.CHECKSUM;
    }

    private static final class ChecksumHolder {
        /** One class of each module that can affect a result; the report and the command line only present it. */
        static final String CHECKSUM =
                Checksums.hashText(Stream.of(Plugin.class, InputReader.class, Emulator.class, Build.class)
                        .map(Plugins::getCodeSource)
                        .map(Checksums::hashBuiltInCode)
                        .collect(Collectors.joining()));
    }
}
