package dev.weir.experiment.metrics;

import dev.weir.emulator.result.MessageResults;
import dev.weir.emulator.result.RunResult;
import dev.weir.emulator.result.Totals;
import dev.weir.experiment.scenario.Plan;
import dev.weir.replay.table.CellFormat;
import java.math.BigDecimal;
import java.util.List;

/** Computes a {@link RunSummary} from the emulator's result. */
public final class SummaryCalculator {
    private SummaryCalculator() {}

    /** Returns the distribution of the slowdowns of the measured messages. */
    public static Distribution computeSlowdown(RunResult result) {
        return Distribution.of(result.messages().measured().mapToDouble(result.messages()::slowdown));
    }

    public static RunMetrics computeMetrics(RunResult result) {
        return computeMetrics(result.totals(), result.messages(), computeSlowdown(result));
    }

    /** {@code alternatives} has the metrics of each of {@link Plan#getAlternativeSetups}. */
    public static RunSummary summarize(
            Plan plan, RunResult result, Distribution slowdown, List<RunMetrics> alternatives, long eventCount) {
        RunMetrics metrics = computeMetrics(result.totals(), result.messages(), slowdown);
        return new RunSummary(
                plan.id(),
                plan.getScheme().plugin().name(),
                RunStatus.of(result.status()),
                result.problem(),
                metrics,
                plan.input().capture() == null ? null : MakespanRange.of(metrics, alternatives),
                HotSpotCalculator.compute(plan.setup().workload(), result),
                IterationMetrics.findSlowest(result.applications()),
                new FastForwardMetrics(toNanoseconds(result.skippedPs())),
                eventCount,
                ResolvedSettings.toJsonTree(ResolvedSettings.collectValues(plan, result)));
    }

    private static RunMetrics computeMetrics(Totals totals, MessageResults messages, Distribution slowdown) {
        Distribution fctNs = Distribution.of(messages.measured().mapToDouble(message -> messages.fctPs(message) / 1e3));
        double latencyMeanNs = messages.measured()
                .mapToDouble(message -> messages.latencyPs(message) / 1e3)
                .average()
                .orElse(Double.NaN);
        return new RunMetrics(
                totals.messages(),
                totals.completed(),
                totals.payloadBytes(),
                toNanoseconds(totals.makespanPs()),
                toNanoseconds(totals.lastFinishPs()),
                roundMetric(totals.goodputBps() / 1e9),
                roundMetric(totals.fairness()),
                roundMetric(slowdown.getMean()),
                roundMetric(slowdown.getMedian()),
                roundMetric(slowdown.getP95()),
                roundMetric(slowdown.getP99()),
                roundMetric(slowdown.getMax()),
                roundMetric(fctNs.getMean()),
                roundMetric(fctNs.getMedian()),
                roundMetric(fctNs.getP99()),
                roundMetric(latencyMeanNs),
                totals.peakQueueBytes(),
                totals.dataPackets(),
                totals.dataPacketHops(),
                totals.retransmittedPackets(),
                totals.requestPackets(),
                totals.ackPackets(),
                totals.notifications(),
                totals.timeouts(),
                totals.drops(),
                totals.marks(),
                totals.pauses(),
                new DeliveryMetrics((long) totals.lostMessages(), roundMetric(totals.weightedFairness())),
                CongestionMetrics.of(totals.congestion()),
                totals.afterWarmup() == null ? null : AfterWarmupCounts.of(totals.afterWarmup()));
    }

    static BigDecimal toNanoseconds(long timePs) {
        return new BigDecimal(CellFormat.formatNanoseconds(timePs));
    }

    /** Rounds as the files do, so that a summary ranks the same in memory and when it is read back. */
    static double roundMetric(double value) {
        return RunSummary.roundToDecimal(value).doubleValue();
    }
}
