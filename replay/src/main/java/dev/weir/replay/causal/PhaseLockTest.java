package dev.weir.replay.causal;

import dev.weir.spi.workload.QueuePair;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;

/**
 * Rejects a rule that only reflects the period of a loop, and would count network time as think time. Under a true
 * rule, exchanging think times between messages does not change how their starts relate to the host's other events.
 */
final class PhaseLockTest {
    private static final int CONTROLS_PER_START = 4;

    private static final int MAX_SIBLING_PACKETS = 2;
    private static final int MAX_TESTED_STARTS = 64;

    private final Series series;
    private final Starts starts;
    private final EventStream events;
    private final MessageTimeline timeline;
    private final Censoring censoring;

    PhaseLockTest(Series series, Starts starts, EventStream events, MessageTimeline timeline, Censoring censoring) {
        this.timeline = timeline;
        this.series = series;
        this.starts = starts;
        this.events = events;
        this.censoring = censoring;
    }

    /** Returns whether the starts {@code from} up to {@code to} follow other events more closely than {@code rule} explains. */
    boolean rejectsRule(Rule rule, int from, int to) {
        IntArrayList tested = new IntArrayList();
        LongArrayList gapsNs = new LongArrayList();
        for (int i = from; i < to && tested.size() < MAX_TESTED_STARTS; i++) {
            long triggerNs = getTriggerNs(rule, i);
            if (triggerNs == Long.MIN_VALUE
                    || triggerNs > starts.timesNs[i]
                    || !censoring
                            .getState(series.getMessage(starts.positions[i]))
                            .isObserved()) continue;
            tested.add(i);
            gapsNs.add(starts.timesNs[i] - triggerNs);
        }
        HazardHistogram histogram = new HazardHistogram();
        for (int i = 0; i < tested.size(); i++) {
            long startNs = starts.timesNs[tested.getInt(i)];
            long triggerNs = startNs - gapsNs.getLong(i);
            int message = series.getMessage(starts.positions[tested.getInt(i)]);
            int latestAtTrigger = events.findLatest(triggerNs);
            histogram.addPost(events, findLatestCause(message, startNs, startNs, latestAtTrigger), startNs);
            for (int control = 1; control <= CONTROLS_PER_START; control++) {
                long timeNs = triggerNs + gapsNs.getLong((i + control) % tested.size());
                histogram.addControl(
                        events,
                        findLatestCause(message, startNs, timeNs, latestAtTrigger),
                        timeNs,
                        1.0 / CONTROLS_PER_START);
            }
        }
        return histogram.computeEvidenceNats() > 0;
    }

    /** Returns the geometric mean of the times from the host's latest event to each start. */
    double computeTypicalAgeNs(int from, int to) {
        GapStatistics ages = new GapStatistics();
        int[] latestEvents = starts.getLatestEvents(events);
        for (int i = from; i < to; i++) {
            int latest = latestEvents[i];
            if (latest >= 0) ages.addGap((double) (starts.timesNs[i] - events.timesNs[latest] + starts.resolutionNs));
        }
        return ages.getGeometricMeanNs();
    }

    /** Skips the effects of the post: later events of its connection, and completions of messages posted together with it. */
    private int findLatestCause(int message, long startNs, long timeNs, int minIndex) {
        int latest = events.findLatest(timeNs);
        for (int first = Math.max(minIndex, latest - EventStream.MAX_SKIPPED_EVENTS); latest > first; latest--) {
            int other = events.messages[latest];
            QueuePair flow = timeline.getFlow(other);
            boolean isSibling = flow.src() == series.src
                    && Math.abs(timeline.getStartNs(other) - startNs)
                            <= timeline.resolutionNs
                                    + MAX_SIBLING_PACKETS * timeline.getFirstPacketNs(other, series.src);
            boolean isLaterOnConnection =
                    !timeline.precedes(other, message) && (flow.src() == series.dst || flow.dst() == series.dst);
            if (!isSibling && !isLaterOnConnection) break;
        }
        return latest;
    }

    private long getTriggerNs(Rule rule, int start) {
        return switch (rule) {
            case Rule.Counted counted ->
                counted.terms().getFirst().isStepContinuation(starts.positions[start])
                        ? Long.MIN_VALUE
                        : counted.getTriggerNs(starts.positions[start]);
            case Rule.Gathered(TriggerSource source) -> {
                int latest = starts.getLatestEvents(source.events())[start];
                yield latest < 0 ? Long.MIN_VALUE : source.events().timesNs[latest];
            }
            case Rule.OpenLoop _ -> start == 0 ? Long.MIN_VALUE : starts.timesNs[start - 1];
            case Rule.Matched _, Rule.Unexplained _ -> Long.MIN_VALUE;
        };
    }
}
