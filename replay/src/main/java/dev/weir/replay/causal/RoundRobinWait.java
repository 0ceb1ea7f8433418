package dev.weir.replay.causal;

/** Estimates how long a new message waited for its turn while other QPs of its host were sending. */
final class RoundRobinWait {
    private final EventStream starts;
    private final EventStream ends;

    /** Prefix sums of each message's share of the link, in the order of its start and of its end. */
    private final double[] startedLoads;

    private final double[] endedLoads;

    RoundRobinWait(MessageTimeline timeline, int host, EventStream starts, EventStream ends) {
        this.starts = starts;
        this.ends = ends;
        startedLoads = accumulateLoads(timeline, host, starts);
        endedLoads = accumulateLoads(timeline, host, ends);
    }

    private static double[] accumulateLoads(MessageTimeline timeline, int host, EventStream events) {
        double[] sums = new double[events.getCount() + 1];
        for (int i = 0; i < events.getCount(); i++) {
            int message = events.messages[i];
            long durationNs = timeline.getDataEndNs(message)
                    - timeline.getDataStartNs(message)
                    + timeline.getLastPacketNs(message, host);
            sums[i + 1] = sums[i] + Math.min(1, (double) timeline.getWireNs(message, host) / Math.max(1, durationNs));
        }
        return sums;
    }

    /** Returns the mean wait, in packets, of a message that started at {@code timeNs}: the rest of one, and one for each other QP. */
    double estimatePackets(long timeNs) {
        int startedCount = starts.findLatest(timeNs - 1) + 1;
        int endedCount = ends.findLatest(timeNs - 1) + 1;
        double load = Math.clamp(startedLoads[startedCount] - endedLoads[endedCount], 0, 1);
        return Math.max(0, startedCount - endedCount - 0.5) * load;
    }
}
