package dev.weir.replay.causal;

import dev.weir.replay.causal.Censoring.State;
import dev.weir.replay.causal.DependencyGraph.Mode;
import dev.weir.replay.causal.Triggers.Link;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Sets the think times of one series. An observed gap is a think time. A censored gap is only an upper bound, so the
 * series' observed think times stand in for it.
 */
final class ThinkTimeEstimator {
    private static final int MIN_SAMPLES = 4;

    private final MessageTimeline timeline;
    private final HostEvents events;
    private final Censoring censoring;
    private final Triggers triggers;
    private final DependencyGraph graph;
    private final long typicalThinkNs;

    /**
     * The observed think times of a series, in message order.
     *
     * @param lowNs their lower quartile
     * @param highNs their upper quartile
     * @param maxPlausibleNs a censored gap up to this long is taken to be think time
     * @param isSufficient whether there are enough to decide the censored ones
     */
    private record Samples(
            LongArrayList thinkTimesNs, long lowNs, long highNs, long maxPlausibleNs, boolean isSufficient) {}

    ThinkTimeEstimator(
            MessageTimeline timeline,
            HostEvents events,
            Censoring censoring,
            Triggers triggers,
            DependencyGraph graph) {
        this.timeline = timeline;
        this.events = events;
        this.censoring = censoring;
        this.triggers = triggers;
        this.graph = graph;
        long[] observedNs = IntStream.range(0, timeline.getMessageCount())
                .filter(message -> triggers.getLink(message) == Link.EVENT
                        && censoring.getState(message).isObserved())
                .mapToLong(triggers::getGapNs)
                .toArray();
        Arrays.sort(observedNs);
        typicalThinkNs = observedNs.length == 0 ? 0 : observedNs[observedNs.length * 3 / 4];
    }

    void scheduleSeries(Series series, List<Phase> phases) {
        Samples ruleSamples = collectSamples(series, phases, false);
        Samples fallbackSamples = collectSamples(series, phases, true);
        for (Phase phase : phases) {
            for (int position = phase.from(); position < phase.to(); position++) {
                int message = series.getMessage(position);
                if (triggers.getLink(message) != Link.NONE)
                    scheduleMessage(message, position, phase, isFallback(phase) ? fallbackSamples : ruleSamples);
            }
        }
    }

    private void scheduleMessage(int message, int position, Phase phase, Samples samples) {
        Link link = triggers.getLink(message);
        State state = censoring.getState(message);
        long gapNs = triggers.getGapNs(message);
        // The part of the gap before the blocking began is certainly think time.
        long minNs = Math.max(0, gapNs - (timeline.getStartNs(message) - censoring.getBlockedSinceNs(message)));
        // A think time can elapse while the trigger's ACK waits in the same queue.
        long maxNs = gapNs
                + (link == Link.EVENT && !state.isObserved()
                        ? events.getHiddenLeadNs(
                                triggers.getTriggerMessage(message),
                                timeline.getFlow(message).src())
                        : 0);
        long sampleNs = samples.thinkTimesNs.getLong(position % samples.thinkTimesNs.size());
        long bestNs;
        if (link == Link.CONTRADICTED) bestNs = sampleNs;
        else if (state == State.IDLE) bestNs = gapNs;
        else if (link != Link.EVENT) bestNs = state == State.SHARED ? gapNs : minNs;
        else if (state != State.QUEUED && maxNs <= samples.maxPlausibleNs) bestNs = gapNs;
        else bestNs = Math.clamp(sampleNs, minNs, maxNs);
        boolean isDecided = state == State.IDLE || link != Link.EVENT || (samples.isSufficient && !isFallback(phase));
        // A think time that the capture does not show may be any of those that it does.
        boolean isEstimate = link == Link.EVENT && state != State.IDLE;
        long lowNs = isEstimate
                ? Math.clamp(
                        state == State.SHARED ? bestNs - censoring.estimateWaitNs(message) : samples.lowNs,
                        Math.min(minNs, bestNs),
                        bestNs)
                : bestNs;
        long highNs = isEstimate && state != State.SHARED ? Math.max(bestNs, Math.min(samples.highNs, maxNs)) : bestNs;
        if (!phase.prefersClock()) graph.setSchedule(Reading.BEST, message, Mode.DEPENDENCIES, bestNs);
        graph.setSchedule(
                Reading.REACTIVE,
                message,
                state == State.QUEUED && link == Link.SEND ? Mode.SEND_ORDER : Mode.DEPENDENCIES,
                isDecided ? lowNs : minNs);
        if (phase.ambiguity() != null
                || (link == Link.INITIAL && position == 0 && gapNs > 2 * samples.maxPlausibleNs && state.isObserved()))
            graph.setSchedule(Reading.CLOCK_BOUND, message, Mode.CLOCK, 0);
        else
            graph.setSchedule(
                    Reading.CLOCK_BOUND,
                    message,
                    Mode.DEPENDENCIES,
                    isDecided ? highNs : Math.max(bestNs, Math.min(maxNs, 2 * samples.maxPlausibleNs)));
    }

    private static boolean isFallback(Phase phase) {
        return phase.rule().getKind() == FlowPattern.Kind.HAPPENED_BEFORE;
    }

    private Samples collectSamples(Series series, List<Phase> phases, boolean isFallback) {
        LongArrayList idleNs = new LongArrayList();
        LongArrayList observedNs = new LongArrayList();
        long minGapNs = Long.MAX_VALUE;
        int linkedCount = 0;
        for (Phase phase : phases) {
            for (int position = phase.from(); position < phase.to() && isFallback(phase) == isFallback; position++) {
                int message = series.getMessage(position);
                if (triggers.getLink(message) != Link.EVENT) continue;
                linkedCount++;
                minGapNs = Math.min(minGapNs, triggers.getGapNs(message));
                if (censoring.getState(message) == State.IDLE) idleNs.add(triggers.getGapNs(message));
                if (censoring.getState(message).isObserved()) observedNs.add(triggers.getGapNs(message));
            }
        }
        LongArrayList thinkTimesNs = idleNs.size() >= MIN_SAMPLES ? idleNs : observedNs;
        // With few samples, the shortest gap bounds the think time, and other series show its order of magnitude.
        if (thinkTimesNs.size() < MIN_SAMPLES && thinkTimesNs.size() < linkedCount)
            thinkTimesNs = LongArrayList.of(Math.min(minGapNs, typicalThinkNs));
        if (thinkTimesNs.isEmpty()) thinkTimesNs.add(0);
        long[] sortedNs = thinkTimesNs.toLongArray();
        Arrays.sort(sortedNs);
        // Happened-before gaps have a long tail of computation, which a censored gap cannot be told from.
        long maxPlausibleNs = isFallback
                ? sortedNs[sortedNs.length / 2]
                : Math.min(3 * sortedNs[sortedNs.length / 2], sortedNs[sortedNs.length - 1] * 5 / 4);
        return new Samples(
                thinkTimesNs,
                sortedNs[sortedNs.length / 4],
                sortedNs[sortedNs.length * 3 / 4],
                maxPlausibleNs,
                observedNs.size() >= MIN_SAMPLES && observedNs.size() * 10L >= linkedCount);
    }
}
