package dev.weir.replay.causal;

import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.ints.IntSet;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Adds the dependencies of one host's messages that wait for a range of events, in linear total size. */
final class BarrierBuilder {
    /** A wider barrier is expanded for its first message only, and the other messages wait for that one. */
    private static final int MAX_WIDTH = 64;

    /** Of more events, only the last of each flow is a dependency, since it implies the earlier ones. */
    private static final int MAX_LISTED_EVENTS = 8;

    /** A message waits for the events {@code first} to {@code last}, and for the send of {@code previous} unless -1. */
    private record Barrier(int message, int previous, EventStream events, int first, int last, boolean isIncidental) {}

    private final MessageTimeline timeline;
    private final DependencyGraph graph;
    private final List<Barrier> barriers = new ArrayList<>();

    BarrierBuilder(MessageTimeline timeline, DependencyGraph graph) {
        this.timeline = timeline;
        this.graph = graph;
    }

    /** If {@code isIncidental}, only the last event is known to be a dependency. */
    void addBarrier(int message, int previous, EventStream events, int first, int last, boolean isIncidental) {
        barriers.add(new Barrier(message, previous, events, first, last, isIncidental));
    }

    /** Adds all dependencies, and advances the ready time of each message that waits for another's send. */
    void buildDependencies(Triggers triggers) {
        barriers.sort(Comparator.comparingInt(barrier -> timeline.getRank(barrier.message)));
        Map<EventStream, Barrier> leaders = new HashMap<>();
        for (Barrier barrier : barriers) {
            Barrier leader = leaders.get(barrier.events);
            int first = barrier.first;
            if (barrier.last - first >= MAX_WIDTH && leader != null && leader.last >= first) {
                if (timeline.getSentNs(leader.message) > timeline.getStartNs(barrier.message))
                    first = barrier.last + 1 - MAX_WIDTH;
                else {
                    first = leader.last + 1;
                    graph.addSendDependency(barrier.message, leader.message);
                    triggers.limitGap(
                            barrier.message,
                            timeline.getStartNs(barrier.message) - timeline.getTransmitEndNs(leader.message));
                }
            }
            addEvents(barrier, first);
            if (leader == null || barrier.last > leader.last) leaders.put(barrier.events, barrier);
        }
    }

    private void addEvents(Barrier barrier, int first) {
        IntSet flows = new IntOpenHashSet(4);
        boolean followsPrevious = barrier.previous < 0;
        for (int event = barrier.last; event >= first; event--) {
            int predecessor = barrier.events.messages[event];
            boolean isLastOfFlow =
                    flows.add(2 * timeline.getFlowIndex(predecessor) + (timeline.isFetch(predecessor) ? 1 : 0));
            if (timeline.precedes(predecessor, barrier.message)
                    && (isLastOfFlow || barrier.last - first < MAX_LISTED_EVENTS)) {
                if (barrier.isIncidental && event < barrier.last)
                    graph.addIncidentalDependency(barrier.message, predecessor);
                else graph.addDependency(barrier.message, predecessor);
                followsPrevious |= predecessor == barrier.previous;
            }
        }
        if (!followsPrevious) graph.addSendDependency(barrier.message, barrier.previous);
    }
}
