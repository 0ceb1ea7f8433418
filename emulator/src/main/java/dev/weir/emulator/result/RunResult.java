package dev.weir.emulator.result;

import dev.weir.spi.workload.ApplicationResult;
import java.util.List;

/**
 * The results of a run.
 *
 * @param problem the error message if the run did not succeed; otherwise empty
 * @param endPs when it ended; no event is later
 * @param flows in the workload's order
 * @param ports ordered by node, hosts first
 * @param trees the congestion trees, in descending order of {@code rootPs}
 * @param remarks warnings for the user, from the schemes and the emulator
 * @param applications in the workload's order
 * @param skippedPs the time that fast-forward did not simulate
 */
public record RunResult(
        Status status,
        String problem,
        long endPs,
        Totals totals,
        MessageResults messages,
        List<FlowResult> flows,
        List<PortResult> ports,
        List<CongestionTree> trees,
        List<String> remarks,
        ModelSummary model,
        List<ApplicationResult> applications,
        long skippedPs) {}
