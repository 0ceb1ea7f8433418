package dev.weir.replay.causal;

import dev.weir.replay.causal.SegmentCostModel.Fit;
import it.unimi.dsi.fastutil.longs.LongList;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Splits a series into phases, and finds the rule with the lowest cost for each. */
final class RuleSearch {
    /** A queue is standing if it holds this many messages for each one that finds the QP idle. */
    private static final int STANDING_QUEUE_RATIO = 4;

    private static final int MIN_DISTANT_STARTS = 100;

    /** A trigger is distant if it is this many times as old as the latest event at its host. */
    static final int MIN_DISTANT_RATIO = 3;

    private static final int MAX_SEGMENT_STARTS = 256;
    private static final int MIN_SEGMENT_STARTS = 12;

    /** The gain over random arrivals that a dependency needs. Chance gains this much once in a thousand trials. */
    private static final double EVIDENCE_NATS = 7;

    private static final double PHASE_NATS = 12;
    private static final double TERM_NATS = 2;

    /** The penalty per start for a think time that is e times as long. */
    private static final double LATENESS_NATS = 0.25;

    /** Think times with a lower relative deviation are constant. */
    private static final double MAX_EXACT_DEVIATION = 0.05;

    /** The log deviation of exponential think times is 1.3. Gaps that vary more follow no single rule. */
    private static final double MAX_COUNTED_DEVIATION = 1.5;

    private static final int MAX_LAG_TRIALS = 64;

    /** A relayed stream lags its source by at most this many messages. */
    private static final int MAX_RELAY_LAG = 2;

    private static final int MAX_MESSAGES_PER_STEP = 16;
    private static final Rule UNEXPLAINED = new Rule.Unexplained();

    private final Series series;
    private final Starts starts;
    private final List<TriggerSource> countableSources;
    private final List<TriggerSource> gatherableSources;
    private final BarrierSearch barrierSearch;

    private final double repliesPerMessage;
    private final @Nullable EventStream upstream;
    private final PhaseLockTest phaseLockTest;

    /** The rule of the starts of one segment. */
    private record Choice(
            SegmentCostModel segment, Fit fit, @Nullable Ambiguity ambiguity, boolean prefersClock) {
        Choice(SegmentCostModel segment, Fit fit) {
            this(segment, fit, null, false);
        }
    }

    private record Segmentation(List<Choice> choices, double cost) {}

    RuleSearch(Series series, HostView host, MessageTimeline timeline, Censoring censoring) {
        this.series = series;
        starts = new Starts(series, timeline, censoring);
        countableSources = host.getCountableSources(series);
        gatherableSources = host.getGatherableSources(series);
        barrierSearch = new BarrierSearch(
                starts, host.getLockstepSources(series, true), host.getLockstepSources(series, false));
        List<Series> fanIn = host.findFanIn(series);
        upstream = fanIn.size() == 1 ? host.getEvents(fanIn) : null;
        phaseLockTest = new PhaseLockTest(series, starts, host.getAllEvents(), timeline, censoring);
        repliesPerMessage = (double) host.getReplies(series).getCount() / series.getSize();
    }

    List<Phase> findPhases() {
        List<Choice> choices = new ArrayList<>();
        long segmentCount = Math.ceilDiv(starts.count, MAX_SEGMENT_STARTS);
        for (long i = 0; i < segmentCount; i++)
            choices.addAll(
                    splitSegment((int) (i * starts.count / segmentCount), (int) ((i + 1) * starts.count / segmentCount))
                            .choices);
        int distantCount = choices.stream()
                .filter(this::hasDistantTrigger)
                .mapToInt(choice -> choice.segment.to - choice.segment.from)
                .sum();
        // A distant trigger also fits a few periods of any loop, so it needs support from much of the series.
        boolean allowsDistant = distantCount >= MIN_DISTANT_STARTS
                || (4 * distantCount >= 3 * starts.count && distantCount * STANDING_QUEUE_RATIO >= series.getSize());
        return choices.stream()
                .map(choice -> createPhase(choice, allowsDistant))
                .toList();
    }

    /** Returns whether a counted rule passes over much later events at the host. */
    private boolean hasDistantTrigger(Choice choice) {
        return choice.fit.rule() instanceof Rule.Counted
                && choice.fit.gapNs()
                        > MIN_DISTANT_RATIO * phaseLockTest.computeTypicalAgeNs(choice.segment.from, choice.segment.to);
    }

    /** Replaces a rule that lacks support or fails the {@link PhaseLockTest} by the best one with a later trigger. */
    private Phase createPhase(Choice candidate, boolean allowsDistant) {
        Choice choice = candidate;
        SegmentCostModel segment = choice.segment;

        int to = segment.to == starts.count ? series.getSize() : starts.positions[segment.to];
        while ((!allowsDistant && hasDistantTrigger(choice))
                || phaseLockTest.rejectsRule(choice.fit.rule(), segment.from, segment.to))
            choice = chooseRule(segment, choice.fit.gapNs() / 2);
        Choice barrier = preferBarrier(choice);
        if (allowsDistant || !hasDistantTrigger(barrier)) choice = barrier;
        return new Phase(
                addUpstream(choice.fit.rule(), segment),
                starts.positions[segment.from],
                to,
                choice.ambiguity,
                choice.prefersClock,
                choice.fit.cost());
    }

    /**
     * A barrier over all streams may have been released by only a few of them in the capture. On another network the
     * others can be last, so it replaces a rule that fits no better.
     */
    private Choice preferBarrier(Choice choice) {
        Rule rule = choice.fit.rule();
        if (rule instanceof Rule.OpenLoop) return choice;
        SegmentCostModel segment = choice.segment;
        Fit fit = barrierSearch.findBest(segment, !(rule instanceof Rule.Counted) || hasDistantTrigger(choice));
        // Independent request-reply loops on a shared link also advance in lockstep.
        boolean isReply = rule instanceof Rule.Counted(List<Rule.Term> terms)
                && terms.size() == 1
                && rule.getKind() == FlowPattern.Kind.CHAIN;
        double maxCost = Math.min(segment.poissonCost, choice.fit.cost() + (isReply ? -1 : 1) * segment.getTieNats());
        if (fit == null || fit.cost() + EVIDENCE_NATS >= maxCost) return choice;
        boolean hasLaterTrigger = fit.gapNs() < choice.fit.gapNs();
        if (!hasLaterTrigger && phaseLockTest.rejectsRule(fit.rule(), segment.from, segment.to)) return choice;
        return new Choice(segment, fit, choice.ambiguity, false);
    }

    private Segmentation splitSegment(int from, int to) {
        Choice choice = chooseRule(new SegmentCostModel(starts, from, to), Double.POSITIVE_INFINITY);
        Segmentation whole = new Segmentation(List.of(choice), choice.fit.cost());
        if (to - from < 2 * MIN_SEGMENT_STARTS || choice.fit.isUniform()) return whole;
        Segmentation left = splitSegment(from, (from + to) / 2);
        Segmentation right = splitSegment((from + to) / 2, to);
        double splitCost = left.cost + right.cost + PHASE_NATS;
        return splitCost >= whole.cost
                ? whole
                : new Segmentation(
                        Stream.concat(left.choices.stream(), right.choices.stream())
                                .toList(),
                        splitCost);
    }

    private Choice chooseRule(SegmentCostModel segment, double maxGapNs) {
        double tieNats = segment.getTieNats();
        Fit best = findBestCounted(segment, maxGapNs);
        for (TriggerSource source : gatherableSources) {
            // Independent loops would drift apart, so a barrier that fits equally well is the better explanation.
            double bonus =
                    source.kind() == FlowPattern.Kind.BARRIER && best.rule().getKind() != FlowPattern.Kind.BARRIER
                            ? tieNats
                            : 0;
            Fit fit = segment.fitGathered(source, getLatestEvents(source));
            if (fit.gapNs() < maxGapNs && computeScore(segment, fit) - bonus < computeScore(segment, best)) best = fit;
        }
        // The deviation of a think time has a floor that a timer's lacks, so a periodic segment always allows both.
        boolean ruleFits = best.cost() + EVIDENCE_NATS + segment.computeChanceGainNats(best) < segment.poissonCost;
        boolean timerFits = segment.periodNs < maxGapNs && segment.timerCost + EVIDENCE_NATS < segment.poissonCost;
        Fit timer = new Fit(new Rule.OpenLoop(true), segment.timerCost, segment.periodNs);
        boolean isTimerBetter = computeScore(segment, timer) < computeScore(segment, best) - tieNats;
        boolean isExact = segment.isPeriodic && best.relativeDeviation() < MAX_EXACT_DEVIATION;
        if (timerFits && (!ruleFits || (isTimerBetter && !isExact)))
            return new Choice(segment, timer.addCost(EVIDENCE_NATS));
        if (!ruleFits) return new Choice(segment, new Fit(UNEXPLAINED, segment.poissonCost, 0));
        // A series that never starts before its event inherits the regularity of that stream.
        boolean isResponder = !segment.isPeriodic
                && best.rule() instanceof Rule.Counted(List<Rule.Term> terms)
                && terms.stream().allMatch(term -> term.getMaxLag() <= 0);
        if (!timerFits
                || isResponder
                || best.gapNs() < segment.periodNs / 4
                || segment.timerCost >= best.cost() + tieNats) return new Choice(segment, best.addCost(EVIDENCE_NATS));
        // Timers of different hosts would not stay in phase, so only the sender's own loop can be mistaken for one.
        boolean isOwnLoop =
                best.rule().getKind() == FlowPattern.Kind.WINDOW || best.rule().getKind() == FlowPattern.Kind.CHAIN;
        return new Choice(
                segment, best.addCost(EVIDENCE_NATS), Ambiguity.CONSTANT_LATENCY, segment.isPeriodic && isOwnLoop);
    }

    /**
     * A relay that also needs credits from its peer, as in NCCL's rings, may always have had the data first. The
     * timestamps then show only the credits, but the relay cannot overtake its input.
     */
    private Rule addUpstream(Rule rule, SegmentCostModel segment) {
        if (upstream == null
                || !(rule instanceof Rule.Counted(List<Rule.Term> terms))
                || rule.getKind() != FlowPattern.Kind.CHAIN) return rule;
        Rule.Term term = findTightestTerm(segment, new TriggerSource(upstream, FlowPattern.Kind.FORWARD));
        if (term == null || term.eventCount() != term.messageCount() || Math.abs(term.getMaxLag()) > MAX_RELAY_LAG)
            return rule;
        return new Rule.Counted(Stream.concat(terms.stream(), Stream.of(term)).toList());
    }

    /**
     * On a steady network, all events of a round predict the next start equally well. The latest is then the most
     * likely trigger: an application that ignored it would sometimes start before it.
     */
    private static double computeScore(SegmentCostModel segment, Fit fit) {
        return fit.cost() + LATENESS_NATS * (segment.to - segment.from) * GapStatistics.computeLog(1 + fit.gapNs());
    }

    private Fit findBestCounted(SegmentCostModel segment, double maxGapNs) {
        Fit best = new Fit(UNEXPLAINED, Double.POSITIVE_INFINITY, 0);
        List<Rule.Term> tightestTerms = new ArrayList<>();
        for (TriggerSource source : countableSources) {
            Rule.Term term = findTightestTerm(segment, source);
            // Messages with replies between them are not one step.
            if (term == null || (term.messageCount() > 1 && repliesPerMessage * term.messageCount() >= 1.5)) continue;
            if (!source.precedesAck()) tightestTerms.add(term);
            Fit fit = findBestLag(segment, term, maxGapNs).addCost(source.precedesAck() ? EVIDENCE_NATS : 0);
            if (fit.relativeDeviation() < MAX_COUNTED_DEVIATION
                    && fit.gapNs() > 0
                    && fit.gapNs() < maxGapNs
                    && computeScore(segment, fit) < computeScore(segment, best)) best = fit;
        }
        if (best.cost() > segment.poissonCost) return best;
        for (Rule.Term term : tightestTerms) {
            if (!(best.rule() instanceof Rule.Counted(List<Rule.Term> terms))
                    || terms.stream().anyMatch(other -> other.source().equals(term.source()))) continue;
            List<Rule.Term> extended = new ArrayList<>(terms);
            extended.add(term);
            Fit fit = segment.fitCounted(
                            extended, getLatestEvents(terms.getFirst().source()))
                    .addCost(TERM_NATS * terms.size());
            if (fit.cost() < best.cost()) best = fit;
        }
        return best;
    }

    /** With a long think time, lags below the true one are not contradicted, but fit worse. */
    private Fit findBestLag(SegmentCostModel segment, Rule.Term tightest, double maxGapNs) {
        int[] latest = getLatestEvents(tightest.source());
        Fit best = segment.fitCounted(List.of(tightest), latest);
        // The few starts of a standing queue are mostly stalls of the captured scheme, and cannot select a lag.
        if (tightest.source().kind() == FlowPattern.Kind.WINDOW
                && starts.count * (STANDING_QUEUE_RATIO + 1L) < series.getSize()) return best;
        for (int extraLag = 1, failureCount = 0; extraLag < MAX_LAG_TRIALS && failureCount < 2; extraLag++) {
            Fit fit = segment.fitCounted(List.of(tightest.withLag(tightest.getMaxLag() + extraLag)), latest);
            failureCount = fit.gapNs() < maxGapNs && fit.cost() < best.cost() - 1 ? 0 : failureCount + 1;
            if (failureCount == 0) best = fit;
        }
        return best;
    }

    /** Returns the term with the smallest lag that the starts allow, or null if the counts do not match. */
    private Rule.@Nullable Term findTightestTerm(SegmentCostModel segment, TriggerSource source) {
        int[] latest = getLatestEvents(source);
        int last = segment.to - 1;
        if (latest[last] < 0) return null;
        double ratio = source.kind() == FlowPattern.Kind.WINDOW || last == segment.from
                ? 1
                : (double) (latest[last] - latest[segment.from])
                        / (starts.positions[last] - starts.positions[segment.from]);
        if (ratio < 1.0 / MAX_MESSAGES_PER_STEP) return null;
        int eventCount = (int) Math.max(1, Math.round(ratio));
        int messageCount = (int) Math.max(1, Math.round(1 / ratio));
        long lag = segment.findMinLag(latest, eventCount, messageCount, 0, 1);
        return new Rule.Term(
                source,
                eventCount,
                messageCount,
                LongList.of(source.kind() == FlowPattern.Kind.WINDOW ? Math.max(1, lag) : lag));
    }

    private int[] getLatestEvents(TriggerSource source) {
        return starts.getLatestEvents(source.events());
    }
}
