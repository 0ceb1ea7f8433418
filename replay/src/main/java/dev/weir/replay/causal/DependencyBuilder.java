package dev.weir.replay.causal;

import dev.weir.replay.causal.Triggers.Link;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Turns the rules of one host's series into dependencies, and measures each message's gap. */
final class DependencyBuilder {
    /** A gap this many times the median was spent waiting for something that the rule lacks. */
    private static final int OUTLIER_RATIO = 6;

    private final int host;
    private final HostView view;
    private final MessageTimeline timeline;
    private final HostEvents hostEvents;
    private final Censoring censoring;
    private final DependencyGraph graph;
    private final Triggers triggers;
    private final BarrierBuilder barriers;

    DependencyBuilder(
            int host,
            HostView view,
            MessageTimeline timeline,
            HostEvents hostEvents,
            Censoring censoring,
            DependencyGraph graph,
            Triggers triggers) {
        this.host = host;
        this.view = view;
        this.timeline = timeline;
        this.hostEvents = hostEvents;
        this.censoring = censoring;
        this.graph = graph;
        this.triggers = triggers;
        barriers = new BarrierBuilder(timeline, graph);
    }

    void addPhase(Series series, Phase phase) {
        switch (phase.rule()) {
            case Rule.Counted rule -> linkCounted(series, phase, rule);
            case Rule.Gathered(TriggerSource source) -> {
                linkGathered(series, phase.from(), phase.to(), source.events(), Link.EVENT);
                if (source.kind() == FlowPattern.Kind.HAPPENED_BEFORE) matchQueuedToReplies(series, phase);
            }
            case Rule.Matched rule -> linkMatched(series, rule);
            case Rule.OpenLoop _, Rule.Unexplained _ -> {}
        }
    }

    /** Call after the host's last phase. */
    void finishHost() {
        barriers.buildDependencies(triggers);
        subtractNicWaits(Series.mergeMessages(view.getPostedSeries(), timeline).toIntArray());
    }

    /** Messages that one event released leave the NIC one after another, but were posted together. Others may have waited for their turn. */
    private void subtractNicWaits(int[] sortedMessages) {
        for (int i = 1; i < sortedMessages.length; i++) {
            int message = sortedMessages[i];
            int previous = sortedMessages[i - 1];
            long slotNs = timeline.getFirstPacketNs(previous, host) * 5 / 4 + timeline.resolutionNs;
            if (triggers.hasSameTrigger(message, previous)
                    && timeline.getStartNs(message) - timeline.getStartNs(previous) <= slotNs) {
                triggers.limitGap(message, triggers.getGapNs(previous));
                triggers.addToBatch(message, previous);
            } else triggers.limitGap(message, triggers.getGapNs(message) - censoring.estimateWaitNs(message));
        }
    }

    private void linkCounted(Series series, Phase phase, Rule.Counted rule) {
        List<Rule.Term> terms = rule.terms();
        int queuedCount = 0;
        int contradictionCount = 0;

        for (int position = phase.from(); position < phase.to(); position++) {
            int message = series.getMessage(position);
            long eventNs = rule.getTriggerNs(position);

            if (eventNs == Long.MIN_VALUE || !censoring.isQueued(message)) continue;
            queuedCount++;
            if (eventNs > timeline.getStartNs(message)) contradictionCount++;
        }
        long[] maxGapsNs = IntStream.range(0, rule.getCycleLength())
                .mapToLong(step -> computeMaxGapNs(series, phase, rule, step))
                .toArray();
        // Otherwise the queued messages are the rest of a step that its first message began.
        boolean queuedMatchRule = contradictionCount * 10 <= queuedCount;
        for (int position = phase.from(); position < phase.to(); position++) {
            int message = series.getMessage(position);
            long eventNs = rule.getTriggerNs(position);
            if (terms.getFirst().isStepContinuation(position) && joinBatch(series, phase, terms, position)) continue;
            if (terms.getFirst().isStepContinuation(position) || (censoring.isQueued(message) && !queuedMatchRule))
                followPrevious(series, position);
            else if (eventNs == Long.MIN_VALUE)
                linkGathered(series, position, position + 1, view.getAllEvents(), Link.INITIAL);
            else if (eventNs == MessageTimeline.NEVER
                    || !addTerms(terms, position, message, eventNs <= timeline.getStartNs(message)))
                linkGathered(series, position, position + 1, view.getAllEvents(), Link.INITIAL);
            else if (censoring.getBlockedSinceNs(message) - eventNs > maxGapsNs[position % maxGapsNs.length])
                linkGathered(series, position, position + 1, view.getAllEvents(), Link.INITIAL);
        }
    }

    /**
     * Posts a queued message together with the previous one of its step, if that has the rule's trigger. Were it posted
     * only when that one is sent, later steps would overtake it. Returns whether it did.
     */
    private boolean joinBatch(Series series, Phase phase, List<Rule.Term> terms, int position) {
        int message = series.getMessage(position);
        int previous = series.getMessage(position - 1);
        if (position == phase.from()
                || !censoring.isQueued(message)
                || triggers.getLink(previous) != Link.EVENT
                || !addTerms(terms, position, message, true)) return false;
        triggers.addToBatch(message, previous);
        return true;
    }

    private long computeMaxGapNs(Series series, Phase phase, Rule.Counted rule, int step) {
        LongArrayList gapsNs = new LongArrayList();
        for (int position = phase.from(); position < phase.to(); position++) {
            int message = series.getMessage(position);
            if (position % rule.getCycleLength() != step || censoring.isQueued(message)) continue;
            long eventNs = rule.getTriggerNs(position);
            if (eventNs != Long.MIN_VALUE && eventNs <= timeline.getStartNs(message))
                gapsNs.add(timeline.getStartNs(message) - eventNs);
        }
        gapsNs.sort(null);
        return gapsNs.isEmpty()
                ? Long.MAX_VALUE
                : OUTLIER_RATIO * (gapsNs.getLong(gapsNs.size() / 2) + timeline.resolutionNs);
    }

    /** Returns whether any term gave a dependency. */
    private boolean addTerms(List<Rule.Term> terms, int position, int message, boolean matchesRule) {
        int trigger = -1;
        long readyNs = Long.MIN_VALUE;
        for (Rule.Term term : terms) {
            long event = term.getEventIndex(position);
            int predecessor = event < 0 ? message : term.source().events().messages[(int) event];
            if (!timeline.precedes(predecessor, message)) continue;
            graph.addDependency(message, predecessor);
            long reactionNs = term.source().precedesAck()
                    ? timeline.getDataEndNs(predecessor) + hostEvents.links[host].getTransitNs(predecessor)
                    : hostEvents.getReactionNs(predecessor, host);
            if (reactionNs > readyNs) trigger = predecessor;
            readyNs = Math.max(readyNs, reactionNs);
        }
        if (trigger >= 0)
            triggers.setTrigger(
                    message,
                    matchesRule ? Link.EVENT : Link.CONTRADICTED,
                    trigger,
                    timeline.getStartNs(message) - readyNs);
        return trigger >= 0;
    }

    private void linkMatched(Series series, Rule.Matched rule) {
        for (int position = 0; position < series.getSize(); position++) {
            int event = rule.eventIndexes().getInt(position);
            if (event < 0) {
                linkGathered(series, position, position + 1, view.getAllEvents(), Link.INITIAL);
                continue;
            }
            int message = series.getMessage(position);
            int trigger = rule.source().events().messages[event];
            graph.addDependency(message, trigger);
            triggers.setTrigger(
                    message,
                    Link.EVENT,
                    trigger,
                    timeline.getStartNs(message) - hostEvents.getReactionNs(trigger, host));
        }
    }

    private void linkGathered(Series series, int from, int to, EventStream events, Link link) {
        int consumed = from == 0 ? -1 : events.findLatest(timeline.getStartNs(series.getMessage(from - 1)));
        boolean isIncidental = !hasConstantEventCount(series, from, to, events, consumed);
        for (int position = from; position < to; position++) {
            int message = series.getMessage(position);
            int previous = position == 0 ? -1 : series.getMessage(position - 1);
            long startNs = timeline.getStartNs(message);
            int latest = events.findLatest(startNs);
            for (int skippedCount = 0;
                    latest > consumed && !timeline.precedes(events.messages[latest], message);
                    skippedCount++) latest = skippedCount < EventStream.MAX_SKIPPED_EVENTS ? latest - 1 : consumed;
            if (latest == consumed || (censoring.isQueued(message) && timeline.getAckNs(previous) > startNs)) {
                followPrevious(series, position);
                continue;
            }
            long readyNs = hostEvents.getReactionNs(events.messages[latest], host);
            if (previous >= 0 && timeline.getSentNs(previous) > startNs) previous = -1;
            if (previous >= 0) readyNs = Math.max(readyNs, timeline.getTransmitEndNs(previous));
            triggers.setTrigger(message, link, events.messages[latest], startNs - readyNs);
            barriers.addBarrier(message, previous, events, consumed + 1, latest, isIncidental);
            consumed = latest;
        }
    }

    /** A true barrier waits for the same number of events each time. Otherwise some only happened to be earlier. */
    private boolean hasConstantEventCount(Series series, int from, int to, EventStream events, int consumed) {
        int barrierCount = 0;
        int repeatCount = 0;
        for (int position = from, previous = consumed, previousCount = 0; position < to; position++) {
            int latest = events.findLatest(timeline.getStartNs(series.getMessage(position)));
            if (latest == previous) continue;
            barrierCount++;
            if (latest - previous == previousCount) repeatCount++;
            previousCount = latest - previous;
            previous = latest;
        }
        return 4 * repeatCount >= 3 * (barrierCount - 1);
    }

    /** Makes a message wait until the previous one of its series has been sent. */
    private void followPrevious(Series series, int position) {
        if (position == 0) return;
        int message = series.getMessage(position);
        int previous = series.getMessage(position - 1);
        graph.addSendDependency(message, previous);
        triggers.setTrigger(
                message, Link.SEND, previous, timeline.getStartNs(message) - timeline.getTransmitEndNs(previous));
    }

    /**
     * A queued message was posted long before its first packet, so the latest event is not its trigger. Instead, the
     * messages of a busy period are matched in order to the deliveries during it that it relays or replies to.
     */
    private void matchQueuedToReplies(Series series, Phase phase) {
        List<Series> fanIn = view.findFanIn(series);
        EventStream replies = fanIn.isEmpty() ? view.getReplies(series) : view.getEvents(fanIn);
        for (int first = phase.from(), end; first < phase.to(); first = end) {
            end = first + 1;
            while (end < phase.to() && censoring.isQueued(series.getMessage(end))) end++;
            if (end == first + 1) continue;
            int firstReply = replies.findLatest(timeline.getStartNs(series.getMessage(first)));
            int lastReply = replies.findLatest(timeline.getStartNs(series.getMessage(end - 1)));
            // Several deliveries may precede the period's first message, which replies only to the oldest.
            firstReply = Math.min(
                    firstReply,
                    first == 0 ? 0 : replies.findLatest(timeline.getStartNs(series.getMessage(first - 1))) + 1);
            for (int position = first + 1, matched = firstReply; position < end; position++) {
                int message = series.getMessage(position);
                int latest = replies.findLatest(timeline.getStartNs(message));
                int reply = (int) Math.min(
                        latest, firstReply + (long) (lastReply - firstReply) * (position - first) / (end - 1 - first));
                if (reply > matched && timeline.precedes(replies.messages[reply], message))
                    graph.addDependency(message, replies.messages[reply]);
                matched = reply;
            }
        }
    }
}
