package dev.weir.cli;

import java.io.PrintWriter;
import java.io.Writer;
import java.util.List;

/** The training run for the launcher's AOT cache: executes the common commands on the sample traces. */
final class AotTraining {
    private AotTraining() {}

    /** {@code args[0]} is the directory of the sample traces; {@code args[1]} is a temporary output directory. */
    public static void main(String[] args) {
        String capturePath = args[0] + "/incast.pcap";
        PrintWriter nullWriter = new PrintWriter(Writer.nullWriter());
        List<List<String>> commands = List.of(
                List.of("inspect", capturePath),
                List.of("extract", capturePath, "-o", args[1] + "/workload.csv"),
                List.of(
                        "compare",
                        args[1] + "/workload.csv",
                        "--link",
                        "ib",
                        "--fabric",
                        "fat-tree:k=4",
                        "-o",
                        args[1] + "/ib"),
                List.of("compare", capturePath, "--timing", "saturate", "-o", args[1] + "/compare"),
                List.of(
                        "run",
                        "poisson:sizes=hadoop,duration=100us",
                        "--fabric",
                        "fat-tree:k=4",
                        "--threads",
                        "1",
                        "-o",
                        args[1] + "/generated"),
                List.of("run", args[0] + "/ns3/config.txt", "-o", args[1] + "/run"));
        for (List<String> command : commands) Weir.execute(nullWriter, nullWriter, command.toArray(String[]::new));
    }
}
