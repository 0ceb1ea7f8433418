package dev.weir.replay.causal;

import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Summarizes the phases of each series as a {@link FlowPattern}, and finds the main cause of undecided messages. */
final class PatternSummarizer {
    private final Censoring censoring;
    private final Triggers triggers;
    private final DependencyGraph graph;
    private final Map<Ambiguity, Integer> undecidedCounts = new EnumMap<>(Ambiguity.class);

    PatternSummarizer(Censoring censoring, Triggers triggers, DependencyGraph graph) {
        this.censoring = censoring;
        this.triggers = triggers;
        this.graph = graph;
    }

    FlowPattern summarizeSeries(Series series, List<Phase> phases) {
        Map<FlowPattern.Kind, Integer> sizes = new EnumMap<>(FlowPattern.Kind.class);
        for (Phase phase : phases) sizes.merge(getKind(series, phase), phase.to() - phase.from(), Integer::sum);
        FlowPattern.Kind kind =
                Collections.max(sizes.entrySet(), Map.Entry.comparingByValue()).getKey();
        LongArrayList thinkTimesNs = new LongArrayList();
        int explainedCount = 0;
        int undecidedCount = 0;
        int windowSize = 0;
        for (Phase phase : phases) {
            boolean isMainKind = getKind(series, phase) == kind;
            if (isMainKind
                    && kind == FlowPattern.Kind.WINDOW
                    && phase.rule() instanceof Rule.Counted(List<Rule.Term> terms))
                windowSize = (int) Math.max(windowSize, terms.getFirst().getMaxLag());
            if (kind == FlowPattern.Kind.WINDOW && phase.rule() instanceof Rule.Matched rule)
                windowSize = rule.unmatchedCount();
            for (int position = phase.from(); position < phase.to(); position++) {
                int message = series.getMessage(position);
                if (graph.isUndecided(message)) {
                    undecidedCount++;
                    undecidedCounts.merge(getAmbiguity(message, phase), 1, Integer::sum);
                }
                if (isMainKind && triggers.getLink(message) != Triggers.Link.CONTRADICTED) explainedCount++;
                if (isMainKind && !phase.prefersClock() && triggers.getLink(message) == Triggers.Link.EVENT)
                    thinkTimesNs.add(graph.getTimeNs(Reading.BEST, message));
            }
        }
        thinkTimesNs.sort(null);
        int count = thinkTimesNs.size();
        return new FlowPattern(
                kind,
                windowSize,
                (double) explainedCount / series.getSize(),
                (double) undecidedCount / series.getSize(),
                count == 0 ? Double.NaN : (double) thinkTimesNs.getLong(count / 2),
                count == 0
                        ? Double.NaN
                        : (double) (thinkTimesNs.getLong(count * 3 / 4) - thinkTimesNs.getLong(count / 4)));
    }

    /** Returns the cause of most undecided messages so far. */
    Optional<Ambiguity> getMainAmbiguity() {
        return undecidedCounts.entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey);
    }

    private Ambiguity getAmbiguity(int message, Phase phase) {
        if (phase.ambiguity() != null) return phase.ambiguity();
        if (graph.unseenTransfers.get(message)) return Ambiguity.UNSEEN_TRAFFIC;
        return censoring.getState(message) == Censoring.State.IDLE ? Ambiguity.FEW_MESSAGES : Ambiguity.BACKLOG;
    }

    private FlowPattern.Kind getKind(Series series, Phase phase) {
        FlowPattern.Kind kind =
                phase.prefersClock() ? FlowPattern.Kind.CLOCK : phase.rule().getKind();
        if (kind != FlowPattern.Kind.HAPPENED_BEFORE) return kind;
        int queuedCount = 0;
        int unlinkedCount = 0;
        for (int position = phase.from(); position < phase.to(); position++) {
            if (censoring.isQueued(series.getMessage(position))) queuedCount++;
            if (triggers.getLink(series.getMessage(position)) == Triggers.Link.NONE) unlinkedCount++;
        }
        int size = phase.to() - phase.from();
        return 2 * queuedCount >= size
                ? FlowPattern.Kind.BACKLOG
                : unlinkedCount == size ? FlowPattern.Kind.CLOCK : kind;
    }
}
