package dev.weir.replay.causal;

import static java.util.Objects.requireNonNull;

import it.unimi.dsi.fastutil.longs.LongList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Decides the phases for which {@link RuleSearch} found no rule. They default to happened-before, and are open-loop only
 * on evidence: from their series if it is long enough, otherwise from their host or the whole capture.
 */
final class PhaseResolver {
    private static final int MIN_POSTS = 40;
    private static final int MIN_CAPTURE_POSTS = 12;

    /** Lost packets cause occasional contradictions. */
    private static final int MIN_MESSAGES_PER_CONTRADICTION = 30;

    private enum Verdict {
        OPEN_LOOP,
        DEPENDENT,
        UNKNOWN
    }

    /** The evidence of several series. */
    private static final class Pool {
        final HazardHistogram hazard = new HazardHistogram();
        int explainedPostCount;

        Verdict getVerdict(int minPostCount) {
            if (hazard.computeEvidenceNats() > 0 || explainedPostCount > Math.max(minPostCount, hazard.getPostCount()))
                return Verdict.DEPENDENT;
            return hazard.getPostCount() >= minPostCount ? Verdict.OPEN_LOOP : Verdict.UNKNOWN;
        }
    }

    private record Analysis(List<Phase> phases, Verdict verdict) {}

    private final MessageTimeline timeline;
    private final Censoring censoring;
    private final Map<Series, Analysis> analyses = new HashMap<>();
    private final Map<Integer, Pool> hostPools = new HashMap<>();
    private final Pool capturePool = new Pool();

    PhaseResolver(MessageTimeline timeline, Censoring censoring) {
        this.timeline = timeline;
        this.censoring = censoring;
    }

    /** Searches the rules of a series, and collects its evidence. Call for all series before {@link #resolvePhases}. */
    void addSeries(Series series, HostView host) {
        if (series.isManagement()) return;
        List<Phase> phases = rejectWeakTimers(series, new RuleSearch(series, host, timeline, censoring).findPhases());
        HazardHistogram hostHazard = new HazardHistogram();
        HazardHistogram connectionHazard = new HazardHistogram();
        int explainedPostCount = 0;
        for (Phase phase : phases) {
            if (phase.rule() instanceof Rule.Unexplained) {
                hostHazard.addPhase(series, phase, host.getAllEvents(), timeline, censoring);
                connectionHazard.addPhase(series, phase, host.getConnectionEvents(series), timeline, censoring);
            } else if (!(phase.rule() instanceof Rule.OpenLoop) && phase.ambiguity() == null)
                explainedPostCount += countObserved(series, phase);
        }
        for (Pool pool : List.of(hostPools.computeIfAbsent(series.src, _ -> new Pool()), capturePool)) {
            pool.hazard.addAll(hostHazard);
            pool.explainedPostCount += explainedPostCount;
        }
        double hostNats = hostHazard.computeEvidenceNats();
        double connectionNats = connectionHazard.computeEvidenceNats();
        Verdict verdict = Math.max(hostNats, connectionNats) > 0
                ? Verdict.DEPENDENT
                : hostHazard.getPostCount() >= MIN_POSTS && hostHazard.isUniform() && connectionHazard.isUniform()
                        ? Verdict.OPEN_LOOP
                        : Verdict.UNKNOWN;
        analyses.put(series, new Analysis(phases, verdict));
    }

    /** A saturated link also spaces messages evenly, and a short phase may be regular by chance. */
    private List<Phase> rejectWeakTimers(Series series, List<Phase> phases) {
        int periodicCount = phases.stream()
                .filter(PhaseResolver::allowsTimer)
                .mapToInt(phase -> phase.to() - phase.from())
                .sum();
        boolean isSignificant = periodicCount >= MIN_POSTS || 4 * periodicCount >= 3 * series.getSize();
        return phases.stream()
                .map(phase -> !allowsTimer(phase) || (isSignificant && isPostedByTimer(series, phase))
                        ? phase
                        : phase.withRule(
                                phase.rule() instanceof Rule.OpenLoop ? new Rule.Unexplained() : phase.rule(), null))
                .toList();
    }

    private static boolean allowsTimer(Phase phase) {
        return phase.rule() instanceof Rule.OpenLoop || phase.ambiguity() == Ambiguity.CONSTANT_LATENCY;
    }

    /** Returns whether most starts were not preceded by continuous blocking since the previous one. */
    private boolean isPostedByTimer(Series series, Phase phase) {
        int balance = 0;
        for (int position = Math.max(1, phase.from()); position < phase.to(); position++) {
            int message = series.getMessage(position);
            if (!censoring.isQueued(message))
                balance += censoring.getState(message).isObserved()
                                || censoring.getBlockedSinceNs(message)
                                        > timeline.getSentNs(series.getMessage(position - 1))
                        ? 1
                        : -1;
        }
        return balance > 0;
    }

    /** Returns the phases of a series, none of them {@link Rule.Unexplained}. */
    List<Phase> resolvePhases(Series series, HostView host) {
        // Connections are set up and torn down around the traffic, so management waits for all earlier events.
        if (series.isManagement())
            return List.of(new Phase(
                    new Rule.Gathered(new TriggerSource(host.getAllEvents(), FlowPattern.Kind.CHAIN)),
                    0,
                    series.getSize()));
        Analysis analysis = requireNonNull(analyses.get(series));
        Verdict verdict = analysis.verdict;

        if (verdict == Verdict.UNKNOWN)
            verdict = requireNonNull(hostPools.get(series.src)).getVerdict(MIN_POSTS);
        if (verdict == Verdict.UNKNOWN) verdict = capturePool.getVerdict(MIN_CAPTURE_POSTS);
        TriggerSource completions = new TriggerSource(host.getEvents(List.of(series)), FlowPattern.Kind.WINDOW);
        QueueProfile queue = QueueProfile.of(series, completions.events(), timeline, censoring);
        boolean isBacklogged = queue.isBacklogged();
        boolean hasOtherTriggers = host.getReplies(series).getCount() > 0
                || !host.findFanIn(series).isEmpty();
        List<Phase> phases = new ArrayList<>();
        Rule.Counted replyRule = findReplyRule(series, host);
        for (Phase phase : analysis.phases) {
            FlowPattern.Kind kind = phase.rule().getKind();
            if (replyRule != null
                    && (kind == FlowPattern.Kind.CLOCK
                            || kind == FlowPattern.Kind.WINDOW
                            || (kind == FlowPattern.Kind.HAPPENED_BEFORE
                                    && (isBacklogged || verdict == Verdict.OPEN_LOOP))))
                phases.add(phase.withRule(
                        series.fetches == null
                                ? replyRule
                                : new Rule.Gathered(
                                        new TriggerSource(host.getConnectionEvents(series), FlowPattern.Kind.CHAIN)),
                        null));
            else if (!(phase.rule() instanceof Rule.Unexplained))
                phases.add(
                        isBacklogged && phase.rule().getKind() == FlowPattern.Kind.WINDOW
                                ? phase.withRule(phase.rule(), Ambiguity.BACKLOG)
                                : phase);
            else if (verdict == Verdict.OPEN_LOOP && !isBacklogged)
                phases.add(phase.withRule(new Rule.OpenLoop(false), null));
            else if (queue.windowSize() > 1 && !hasOtherTriggers) {
                Rule.Term window = new Rule.Term(completions, 1, 1, LongList.of(queue.windowSize()));
                phases.add(phase.withRule(new Rule.Counted(List.of(window)), Ambiguity.BACKLOG));
            } else {
                Ambiguity ambiguity =
                        isBacklogged ? Ambiguity.BACKLOG : verdict == Verdict.UNKNOWN ? Ambiguity.FEW_MESSAGES : null;
                phases.add(phase.withRule(
                        new Rule.Gathered(new TriggerSource(host.getAllEvents(), FlowPattern.Kind.HAPPENED_BEFORE)),
                        ambiguity));
            }
        }
        return phases;
    }

    /**
     * Returns the rule that matches each message to the peer's request of the same number, if the series never runs ahead
     * of those and the peer waits for it. Such a server is not open-loop, however little its timing shows of the requests.
     */
    private Rule.@Nullable Counted findReplyRule(Series series, HostView host) {
        if (!host.getReplySeries(series).stream().allMatch(this::isDrivenByPeer)) return null;
        EventStream requests = host.getReplies(series);
        int repliesPerRequest = requests.getCount() < MIN_CAPTURE_POSTS
                ? 0
                : Math.round((float) series.getSize() / requests.getCount());
        if (repliesPerRequest == 0
                || Math.abs(series.getSize() - (long) repliesPerRequest * requests.getCount()) > series.getSize() / 10)
            return null;
        Rule.Counted rule = new Rule.Counted(List.of(new Rule.Term(
                new TriggerSource(requests, FlowPattern.Kind.CHAIN), 1, repliesPerRequest, LongList.of(0))));
        long earlyCount = IntStream.range(0, series.getSize())
                .filter(position -> rule.getTriggerNs(position) > timeline.getStartNs(series.getMessage(position)))
                .count();
        boolean startsLater = requests.timesNs[0] <= timeline.getStartNs(series.getMessage(0));
        boolean endsTogether = requests.timesNs[requests.getCount() - 1]
                >= timeline.getStartNs(series.getMessage(series.getSize() * 3 / 4));
        return startsLater && endsTogether && earlyCount * MIN_MESSAGES_PER_CONTRADICTION <= series.getSize()
                ? rule
                : null;
    }

    private boolean isDrivenByPeer(Series series) {
        Analysis analysis = analyses.get(series);
        return analysis != null
                && series.getSize()
                        <= 2
                                * analysis.phases.stream()
                                        .filter(phase -> phase.rule().getKind() == FlowPattern.Kind.CHAIN
                                                && !phase.prefersClock())
                                        .mapToInt(phase -> phase.to() - phase.from())
                                        .sum();
    }

    private int countObserved(Series series, Phase phase) {
        int count = 0;
        for (int position = phase.from(); position < phase.to(); position++)
            if (censoring.getState(series.getMessage(position)).isObserved()) count++;
        return count;
    }
}
