package dev.weir.replay.causal;

import static java.util.Objects.requireNonNull;

import it.unimi.dsi.fastutil.ints.Int2IntMap;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds a loop that spans several QPs of a host: each completion, or each delivery, releases one message to any peer. No
 * single series shows it, and happened-before would impose the captured order on independent messages.
 */
final class HostLoop {
    private static final int MIN_START_COUNT = 40;
    /** Think times that vary more than this, in their logarithm, also wait for something else. */
    private static final double MAX_DEVIATION = 0.6;
    /** More flows share classes, since a training sample has too few messages for each pair of them. */
    private static final int MAX_CLASS_COUNT = 5;

    private final HostView host;
    private final MessageTimeline timeline;
    private final Censoring censoring;

    private HostLoop(HostView host, MessageTimeline timeline, Censoring censoring) {
        this.host = host;
        this.timeline = timeline;
        this.censoring = censoring;
    }

    /** Replaces the phases of those of a host's series that a loop explains better than their own rules. */
    static void applyBest(
            Map<Series, List<Phase>> phasesBySeries, HostView host, MessageTimeline timeline, Censoring censoring) {
        HostLoop search = new HostLoop(host, timeline, censoring);
        List<Series> all = phasesBySeries.keySet().stream()
                .filter(series -> !series.isManagement())
                .toList();
        List<Series> unmatched = all.stream()
                .filter(series -> requireNonNull(phasesBySeries.get(series)).stream()
                        .anyMatch(phase -> waitsForSeveralEvents(phase.rule())))
                .toList();
        if (search.applyLoop(phasesBySeries, unmatched) || unmatched.size() == all.size()) return;
        // The search may have found a spurious rule for a few series of the loop.
        if (2 * unmatched.size() >= all.size()) search.applyLoop(phasesBySeries, all);
    }

    private static boolean waitsForSeveralEvents(Rule rule) {
        return rule instanceof Rule.Gathered || rule.getKind() == FlowPattern.Kind.BARRIER;
    }

    /** Returns whether a loop fits {@code parts}. */
    private boolean applyLoop(Map<Series, List<Phase>> phasesBySeries, List<Series> parts) {
        if (parts.size() < 2) return false;
        int[] messages = Series.mergeMessages(parts, timeline).toIntArray();
        long startCount = Arrays.stream(messages)
                .filter(message -> !censoring.isQueued(message))
                .count();
        if (startCount < MIN_START_COUNT || isPostedInBursts(messages)) return false;
        double maxCost = parts.stream()
                        .flatMap(series -> requireNonNull(phasesBySeries.get(series)).stream())
                        .mapToDouble(Phase::costNats)
                        .sum()
                / startCount;
        Optional<LoopFit> best = Stream.of(
                        new TriggerSource(host.getEvents(parts), FlowPattern.Kind.WINDOW),
                        new TriggerSource(host.getDeliveries(), FlowPattern.Kind.FORWARD))
                .filter(source -> 20L * Math.abs(source.events().getCount() - messages.length) <= messages.length)
                .map(source -> new LoopFit(
                        messages,
                        classifyByFlow(messages),
                        source,
                        classifyByFlow(source.events().messages),
                        timeline,
                        censoring))
                .filter(fit -> fit.getMeanDeviation() < MAX_DEVIATION && fit.computeCostPerStart() < maxCost)
                .min(Comparator.comparingDouble(LoopFit::computeCostPerStart));
        if (best.isEmpty()) return false;
        int[] events = best.get().matchAll();
        int unmatchedCount =
                (int) Arrays.stream(events).filter(event -> event < 0).count();
        if (10L * unmatchedCount > messages.length) return false;
        int[] ranks = Arrays.stream(messages).map(timeline::getRank).toArray();
        for (Series series : parts) {
            IntArrayList eventIndexes = IntArrayList.toList(series.messages
                    .intStream()
                    .map(message -> events[Arrays.binarySearch(ranks, timeline.getRank(message))]));
            phasesBySeries.put(
                    series,
                    List.of(new Phase(
                            new Rule.Matched(best.get().source, eventIndexes, unmatchedCount), 0, series.getSize())));
        }
        return true;
    }

    private LoopFit.Classes classifyByFlow(int[] messages) {
        Int2IntMap classesByFlow = new Int2IntOpenHashMap();
        for (int message : messages) classesByFlow.putIfAbsent(timeline.getFlowIndex(message), classesByFlow.size());
        return classesByFlow.size() > MAX_CLASS_COUNT
                ? new LoopFit.Classes(1, _ -> 0)
                : new LoopFit.Classes(
                        classesByFlow.size(), message -> classesByFlow.get(timeline.getFlowIndex(message)));
    }

    /** Messages that start together have one trigger, as after a barrier or in a multicast. */
    private boolean isPostedInBursts(int[] messages) {
        int src = timeline.getFlow(messages[0]).src();
        long burstCount = IntStream.range(1, messages.length)
                .filter(position -> {
                    int previous = messages[position - 1];
                    long slotNs = timeline.isFetch(previous)
                            ? timeline.getPacketNs(0, src)
                            : timeline.getFirstPacketNs(previous, src);
                    return timeline.getStartNs(messages[position]) - timeline.getStartNs(previous)
                            <= 2 * slotNs + timeline.resolutionNs;
                })
                .count();
        return 4 * burstCount > messages.length;
    }
}
