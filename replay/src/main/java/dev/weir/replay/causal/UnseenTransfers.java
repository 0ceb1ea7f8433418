package dev.weir.replay.causal;

import java.util.List;

/**
 * In a capture taken at one host, a peer's think time may include its transfers with other hosts, which scale with the
 * link rate. That is possible only for a think time that is longer than a transfer.
 */
final class UnseenTransfers {
    private static final int MIN_TRANSFER_COUNT = 2;
    private static final int MAX_SAMPLE_COUNT = 256;

    /** The gaps that one sample of the arrival rate spans. */
    private static final int GAPS_PER_SAMPLE = 8;
    /** The variance of such a span, relative to that under Poisson arrivals, below which a closed loop is plausible. */
    private static final double MAX_CLOSED_LOOP_DISPERSION = 0.25;

    private final MessageTimeline timeline;
    /** The host at which the capture may have been taken, or -1. */
    private final int captureHost;

    private final long minThinkNs;

    UnseenTransfers(MessageTimeline timeline, HostEvents events) {
        this.timeline = timeline;
        captureHost = events.findCaptureHost();
        double wireSumNs = 0;
        double squareSum = 0;
        for (int message = 0; captureHost >= 0 && message < timeline.getMessageCount(); message++) {
            double wireNs = (double) timeline.getWireNs(message, timeline.getDataSource(message));
            wireSumNs += wireNs;
            squareSum += wireNs * wireNs;
        }
        // Weighted by size, the mean is that of the data transfers rather than of the control messages.
        minThinkNs = Math.round(MIN_TRANSFER_COUNT * squareSum / Math.max(1, wireSumNs));
    }

    void markSeries(Series series, List<Phase> phases, DependencyGraph graph) {
        if (captureHost < 0 || series.src == captureHost) return;
        for (Phase phase : phases) {
            boolean hidesLoop = phase.rule() instanceof Rule.OpenLoop(boolean isPeriodic)
                    && !isPeriodic
                    && isUnderdispersed(series);
            for (int position = phase.from(); position < phase.to(); position++) {
                int message = series.getMessage(position);
                if (graph.getMode(Reading.BEST, message) == DependencyGraph.Mode.CLOCK
                        ? hidesLoop
                        : graph.getTimeNs(Reading.BEST, message) > minThinkNs) graph.unseenTransfers.set(message);
            }
        }
    }

    /** A loop that closes through other hosts shows no trigger, but keeps a steadier pace than random arrivals. */
    private boolean isUnderdispersed(Series series) {
        GapStatistics spans = new GapStatistics();
        for (int position = GAPS_PER_SAMPLE; position < series.getSize() && spans.count < MAX_SAMPLE_COUNT; position++)
            spans.addGap(1.0
                    + timeline.getStartNs(series.getMessage(position))
                    - timeline.getStartNs(series.getMessage(position - GAPS_PER_SAMPLE)));
        return spans.count >= 4 * GAPS_PER_SAMPLE
                && spans.getRelativeDeviation() < Math.sqrt(MAX_CLOSED_LOOP_DISPERSION / GAPS_PER_SAMPLE);
    }
}
