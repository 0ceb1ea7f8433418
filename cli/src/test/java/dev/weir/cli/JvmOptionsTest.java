package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The JVM silently ignores a {@code dontinline} pattern that matches no method, so a rename would only cost speed. */
class JvmOptionsTest {
    private static final Path OPTIONS_FILE = Path.of(System.getProperty("weir.root"), "cli/src/dist/bin/jvm.options");
    private static final String OPTION_PREFIX = "-XX:CompileCommand=dontinline,";

    private record MethodName(String className, String name) {}

    /** Abstract methods are excluded, because they have no code to inline. */
    private static final List<MethodName> METHODS = new ClassFileImporter()
                    .withImportOption(new ImportOption.DoNotIncludeTests())
                    .importPackages(
                            "dev.weir.emulator", "dev.weir.replay", "dev.weir.experiment.output", "dev.weir.report")
                    .stream()
                    .flatMap(type -> type.getMethods().stream())
                    .filter(method -> !method.getModifiers().contains(JavaModifier.ABSTRACT))
                    .map(method -> new MethodName(method.getOwner().getName(), method.getName()))
                    .toList();

    static List<String> readPatterns() throws IOException {
        return Files.readAllLines(OPTIONS_FILE).stream()
                .filter(line -> line.startsWith(OPTION_PREFIX))
                .map(line -> line.substring(OPTION_PREFIX.length()))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("readPatterns")
    void patternMatchesMethod(String pattern) {
        assertThat(findMethods(pattern)).as("methods that match %s", pattern).isNotEmpty();
    }

    /** In order: a renamed class, a moved class, a prefix of a method name, another module, and an abstract method. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "dev.weir.emulator.engine.Scheduler::runWindow",
                "dev.weir.emulator.engine.Node::runWindow",
                "dev.weir.emulator.*::receive",
                "dev.weir.replay.*::onTimerExpired",
                "dev.weir.emulator.engine.Timer::onTimerExpired"
            })
    void stalePatternMatchesNoMethod(String pattern) {
        assertThat(findMethods(pattern)).isEmpty();
    }

    /** Implements the subset of HotSpot's syntax that the file uses: a class name may end in a wildcard. */
    private static List<MethodName> findMethods(String pattern) {
        String[] parts = pattern.split("::", 2);
        String classPattern = parts[0];
        return METHODS.stream()
                .filter(method -> method.name().equals(parts[1]))
                .filter(method -> classPattern.endsWith("*")
                        ? method.className().startsWith(classPattern.substring(0, classPattern.length() - 1))
                        : method.className().equals(classPattern))
                .toList();
    }
}
