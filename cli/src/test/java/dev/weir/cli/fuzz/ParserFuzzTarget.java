package dev.weir.cli.fuzz;

import dev.weir.cli.terminal.CaptureReport;
import dev.weir.cli.terminal.ExplanationText;
import dev.weir.emulator.Emulator;
import dev.weir.experiment.explain.Explainer;
import dev.weir.experiment.output.SavedEvent;
import dev.weir.experiment.plugin.Plugins;
import dev.weir.experiment.scenario.GridFile;
import dev.weir.experiment.scenario.Plan;
import dev.weir.experiment.scenario.Planner;
import dev.weir.experiment.scenario.Scenario;
import dev.weir.experiment.scenario.ScenarioKeys;
import dev.weir.experiment.tune.Constraint;
import dev.weir.replay.Input;
import dev.weir.replay.InputReader;
import dev.weir.replay.generate.Generators;
import dev.weir.spi.BadInputException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Jazzer's target. The first byte selects the parser, and the rest is the file. An accepted input is also simulated for
 * 10 us. The only exception allowed is {@link BadInputException}.
 */
public final class ParserFuzzTarget {
    enum ParserKind {
        /** A capture, a log, a workload, a flow list or an application trace. */
        INPUT,
        /** A scenario, a grid or an ns-3 config. */
        SCENARIO,
        FABRIC,
        FORWARDING_TABLES,
        OPENSM,
        SIZES,
        EVENT,
        /** A SONiC config_db.json, or mlxconfig's output. */
        DEVICE_CONFIG,
        /** A device file that follows a config_db.json. */
        DEVICE_PATCH,
        /** The command-line form of the entry {@code switches}. */
        SWITCHES,
        /** The command-line form of the entry {@code changes}. */
        CHANGES,
        CONSTRAINT,
        /** The name of a file in a run directory, a line break, and the content that replaces it. */
        RUN_FILE
    }

    /**
     * A scenario can reference other files; inputs with such paths are skipped to confine the fuzzer to its directory.
     */
    private static final Pattern PATH_OUTSIDE_DIRECTORY = Pattern.compile("(^|[^\\w])[/\\\\]|\\\\|\\.\\.");

    static final String RUN_DIRECTORY = "run";
    static final List<String> RUN_FILES =
            List.of("summary.json", "flows.csv", "ports.csv", "congestion_roles.csv", "events.jsonl");

    private static final Plugins PLUGINS = new Plugins();
    private static final Path FILE = Path.of("input");

    private ParserFuzzTarget() {}

    public static void fuzzerTestOneInput(byte[] data) throws IOException {
        if (data.length == 0) return;
        byte[] content = Arrays.copyOfRange(data, 1, data.length);
        Files.write(FILE, content);
        try {
            parseInput(ParserKind.values()[Byte.toUnsignedInt(data[0]) % ParserKind.values().length], content);
        } catch (BadInputException rejection) {
            if (String.valueOf(rejection.getMessage()).isBlank()) throw rejection;
        }
    }

    private static void parseInput(ParserKind kind, byte[] content) throws IOException {
        String file = FILE.toString();
        String text = new String(content, StandardCharsets.UTF_8);
        switch (kind) {
            case INPUT -> {
                Input input = new InputReader(PLUGINS.getTraceFormats()).readInput(List.of(FILE));
                if (input.capture() != null) CaptureReport.print(new PrintWriter(Writer.nullWriter()), input.capture());
                parseScenario(content);
            }
            case SCENARIO -> parseScenario(content);
            case FABRIC -> runBriefly(Scenario.of(List.of("incast:senders=2")).with("fabric", file));
            case FORWARDING_TABLES ->
                runBriefly(Scenario.of(List.of("permutation"))
                        .with(Map.of("fabric", "twoswitch7.ibnetdiscover", "routes", file)));
            case OPENSM -> runBriefly(Scenario.of(List.of("incast:senders=2")).with("opensm", file));
            case SIZES -> runBriefly(Scenario.of(List.of("poisson:hosts=2,duration=100ns,sizes=" + file)));
            case EVENT -> SavedEvent.parse(content);
            case DEVICE_CONFIG -> runOnTwoTiers("device-config", file);
            case DEVICE_PATCH -> runOnTwoTiers("device-config", "config_db.json" + ScenarioKeys.FILE_SEPARATOR + file);
            case SWITCHES -> runOnTwoTiers("switches", text);
            case CHANGES -> runOnTwoTiers("changes", text);
            case CONSTRAINT -> Constraint.parse(text);
            case RUN_FILE -> explainEditedRun(text);
        }
    }

    private static void runOnTwoTiers(String key, String value) {
        runBriefly(Scenario.of(List.of("incast:senders=3,bytes=20KB"))
                .with(Map.of("fabric", "leaf-spine:leaves=2,spines=2,hosts=2", key, value)));
    }

    private static void explainEditedRun(String text) throws IOException {
        String[] nameAndContent = text.split("\n", 2);
        if (nameAndContent.length < 2 || !RUN_FILES.contains(nameAndContent[0])) return;
        Path file = Path.of(RUN_DIRECTORY, nameAndContent[0]);
        byte[] originalContent = Files.readAllBytes(file);
        try {
            Files.writeString(file, nameAndContent[1]);
            Explainer explainer = new Explainer(Path.of(RUN_DIRECTORY));
            ExplanationText printer = new ExplanationText(new PrintWriter(Writer.nullWriter()));
            printer.printExplanation(explainer.explainRun());
            printer.printExplanation(explainer.explainFlow(0));
            printer.printExplanation(explainer.explainPort("switch0:3"));
        } finally {
            Files.write(file, originalContent);
        }
    }

    private static void parseScenario(byte[] content) {
        boolean isText = new String(content, StandardCharsets.ISO_8859_1).indexOf(0) < 0;
        if (isText
                && PATH_OUTSIDE_DIRECTORY
                        .matcher(new String(content, StandardCharsets.UTF_8))
                        .find()) return;
        Scenario scenario = Scenario.of(List.of(FILE.toString()));
        GridFile.ofInputs(List.of(FILE.toString()));
        // A short generator or fabric spec can legitimately require gigabytes of heap.
        boolean generated = scenario.inputs().stream().anyMatch(input -> Generators.find(input) != null)
                || scenario.keys().getOrDefault("fabric", "").contains("=");
        if (!generated) runBriefly(scenario);
    }

    private static void runBriefly(Scenario scenario) {
        Plan plan = new Planner(PLUGINS).createPlan(scenario.with(Map.of("stop", "10us", "warmup", "0", "loop", "1")));
        new Emulator(plan.setup(), 1).run(_ -> {});
    }
}
