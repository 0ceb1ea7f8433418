package dev.weir.cli;

import static dev.weir.cli.testing.CommandResult.runCli;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.replay.testing.CsvRow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FastForwardOptionTest {
    private static final String INPUT = "incast:senders=1,bytes=100MB";

    @TempDir
    Path temp;

    @ParameterizedTest
    @CsvSource({"compare --cc none --cc dctcp, compare.csv", "'sweep --vary cc=none,dctcp', sweep.csv"})
    void appliesToEveryRunOfCommand(String command, String table) {
        runCli(Stream.concat(Stream.of(command.split(" ", -1)), Stream.of(INPUT, "--fast-forward", "-o", temp))
                        .toArray())
                .assertSuccess();

        List<CsvRow> rows = CsvRow.readAll(temp.resolve(table));
        assertThat(rows).hasSize(2).allMatch(row -> row.getDouble("skipped_ns") > 0);
    }

    @Test
    void isRecordedInScenarioFile() throws IOException {
        Path first = temp.resolve("first");
        Path second = temp.resolve("second");
        runCli("run", "--fast-forward", INPUT, "-o", first).assertSuccess();
        runCli("run", first.resolve("scenario.yaml"), "-o", second).assertSuccess();

        assertThat(Files.readString(second.resolve("scenario.yaml"))).contains("fast-forward");
        assertThat(second.resolve("summary.json")).hasSameBinaryContentAs(first.resolve("summary.json"));
    }

    @Test
    void rejectsPcapBeforeWritingOutput() {
        runCli("run", INPUT, "--fast-forward", "--pcap", temp.resolve("run.pcap"), "-o", temp.resolve("run"))
                .assertUsageError("--pcap", "--fast-forward");

        assertThat(temp).isEmptyDirectory();
    }
}
