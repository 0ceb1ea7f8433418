package dev.weir.replay.causal;

import dev.weir.spi.workload.QueuePair;
import java.util.Arrays;

/**
 * Classifies each message's first packet by what it shows of the post time. If the QP or the link was blocked until
 * then, the post time is censored: it may be any time since the blocking began.
 */
final class Censoring {
    /** What preceded a message's first packet, from the most informative case to the least. */
    enum State {
        /** Nothing delayed it. */
        IDLE,
        /** Other QPs were sending, in round-robin order, which delays it by a few packets. */
        SHARED,
        /** The link was busy in FIFO order, or the QP was stalled by its window. */
        BLOCKED,
        /** It follows the previous message of its QP as closely as their packets follow each other. */
        QUEUED;

        boolean isObserved() {
            return this == IDLE || this == SHARED;
        }
    }

    private final MessageTimeline timeline;
    private final HostLink[] links;
    private final State[] states;
    private final DurationArray blockedDurations;
    private final DurationArray availableDurations;

    Censoring(MessageTimeline timeline, HostEvents events) {
        this.timeline = timeline;
        links = events.links;
        int messageCount = timeline.getMessageCount();
        states = new State[messageCount];
        blockedDurations = new DurationArray(messageCount);
        availableDurations = new DurationArray(messageCount);
        // A QP's fetches are a queue of their own: each sends only a request.
        int[] previousByQueue = new int[2 * timeline.workload.flows().size()];
        long[] stallsNs = new long[previousByQueue.length];
        Arrays.fill(previousByQueue, -1);
        for (int rank = 0; rank < messageCount; rank++) {
            int message = timeline.getMessageOfRank(rank);
            int queue = 2 * timeline.getFlowIndex(message) + (timeline.isFetch(message) ? 1 : 0);
            int previous = previousByQueue[queue];
            previousByQueue[queue] = message;
            stallsNs[queue] = Math.max(stallsNs[queue] * 3 / 4, getStallNs(message));
            classifyMessage(message, previous, stallsNs[queue], events);
        }
    }

    private void classifyMessage(int message, int previous, long stallNs, HostEvents events) {
        QueuePair flow = timeline.getFlow(message);
        long startNs = timeline.getStartNs(message);
        long sinceNs = links[flow.src()].egress.getBusySinceNs(startNs);
        State state = sinceNs == startNs ? State.IDLE : links[flow.src()].isFifo ? State.BLOCKED : State.SHARED;
        BusyPeriods upstreamQueue = links[flow.dst()].upstreamQueue;
        if (upstreamQueue != null && upstreamQueue.isBusy(startNs)) {
            state = State.BLOCKED;
            sinceNs = Math.min(sinceNs, upstreamQueue.getBusySinceNs(startNs));
        }
        long availableNs = 0;
        if (previous >= 0) {
            long sentNs = timeline.getSentNs(previous);
            long queuedUntilNs =
                    sentNs + 2 * Math.max(getSpacingNs(previous), getSpacingNs(message)) + timeline.resolutionNs;
            availableNs = queuedUntilNs;
            // A window can stall the QP only while data is unacknowledged.
            if (timeline.getAckNs(previous) != MessageTimeline.NEVER)
                availableNs =
                        Math.max(availableNs, Math.min(sentNs + stallNs, events.getReactionNs(previous, flow.src())));
            if (startNs <= availableNs) {
                state = startNs <= queuedUntilNs ? State.QUEUED : State.BLOCKED;
                sinceNs = Math.min(sinceNs, getBlockedSinceNs(previous));
            }
        }
        states[message] = state;
        blockedDurations.set(message, startNs - sinceNs);
        availableDurations.set(message, Math.max(0, startNs - availableNs));
    }

    /** Returns the mean time between the poster's packets. */
    private long getSpacingNs(int message) {
        int host = timeline.getFlow(message).src();
        if (timeline.isFetch(message)) return timeline.getPacketNs(0, host);
        long packetCount = timeline.countPackets(message);
        long packetNs = timeline.getFirstPacketNs(message, host);
        return packetCount == 1
                ? packetNs
                : (timeline.getSentNs(message) - timeline.getStartNs(message)) / (packetCount - 1);
    }

    /** Returns how long the QP did not send between the first and the last packet of a message. */
    private long getStallNs(int message) {
        if (timeline.isFetch(message)) return 0;
        return timeline.getTransmitEndNs(message)
                - timeline.getStartNs(message)
                - timeline.getWireNs(message, timeline.getDataSource(message));
    }

    State getState(int message) {
        return states[message];
    }

    boolean isQueued(int message) {
        return states[message] == State.QUEUED;
    }

    /** Returns the earliest time at which a message can have been posted without starting earlier than it did. */
    long getBlockedSinceNs(int message) {
        return timeline.getStartNs(message) - blockedDurations.get(message);
    }

    /** Returns the mean time that a {@link State#SHARED} message waited for its turn, and 0 for any other. */
    long estimateWaitNs(int message) {
        if (states[message] != State.SHARED) return 0;
        int host = timeline.getFlow(message).src();
        long waitNs = Math.round(links[host].roundRobinWait.estimatePackets(timeline.getStartNs(message))
                * timeline.getFullPacketNs(message, host));
        return Math.min(waitNs, blockedDurations.get(message));
    }

    /** Returns for how long before a message's start its QP would have sent it at once. */
    long getAvailableNs(int message) {
        return availableDurations.get(message);
    }

    /** Returns whether the links of {@code series} would have delayed a post at {@code timeNs}. */
    boolean isLinkBlocked(Series series, long timeNs) {
        BusyPeriods upstreamQueue = links[series.dst].upstreamQueue;
        return (links[series.src].isFifo && links[series.src].egress.isBusy(timeNs))
                || (upstreamQueue != null && upstreamQueue.isBusy(timeNs));
    }
}
