package dev.weir.experiment.scenario;

import dev.weir.emulator.Configured;
import dev.weir.emulator.Setup;
import dev.weir.emulator.model.LossKeys;
import dev.weir.experiment.fabric.TableRoutes;
import dev.weir.experiment.plugin.Plugins;
import dev.weir.replay.Input;
import dev.weir.spi.BadInputException;
import dev.weir.spi.Plugin;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Builds a plan with its run id and {@code scenario.yaml}, and verifies the checksums of a recorded scenario. */
final class PlanBuilder {
    private static final int ID_DIGITS = 16;

    private final InputLoader inputLoader;
    private final Plugins plugins;
    private final Map<Path, String> codeChecksums = new HashMap<>();

    PlanBuilder(InputLoader inputLoader, Plugins plugins) {
        this.plugins = plugins;
        this.inputLoader = inputLoader;
    }

    Plan build(
            String label,
            Scenario scenario,
            Setup setup,
            TrafficLoader.Traffic traffic,
            RoutedFabric routed,
            Map<String, String> fromScheme) {
        Input input = traffic.input();
        List<String> inputNames = traffic.inputNames();
        List<Path> files = new ArrayList<>();
        for (String name : inputNames) {
            if (InputLoader.findGenerator(name) == null) files.add(InputLoader.toPath(name));
        }
        Map<String, Object> checksums = new LinkedHashMap<>();
        List<String> expected = scenario.provenance().inputChecksums();
        List<String> actual = new ArrayList<>();
        for (Path file : files)
            actual.add(verifyChecksum(file, actual.size() < expected.size() ? expected.get(actual.size()) : ""));
        if (!actual.isEmpty()) checksums.put("inputs", actual);
        String fabric = setup.settings().get(ScenarioKeys.FABRIC);
        if (!InputLoader.isTopology(fabric)) {
            files.add(InputLoader.toPath(fabric));
            checksums.put(
                    "fabric",
                    verifyChecksum(
                            InputLoader.toPath(fabric), scenario.provenance().fabricChecksum()));
        }
        TableRoutes tables = routed.tables();
        if (tables != null) {
            files.addAll(tables.getFiles());
            String tableChecksums =
                    tables.getFiles().stream().map(inputLoader::getChecksum).collect(Collectors.joining());
            checksums.put(
                    "routes",
                    verifyChecksum(
                            InputLoader.toPath(setup.settings().get(ScenarioKeys.ROUTES)),
                            tables.getFiles().size() == 1 ? tableChecksums : Checksums.hashText(tableChecksums),
                            scenario.provenance().routesChecksum()));
        }
        Map<String, String> pluginChecksums = computePluginChecksums(setup, !actual.isEmpty());
        checksums.put("plugins", pluginChecksums);
        checksums.put("build", Build.getChecksum());

        List<String> warnings = new ArrayList<>(input.warnings());
        warnings.addAll(traffic.otherWarnings());
        MtuCheck.findWarning(setup.settings()).ifPresent(warnings::add);
        warnings.addAll(routed.getWarnings(setup.settings().get(ScenarioKeys.RATE)));
        if (!scenario.provenance().buildChecksum().isEmpty()
                && !scenario.provenance().buildChecksum().equals(Build.getChecksum())) {
            warnings.add("The scenario was written by another build of Weir, so its results may differ.");
        }
        pluginChecksums.forEach((name, checksum) -> {
            if (!scenario.provenance()
                    .pluginChecksums()
                    .getOrDefault(name, checksum)
                    .equals(checksum))
                warnings.add("The plugin " + name
                        + " has changed since the scenario was written, so its results may differ.");
        });
        Map<String, Object> scenarioTree = createYamlTree(
                scenario,
                setup,
                inputNames,
                file -> file.toAbsolutePath().normalize().toString());
        scenarioTree.put(
                "from-scheme",
                scenario.provenance().buildChecksum().isEmpty()
                        ? fromScheme
                        : mergeSchemeDefaults(scenario, fromScheme));
        scenarioTree.put("checksums", checksums);
        Map<String, Object> portableTree =
                createYamlTree(scenario, setup, inputNames, file -> String.valueOf(file.getFileName()));
        portableTree.put("checksums", checksums);
        String id = Checksums.hashText(portableTree.toString()).substring(0, ID_DIGITS);
        return new Plan(
                label,
                id,
                setup,
                setup.settings(),
                input,
                inputLoader.getAlternativeReadings(input, setup.settings(), traffic.mixer()),
                List.copyOf(files),
                YamlTree.write(scenarioTree),
                portableTree,
                List.copyOf(warnings),
                traffic.generatorValues());
    }

    /** A repeated run keeps the recorded scheme defaults; those of a new scheme override them. */
    private static Map<String, String> mergeSchemeDefaults(Scenario scenario, Map<String, String> fromScheme) {
        Map<String, String> merged = new TreeMap<>(scenario.provenance().schemeDefaults());
        merged.keySet().retainAll(scenario.keys().keySet());
        merged.putAll(fromScheme);
        return merged;
    }

    private String verifyChecksum(Path file, String expected) {
        return verifyChecksum(file, inputLoader.getChecksum(file), expected);
    }

    private static String verifyChecksum(Path file, String checksum, String expected) {
        if (!expected.isEmpty() && !expected.equalsIgnoreCase(checksum)) {
            throw new BadInputException(
                    file + " has changed since the scenario was written, so the run cannot be repeated."
                            + " To run it as it is now, delete 'checksums' from the scenario.");
        }
        return checksum;
    }

    /** An external trace format is probed first for every file, so it affects any run that reads files. */
    private Map<String, String> computePluginChecksums(Setup setup, boolean readsFiles) {
        Set<Plugin> used = new LinkedHashSet<>();
        setup.schemes().values().forEach(scheme -> used.add(scheme.plugin()));
        setup.listMarkers().forEach(marker -> used.add(marker.plugin()));
        if (setup.loadBalancer() != null && LossKeys.usesPerPacketRouting(setup.settings()))
            used.add(setup.loadBalancer().plugin());
        if (readsFiles)
            plugins.getTraceFormats().stream().filter(Plugins::isExternal).forEach(used::add);
        Map<String, String> checksums = new TreeMap<>();
        for (Plugin plugin : used) {
            for (Path code : Plugins.getCodePaths(plugin)) {
                checksums.merge(
                        plugin.name(),
                        codeChecksums.computeIfAbsent(
                                code,
                                Plugins.isExternal(plugin)
                                        ? Checksums::hashClassPathEntry
                                        : Checksums::hashBuiltInCode),
                        (a, b) -> Checksums.hashText(a + b));
            }
        }
        return checksums;
    }

    private static Map<String, Object> createYamlTree(
            Scenario scenario, Setup setup, List<String> inputNames, Function<Path, String> formatPath) {
        Map<String, Object> tree = new LinkedHashMap<>();
        tree.put("version", Integer.toString(ScenarioFile.FORMAT_VERSION));
        if (!scenario.messages().isEmpty()) tree.put("messages", scenario.messages());
        if (!inputNames.isEmpty())
            tree.put(
                    "input",
                    inputNames.stream()
                            .map(name -> InputLoader.findGenerator(name) == null
                                    ? formatPath.apply(InputLoader.toPath(name))
                                    : name)
                            .toList());
        if (!scenario.hosts().isEmpty()) tree.put("hosts", scenario.hosts());
        setup.settings().asText().forEach((key, value) -> {
            if (key.equals(ScenarioKeys.CC.name()))
                putPluginSettings(tree, key, setup.schemes().get(""));
            else if (key.equals(ScenarioKeys.MARKER.name())) putPluginSettings(tree, key, setup.marker());
            else if (key.equals(LossKeys.ROUTING.name())) putPluginSettings(tree, key, setup.loadBalancer());
            else if (key.equals(ScenarioKeys.ROUTES.name()) && RouteRule.isTablePath(value))
                tree.put(key, formatPath.apply(InputLoader.toPath(value)));
            else if (!key.equals(ScenarioKeys.FABRIC.name())) tree.put(key, value);
            else if (!scenario.graph().isEmpty()) tree.put(key, scenario.graph());
            else tree.put(key, InputLoader.isTopology(value) ? value : formatPath.apply(InputLoader.toPath(value)));
        });
        return tree;
    }

    private static void putPluginSettings(Map<String, Object> tree, String key, @Nullable Configured<?> plugin) {
        tree.put(key, plugin == null ? ScenarioKeys.NO_MARKER : plugin.plugin().name());
        if (plugin != null) plugin.settings().asText().forEach((name, value) -> tree.put(key + "." + name, value));
    }
}
