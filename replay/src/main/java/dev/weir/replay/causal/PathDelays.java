package dev.weir.replay.causal;

import dev.weir.spi.LinkLayer;
import dev.weir.spi.workload.QueuePair;
import dev.weir.spi.workload.Workload;
import java.util.Arrays;

/**
 * The distance of each host from the capture point: the time from capturing a small packet to the host until capturing
 * an immediate reply. That much of a gap is network time rather than think time.
 */
final class PathDelays {
    /** The RTTs of the default fabrics, for a capture that shows only part of one. */
    private static final long DEFAULT_ROCE_RTT_NS = 4000;

    private static final long DEFAULT_IB_RTT_NS = 400;
    private static final int MAX_SMALL_FETCH_BYTES = 256;

    private PathDelays() {}

    /** Returns how often a packet is serialized on its way: an Ethernet switch stores it, an InfiniBand switch does not. */
    static int getSerializationCount(LinkLayer link) {
        return link == LinkLayer.IB ? 1 : 2;
    }

    static long[] estimateByHost(MessageTimeline timeline) {
        Workload workload = timeline.workload;
        long[] replyDelaysNs = new long[workload.hosts().size()];
        Arrays.fill(replyDelaysNs, MessageTimeline.NEVER);
        for (int message = 0; message < workload.size(); message++) {
            long latencyNs = timeline.getAckNs(message) - timeline.getSentNs(message);
            if (timeline.getAckNs(message) == MessageTimeline.NEVER || latencyNs < 0) continue;
            if (timeline.isFetch(message)
                    ? timeline.getBytes(message) > MAX_SMALL_FETCH_BYTES
                    : !timeline.hasMeasuredAck(message)) continue;
            int host = timeline.getFlow(message).dst();
            long serializationNs = getSerializationCount(timeline.link) * timeline.getLastPacketNs(message, host);
            replyDelaysNs[host] = Math.clamp(latencyNs - serializationNs, 0, replyDelaysNs[host]);
        }
        int[] flowCounts = new int[replyDelaysNs.length];
        for (QueuePair flow : workload.flows()) {
            flowCounts[flow.src()]++;
            flowCounts[flow.dst()]++;
        }
        long rttNs = timeline.link == LinkLayer.IB ? DEFAULT_IB_RTT_NS : DEFAULT_ROCE_RTT_NS;
        long minDelayNs = Arrays.stream(replyDelaysNs).min().orElseThrow();
        long[] delaysNs = new long[replyDelaysNs.length];
        for (int host = 0; host < delaysNs.length; host++) {
            if (replyDelaysNs[host] != MessageTimeline.NEVER) delaysNs[host] = replyDelaysNs[host];
            else if (minDelayNs == MessageTimeline.NEVER) delaysNs[host] = rttNs / 2;
            // A host that is in every flow may be the capture point.
            else if (flowCounts[host] == workload.flows().size()) delaysNs[host] = Math.max(0, rttNs - minDelayNs);
            // A peer that replies at once is the capture point. Otherwise both ends are assumed equally distant.
            else delaysNs[host] = minDelayNs < rttNs / 8 ? rttNs : minDelayNs;
        }
        return delaysNs;
    }
}
