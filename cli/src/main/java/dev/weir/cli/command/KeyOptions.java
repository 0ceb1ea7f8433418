package dev.weir.cli.command;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/**
 * Options that are shorthand for {@code --set} with the key of the same name. They are fields, not methods, because
 * reflection lists methods in no fixed order and the help follows that order.
 */
final class KeyOptions {
    static final String ROUTES_HELP =
            "A file or directory of forwarding tables (ibroute, dump_fts, OpenSM), destination or multipath."
                    + " Default: destination on InfiniBand.";

    @Spec
    private CommandSpec commandSpec = CommandSpec.create();

    @Option(
            names = "--fabric",
            paramLabel = "FABRIC",
            description =
                    "star:hosts=16, leaf-spine:leaves=4,spines=4,hosts=8, fat-tree:k=16, k-ary-n-tree:k=4,n=3, or a file such as ibnetdiscover output. Default: one switch.")
    @Nullable
    String fabric;

    @Option(names = "--routes", paramLabel = "ROUTES", description = ROUTES_HELP)
    @Nullable
    String routes;

    @Option(names = "--columns", paramLabel = "FILE", description = CaptureOptions.COLUMNS_HELP)
    @Nullable
    String columns;

    @Option(names = "--link", paramLabel = "roce|ib", description = "The link layer. Default: that of the input.")
    @Nullable
    String link;

    @Option(
            names = "--rate",
            paramLabel = "RATE",
            description = "Link rate, such as 25Gbps or 4xEDR. Default: 100Gbps.")
    @Nullable
    String rate;

    @Option(names = "--delay", paramLabel = "TIME", description = "Link delay. Default: 1us, or 100ns on InfiniBand.")
    @Nullable
    String delay;

    @Option(
            names = "--mtu",
            paramLabel = "BYTES",
            description = "Payload of a full packet. Default: as captured, or 4096.")
    @Nullable
    String mtu;

    @Option(
            names = "--marker",
            paramLabel = "SPEC",
            description = "The switches' marker, such as red:kmin=100KB. Default: the scheme's own.")
    @Nullable
    String marker;

    @Option(
            names = "--opensm",
            paramLabel = "FILE",
            description = "Take InfiniBand's congestion control and virtual lanes from an opensm.conf.")
    @Nullable
    String opensm;

    @Option(
            names = "--timing",
            paramLabel = "TIMING",
            description =
                    "When messages are posted: causal (default; after their inferred dependencies), captured, or saturate (all at once).")
    @Nullable
    String timing;

    @Option(names = "--speedup", paramLabel = "X", description = "Divide all gaps and think times by X.")
    @Nullable
    String speedup;

    @Option(
            names = "--loop",
            paramLabel = "N",
            description = "Replay the input N times in a row, so that schemes reach steady state.")
    @Nullable
    String loop;

    @Option(
            names = "--copies",
            paramLabel = "N",
            description =
                    "Extrapolate: N hosts replicate the traffic of the input's busiest host, with the same peers.")
    @Nullable
    String copies;

    @Option(
            names = "--background",
            paramLabel = "LOAD",
            description =
                    "Extrapolate: add random messages to each host, at this fraction of the link rate, such as 0.5.")
    @Nullable
    String background;

    @Option(names = "--warmup", paramLabel = "TIME", description = "Exclude this initial period from the metrics.")
    @Nullable
    String warmup;

    @Option(names = "--seed", paramLabel = "N", description = "Seeds ECMP, marking, loss and generators. Default: 1.")
    @Nullable
    String seed;

    @Option(names = "--fast-forward", description = "Skip steady periods and reuse repeated collectives. Approximate.")
    @Nullable
    Boolean fastForward;

    /** Returns the keys of the options that are on the command line. */
    Map<String, String> getScenarioKeys() {
        Map<String, String> keys = new LinkedHashMap<>();
        for (OptionSpec option : commandSpec.options()) {
            Object value = option.getValue();
            if (value != null) keys.put(option.longestName().substring("--".length()), value.toString());
        }
        return keys;
    }
}
