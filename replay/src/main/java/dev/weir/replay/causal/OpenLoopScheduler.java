package dev.weir.replay.causal;

import dev.weir.replay.causal.DependencyGraph.Mode;
import java.util.List;
import java.util.SplittableRandom;

/** Estimates the post times of open-loop messages that queued behind others. The rest keep their captured times. */
final class OpenLoopScheduler {
    private OpenLoopScheduler() {}

    static void scheduleSeries(
            Series series, List<Phase> phases, MessageTimeline timeline, Censoring censoring, DependencyGraph graph) {
        for (Phase phase : phases) {
            if (phase.rule() instanceof Rule.OpenLoop(boolean isPeriodic))
                schedulePhase(series, phase, isPeriodic, timeline, censoring, graph);
        }
    }

    private static void schedulePhase(
            Series series,
            Phase phase,
            boolean isPeriodic,
            MessageTimeline timeline,
            Censoring censoring,
            DependencyGraph graph) {
        SplittableRandom random = new SplittableRandom(timeline.getRank(series.getMessage(phase.from())));
        for (int first = phase.from(), end; first < phase.to(); first = end) {
            end = first + 1;
            while (end < phase.to() && censoring.getAvailableNs(series.getMessage(end)) == 0) end++;
            if (end == first + 1) continue;
            long busySinceNs = timeline.getStartNs(series.getMessage(first));
            long busyUntilNs = timeline.getStartNs(series.getMessage(end - 1));
            boolean isLast = end == series.getSize();
            // The last busy period may outlast the arrivals, so those are extrapolated at their earlier rate.
            if (isLast && first > 0) {
                long meanGapNs = (busySinceNs - timeline.getStartNs(series.getMessage(0))) / first;
                busyUntilNs = Math.min(busyUntilNs, busySinceNs + meanGapNs * (end - first - 1));
            }
            // Given their number, Poisson arrivals are uniform over an interval. A timer posts a batch at once.
            long[] postsNs = random.longs(end - first - 1L, busySinceNs, (isPeriodic ? busySinceNs : busyUntilNs) + 1)
                    .sorted()
                    .toArray();
            for (int position = first + 1; position < end; position++) {
                int message = series.getMessage(position);
                long startNs = timeline.getStartNs(message);
                long leadNs = startNs - postsNs[position - first - 1];
                graph.setSchedule(Reading.BEST, message, Mode.CLOCK, leadNs);
                graph.setSchedule(Reading.REACTIVE, message, Mode.CLOCK, isLast ? startNs - busySinceNs : leadNs);
                graph.setSchedule(Reading.CLOCK_BOUND, message, Mode.CLOCK, isLast ? 0 : leadNs);
            }
        }
    }
}
