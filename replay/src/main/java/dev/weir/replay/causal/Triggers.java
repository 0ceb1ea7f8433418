package dev.weir.replay.causal;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;

/** How each message is linked to its dependencies, and the gap from the last of them to its first packet. */
final class Triggers {
    /** What the gap of a message measures. */
    enum Link {
        /** Nothing: the message has no dependency. */
        NONE,
        /** The time since the event that its rule selects. */
        EVENT,
        /** The time since the previous message of its series was sent. */
        SEND,
        /** The time since the host's latest event, for a message that its rule does not explain. */
        INITIAL,
        /** Nothing: the rule's event is later than the start, so the capture lost packets. */
        CONTRADICTED
    }

    private final Link[] links;
    private final int[] triggerMessages;
    private final DurationArray gaps;
    /** Pairs of a message and an earlier one with which it was posted, in an order in which each leader is final. */
    private final IntArrayList batchedPairs = new IntArrayList();

    Triggers(int messageCount) {
        links = new Link[messageCount];
        Arrays.fill(links, Link.NONE);
        triggerMessages = new int[messageCount];
        gaps = new DurationArray(messageCount);
    }

    void setTrigger(int message, Link link, int triggerMessage, long gapNs) {
        links[message] = link;
        triggerMessages[message] = triggerMessage;
        gaps.set(message, Math.max(0, gapNs));
    }

    void limitGap(int message, long maxGapNs) {
        gaps.set(message, Math.clamp(maxGapNs, 0, gaps.get(message)));
    }

    /** Records that one post operation issued {@code leader} and then {@code message}, so they share a think time. */
    void addToBatch(int message, int leader) {
        batchedPairs.add(message);
        batchedPairs.add(leader);
    }

    /** Gives each batched message the think times of its leader. Call when all messages are scheduled. */
    void shareThinkTimes(DependencyGraph graph) {
        for (int i = 0; i < batchedPairs.size(); i += 2)
            graph.copyThinkTimes(batchedPairs.getInt(i + 1), batchedPairs.getInt(i));
    }

    Link getLink(int message) {
        return links[message];
    }

    /** Returns whether two messages were released by the same event. */
    boolean hasSameTrigger(int first, int second) {
        return links[first] == Link.EVENT
                && links[second] == Link.EVENT
                && triggerMessages[first] == triggerMessages[second];
    }

    int getTriggerMessage(int message) {
        return triggerMessages[message];
    }

    long getGapNs(int message) {
        return gaps.get(message);
    }
}
