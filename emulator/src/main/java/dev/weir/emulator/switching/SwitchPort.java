package dev.weir.emulator.switching;

import dev.weir.emulator.fabric.Fabric;
import dev.weir.emulator.link.Descriptor;
import dev.weir.emulator.link.DescriptorQueue;
import dev.weir.emulator.link.Packet;
import dev.weir.emulator.link.Port;
import dev.weir.emulator.model.NetworkConfig;
import java.util.function.Consumer;

/** A switch port, with its queue statistics. */
public abstract class SwitchPort extends Port {

    public final boolean facesHost;

    /** A bit mask of the lanes that flow control has blocked since their last departure. */
    int lanesBlockedSinceDeparture;

    /** The marker is called only when the queue holds at least this many bytes. */
    long markerThresholdBytes = Long.MAX_VALUE;

    private long queueBytes;
    private long peakQueueBytes;
    private long callbackThresholdBytes = Long.MAX_VALUE;
    private Runnable thresholdCallback = () -> {};
    private long queueChangedPs;
    private double queueBytePs;

    SwitchPort(Switch node, int index, Fabric.Link link, NetworkConfig config) {
        super(node, index, link, config);
        facesHost = config.getFabric().isHost(link.peer());
    }

    /** Runs {@code action} once, between windows, after the queue next reaches {@code thresholdBytes}. */
    public final void setQueueThresholdCallback(long thresholdBytes, Runnable action) {
        callbackThresholdBytes = thresholdBytes;
        thresholdCallback = action;
    }

    final void updateQueueBytes(long nowPs, int deltaBytes) {
        queueBytePs = getQueueBytePs(nowPs);
        queueChangedPs = nowPs;
        queueBytes += deltaBytes;
        peakQueueBytes = Math.max(peakQueueBytes, queueBytes);
        if (queueBytes >= callbackThresholdBytes) {
            callbackThresholdBytes = Long.MAX_VALUE;
            node.deferToBarrier(thresholdCallback);
        }
    }

    /** Appends telemetry if the packet carries it, and transmits the packet, or drops it if the link has failed. */
    final void sendPacket(long nowPs, long arrivalPs, long header, long reference) {
        if (Descriptor.carriesTelemetry(header))
            node.getPacket(reference).addTelemetry(nowPs, queueBytes, sentBytes, getRateBps());
        lanesBlockedSinceDeparture &= ~(1 << Descriptor.getLane(header));
        if (hasFailed()) dropPacket(node.getPacket(reference));
        else transmitPacket(nowPs, arrivalPs, header, reference);
    }

    /** Removes the payload of {@code packet}, which counts as a drop, and moves its headers to {@code lane}. */
    final void trimPacket(Packet packet, int lane) {
        recordDrop(packet);
        packet.wireBytes = Math.max(1, packet.wireBytes - packet.payloadBytes);
        packet.payloadBytes = 0;
        packet.lane = (byte) lane;
        packet.flags |= (byte) (Packet.TRIMMED | (facesHost ? Packet.TRIMMED_AT_LAST_HOP : 0));
    }

    /** Loads the next packets to transmit; see {@link dev.weir.emulator.link.Node#prefetchState}. */
    int prefetchQueuedPackets() {
        return 0;
    }

    /** Queues the packet of a {@link Descriptor} for this output, or transmits it at once. */
    abstract void enqueuePacket(long nowPs, long header, long reference);

    /** Returns the bytes queued for {@code lane} of this output. */
    abstract long getLaneBytes(int lane);

    @Override
    protected void onRateChanged() {
        ((Switch) node).onPortRateChanged(this);
    }

    /** Visits the packets in this port's queues. */
    public final void forEachQueuedPacket(Consumer<Packet> action) {
        forEachQueuedDescriptor(node.createVisitor(action));
    }

    public abstract void forEachQueuedDescriptor(DescriptorQueue.Visitor visitor);

    @Override
    protected void forEachDescriptor(DescriptorQueue.Visitor visitor) {
        super.forEachDescriptor(visitor);
        forEachQueuedDescriptor(visitor);
    }

    /** Returns the bytes queued for this port, over all lanes. */
    public final long getQueueBytes() {
        return queueBytes;
    }

    /** Returns the integral of the queue length over time up to {@code nowPs}. */
    public final double getQueueBytePs(long nowPs) {
        return queueBytePs + (double) queueBytes * (nowPs - queueChangedPs);
    }

    /** Returns the maximum queue length since the previous call. */
    public final long getAndResetPeakQueueBytes() {
        long peakBytes = peakQueueBytes;
        peakQueueBytes = queueBytes;
        return peakBytes;
    }

    /** Returns the queue length from which the marker is called; 0 if there is no marker. */
    public final long getMarkerThresholdBytes() {
        return markerThresholdBytes == Long.MAX_VALUE ? 0 : markerThresholdBytes;
    }
}
