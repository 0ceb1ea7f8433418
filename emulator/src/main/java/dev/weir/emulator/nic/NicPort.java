package dev.weir.emulator.nic;

import static java.util.Objects.requireNonNull;

import dev.weir.emulator.fabric.Fabric;
import dev.weir.emulator.link.Descriptor;
import dev.weir.emulator.link.DescriptorQueue;
import dev.weir.emulator.link.Packet;
import dev.weir.emulator.link.Port;
import dev.weir.emulator.model.LaneArbiter;
import dev.weir.emulator.model.NetworkConfig;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A NIC port. Notifications have priority over ACKs, and ACKs over data. The arbiter selects a data lane, whose senders
 * are served round-robin by packet.
 */
final class NicPort extends Port {
    private final NicLane[] lanes;
    private final int controlLaneIndex;
    private int replyLaneMask;
    private int dataLaneMask;
    private final NetworkConfig networkConfig;
    private final LaneArbiter arbiter;

    /** When {@code host.rate} allows the next injection, and when the host will have drained all received packets. */
    private long nextInjectionPs;

    private long drainedPs;

    /** One lane: its queued replies, and a linked FIFO of the senders that are ready to transmit. */
    private static final class NicLane extends DescriptorQueue {
        @Nullable
        StreamSender readyHead;

        @Nullable
        StreamSender readyTail;

        final List<StreamSender> pauseListeners = new ArrayList<>(0);
        long pausedPs;
        long pausedSincePs = NEVER;
    }

    NicPort(Host host, int index, Fabric.Link link, NetworkConfig networkConfig) {
        super(host, index, link, networkConfig);
        this.networkConfig = networkConfig;
        arbiter = networkConfig.lanes().createArbiter();
        controlLaneIndex = networkConfig.lanes().getControlLaneIndex();
        lanes = new NicLane[controlLaneIndex + 1];
        for (int i = 0; i < lanes.length; i++) lanes[i] = new NicLane();
    }

    long getBusyUntilPs() {
        return busyUntilPs;
    }

    /** Sends an ACK, NAK or notification. */
    void sendReply(long nowPs, Packet packet) {

        if (nowPs >= busyUntilPs && (replyLaneMask | pausedLanes) == 0) {
            transmitAtOnce(nowPs, packet);
            return;
        }
        enqueueReply(nowPs, packet);
    }

    /** Like {@link #sendReply}, but never transmits at once, so it is safe while the port is dequeuing a sender. */
    void enqueueReply(long nowPs, Packet packet) {
        lanes[packet.lane].addLast(nowPs, Descriptor.createHeader(packet), Descriptor.createReference(packet));
        replyLaneMask |= 1 << packet.lane;
        scheduleTransmit(nowPs, replyLaneMask | dataLaneMask);
    }

    /** Appends a sender that is ready to transmit to its lane's ready queue. */
    void enqueueSender(long nowPs, StreamSender sender) {
        appendToReadyQueue(sender);
        scheduleTransmit(nowPs, replyLaneMask | dataLaneMask);
    }

    /**
     * Like {@link #enqueueSender}, but transmits at once if the link is idle, so {@code sender} must be safe to
     * re-enter.
     */
    void enqueueAndTransmit(long nowPs, StreamSender sender) {
        appendToReadyQueue(sender);
        onTimerExpired(nowPs);
    }

    /** Returns the credits of a received packet, effective when the host has drained it. */
    void drain(long nowPs, Packet packet) {
        drainedPs = Math.max(nowPs, drainedPs + networkConfig.computeHostTransferPs(packet.payloadBytes));
        returnCredits(drainedPs, packet.lane, packet.wireBytes);
    }

    private void appendToReadyQueue(StreamSender sender) {
        NicLane lane = lanes[sender.lane];
        sender.nextReady = null;
        if (lane.readyTail == null) lane.readyHead = sender;
        else lane.readyTail.nextReady = sender;
        lane.readyTail = sender;
        dataLaneMask |= 1 << sender.lane;
    }

    @Override
    protected void onTimerExpired(long nowPs) {
        while (nowPs >= busyUntilPs) {
            int readyReplyMask = replyLaneMask & ~pausedLanes;
            int readyDataMask = nowPs < nextInjectionPs ? 0 : dataLaneMask & ~pausedLanes;
            if ((readyReplyMask | readyDataMask) == 0) break;
            if (readyReplyMask != 0) transmitReply(nowPs, 31 - Integer.numberOfLeadingZeros(readyReplyMask));
            else transmitFromLane(nowPs, arbiter.selectLane(readyDataMask));
        }
        boolean isInjectionLimited = nextInjectionPs > Math.max(nowPs, busyUntilPs);
        if (isInjectionLimited && dataLaneMask != 0) scheduleNoLaterThan(nextInjectionPs);
        scheduleTransmit(nowPs, replyLaneMask | (isInjectionLimited ? 0 : dataLaneMask));
    }

    @Override
    public int prefetchState() {
        StreamSender next = lanes[0].readyHead;
        return super.prefetchState() + (next == null ? 0 : next.prefetchState()) + lanes[0].prefetchEnds();
    }

    private void transmitReply(long nowPs, int lane) {
        NicLane replies = lanes[lane];
        long arrivalPs = replies.getFirstArrivalPs();
        long header = replies.getFirstHeader();
        long reference = replies.getFirstReference();
        replies.removeFirst();
        transmitPacket(nowPs, arrivalPs, header, reference);
        if (replies.isEmpty()) replyLaneMask &= ~(1 << lane);
    }

    private void transmitAtOnce(long nowPs, Packet packet) {
        transmitPacket(nowPs, nowPs, Descriptor.createHeader(packet), Descriptor.createReference(packet));
    }

    private void transmitFromLane(long nowPs, int laneIndex) {
        NicLane lane = lanes[laneIndex];

        StreamSender sender = requireNonNull(lane.readyHead);
        lane.readyHead = sender.nextReady;
        if (lane.readyHead == null) {
            lane.readyTail = null;
            dataLaneMask &= ~(1 << laneIndex);
        }
        Packet packet = sender.dequeuePacket(nowPs);
        if (packet != null) {
            nextInjectionPs = nowPs + networkConfig.computeHostTransferPs(packet.payloadBytes);
            arbiter.recordTransmission(packet.wireBytes);
            transmitAtOnce(nowPs, packet);
        }
        if (sender.finishTransmit(nowPs)) appendToReadyQueue(sender);
    }

    /** Returns the total time for which the lane has been paused, up to {@code nowPs}. */
    long getPausedPs(long nowPs, int laneIndex) {
        NicLane lane = lanes[laneIndex];
        return lane.pausedSincePs == NEVER ? lane.pausedPs : lane.pausedPs + nowPs - lane.pausedSincePs;
    }

    boolean isPaused(int lane) {
        return (pausedLanes >> lane & 1) != 0;
    }

    void setPauseSubscription(StreamSender sender, boolean subscribed) {
        if (subscribed) lanes[sender.lane].pauseListeners.add(sender);
        else lanes[sender.lane].pauseListeners.remove(sender);
    }

    @Override
    protected void onPauseChanged(long nowPs, int laneIndex, boolean paused) {
        NicLane lane = lanes[laneIndex];
        lane.pausedPs = getPausedPs(nowPs, laneIndex);
        lane.pausedSincePs = paused ? nowPs : NEVER;
        for (int i = 0; i < lane.pauseListeners.size(); i++)
            lane.pauseListeners.get(i).onPauseChanged(nowPs, paused);
    }

    @Override
    protected void forEachDescriptor(DescriptorQueue.Visitor visitor) {
        super.forEachDescriptor(visitor);
        for (NicLane lane : lanes) lane.forEachDescriptor(visitor);
    }
}
