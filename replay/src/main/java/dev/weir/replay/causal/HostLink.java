package dev.weir.replay.causal;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import org.jspecify.annotations.Nullable;

/** What a capture shows of one host's link: when it was busy, and how long packets queued on their way to the host. */
final class HostLink {
    /** A delay of fewer full packets is within the error of the queue model. */
    static final int TOLERANCE_PACKETS = 3;

    /** See {@link PathDelays}. */
    final long pathNs;

    final BusyPeriods egress;
    final RoundRobinWait roundRobinWait;

    /** The busy periods of the link to the host if they delayed packets before the capture point, otherwise null. */
    final @Nullable BusyPeriods upstreamQueue;

    /** Whether a new message waits for all that the host has queued, rather than for its turn among the QPs. */
    final boolean isFifo;

    /** Whether the capture appears to have been taken on this link, and so lacks the traffic between other hosts. */
    final boolean isCapturePoint;

    private final MessageTimeline timeline;
    private final int host;
    private final BulkTraffic bulkTraffic;
    private final DurationArray hostLatencies;
    private final DurationArray ackDelays;

    /** The work in the ingress queue, and the rate at which work arrives, from each breakpoint on. */
    private final long[] breakpointsNs;

    private final TimeIndex timeIndex;
    private final float[] backlogsNs;
    private final float[] inflows;

    private int serializationCount;
    private int ackCount;
    private boolean hasAckedFullPacket;
    private int queuedAckCount;
    private int busyAckCount;
    private int delayedAckCount;

    HostLink(
            MessageTimeline timeline,
            int host,
            long pathNs,
            IntArrayList sent,
            IntArrayList received,
            boolean isNearest,
            BulkTraffic bulkTraffic,
            DurationArray hostLatencies,
            DurationArray ackDelays) {
        this.ackDelays = ackDelays;
        this.bulkTraffic = bulkTraffic;
        this.hostLatencies = hostLatencies;
        serializationCount = PathDelays.getSerializationCount(timeline.link);
        this.timeline = timeline;
        this.host = host;
        this.pathNs = pathNs;
        EventStream departures = EventStream.of(sent, timeline::getDataStartNs);
        egress = new BusyPeriods(timeline, host, departures);
        roundRobinWait = new RoundRobinWait(timeline, host, departures, EventStream.of(sent, timeline::getDataEndNs));
        EventStream arrivals = EventStream.of(received, timeline::getDataStartNs);
        breakpointsNs = new long[2 * received.size()];

        backlogsNs = new float[breakpointsNs.length];
        inflows = new float[breakpointsNs.length];
        simulateQueue(arrivals, EventStream.of(received, timeline::getDataEndNs));
        timeIndex = new TimeIndex(breakpointsNs);
        upstreamQueue =
                ackCount > 0 && queuedAckCount * 50L <= ackCount ? new BusyPeriods(timeline, host, arrivals) : null;
        isCapturePoint = isNearest && upstreamQueue != null;
        // A capture on the host's own link is past the switch. If full packets were acknowledged, pathNs allows for
        // that.
        if (isCapturePoint && !hasAckedFullPacket) serializationCount = 1;
        // An ACK is sent at once, so its delay on a busy link shows the queueing discipline.
        isFifo = delayedAckCount * 3L > busyAckCount || egress.sequentialFraction > 0.5;
    }

    /** Passes the data through a fluid FIFO queue at the link rate. A message's packets are assumed evenly spaced. */
    private void simulateQueue(EventStream starts, EventStream ends) {
        double backlogNs = 0;
        double inflow = 0;
        for (int index = 0, nextStart = 0, nextEnd = 0; index < breakpointsNs.length; index++) {
            boolean isStart = nextStart < starts.getCount() && starts.timesNs[nextStart] <= ends.timesNs[nextEnd];
            long timeNs = isStart ? starts.timesNs[nextStart] : ends.timesNs[nextEnd];
            int message = isStart ? starts.messages[nextStart++] : ends.messages[nextEnd++];
            if (index > 0) backlogNs = Math.max(0, backlogNs + (inflow - 1) * (timeNs - breakpointsNs[index - 1]));
            long durationNs = timeline.getDataEndNs(message) - timeline.getDataStartNs(message);
            long wireNs = timeline.getWireNs(message, host);
            long lastPacketNs = durationNs == 0 ? wireNs : timeline.getLastPacketNs(message, host);
            double messageInflow = durationNs == 0 ? 0 : (double) (wireNs - lastPacketNs) / durationNs;
            if (isStart) inflow += messageInflow;
            else {
                inflow = nextStart == nextEnd ? 0 : inflow - messageInflow;
                backlogNs = correctBacklog(message, backlogNs) + lastPacketNs;
            }
            breakpointsNs[index] = timeNs;
            backlogsNs[index] = (float) backlogNs;
            inflows[index] = (float) inflow;
        }
        // A queue drains no faster than the link, so a measured backlog also bounds the estimates before it.
        for (int index = breakpointsNs.length - 2; index >= 0; index--)
            backlogsNs[index] = Math.min(
                    backlogsNs[index],
                    backlogsNs[index + 1] + (float) (breakpointsNs[index + 1] - breakpointsNs[index]));
    }

    /** An ACK that left an idle link measures the queue that its message met, which replaces the model's estimate. */
    private double correctBacklog(int message, double backlogNs) {
        if (!timeline.hasMeasuredAck(message)) return backlogNs;
        long ackNs = timeline.getAckNs(message);
        long measuredNs = Math.max(0, ackNs - timeline.getDataEndNs(message) - getTransitNs(message));
        long toleranceNs = TOLERANCE_PACKETS * timeline.getFullPacketNs(message, host) + timeline.resolutionNs;
        ackDelays.set(message, Math.max(0, measuredNs - Math.round(backlogNs)));
        ackCount++;
        hasAckedFullPacket |= timeline.getLastPacketNs(message, host) == timeline.getFullPacketNs(message, host);
        if (measuredNs > toleranceNs) queuedAckCount++;
        if (!egress.isBusy(ackNs)) {
            // Without bulk traffic nothing else can have queued the message, so the host itself was slow to reply.
            if (measuredNs <= backlogNs + timeline.resolutionNs
                    || bulkTraffic.isActive(timeline.getDataEndNs(message) - measuredNs, ackNs))
                return (double) measuredNs;
            // A path delay of 0 may hide the serialization of the message.
            long serializationNs = pathNs > 0 ? 0 : serializationCount * timeline.getLastPacketNs(message, host);
            hostLatencies.set(message, Math.max(0, measuredNs - Math.round(backlogNs) - serializationNs));
            return backlogNs;
        }
        busyAckCount++;
        if (measuredNs > backlogNs + toleranceNs) delayedAckCount++;
        return Math.min(backlogNs, (double) measuredNs);
    }

    boolean hasAcks() {
        return ackCount > 0;
    }

    /** Returns the time from a message's last data packet to an immediate reply of the host, on an idle path. */
    long getTransitNs(int message) {
        return pathNs == 0 ? 0 : pathNs + serializationCount * timeline.getLastPacketNs(message, host);
    }

    /** Returns how long a packet to the host that was captured at {@code timeNs} queued after the capture point. */
    long getQueueDelayNs(long timeNs) {
        int index = upstreamQueue == null ? timeIndex.findLatest(timeNs - 1) : -1;
        if (index < 0) return 0;
        double backlogNs = backlogsNs[index] + (inflows[index] - 1.0) * (timeNs - breakpointsNs[index]);
        if (index + 1 < breakpointsNs.length)
            backlogNs = Math.min(backlogNs, (double) backlogsNs[index + 1] + (breakpointsNs[index + 1] - timeNs));
        return Math.max(0, Math.round(backlogNs));
    }
}
