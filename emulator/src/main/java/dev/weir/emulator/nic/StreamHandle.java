package dev.weir.emulator.nic;

import static java.util.Objects.requireNonNull;

import dev.weir.emulator.attribution.Delays;
import dev.weir.emulator.fabric.Fabric;
import dev.weir.spi.workload.QueuePair;
import dev.weir.spi.workload.Segmentation;
import java.util.List;

/** One direction of a connection, as fast-forward reads and shortens it. Use it only at a barrier. */
public final class StreamHandle {
    private final DataStream stream;

    StreamHandle(DataStream stream) {
        this.stream = stream;
    }

    public Connection getConnection() {
        return stream.connection;
    }

    public FlowCounters.StreamCounters getCounters() {
        return stream.counters;
    }

    public Host getSendingHost() {
        return stream.path.from();
    }

    public Host getReceivingHost() {
        return stream.path.to();
    }

    public List<Fabric.Link> getLinks() {
        return stream.path.links();
    }

    public List<Fabric.Link> getAckLinks() {
        return stream.reversePath.links();
    }

    public int getMtuBytes() {
        return stream.connection.mtuBytes;
    }

    public double getRateLimitBps() {
        return stream.sender.controllerAdapter.getGauge().getRateBps();
    }

    public QueuePair.Traits getTraits() {
        return stream.connection.queuePair.traits();
    }

    public long getBaseRttPs() {
        return stream.info.baseRttPs();
    }

    /** Returns the time that the NIC takes to transmit a full packet. */
    public long getSerializationPs() {
        return stream.path.port().getSerializationPs(stream.info.fullPacketWireBytes());
    }

    public boolean isMuted() {
        return stream.path.from().muted;
    }

    /** Returns whether the receiver still expects a packet that is queued or in flight. */
    public boolean hasUndeliveredPackets() {
        SendQueue queue = stream.sender.queue;
        return queue.getFirstUnsent() != null || stream.receiver.getExpectedPsn() < queue.highestSentPsn;
    }

    /**
     * Returns the packets that {@link #skipPackets} can remove: the unsent ones of the current message except its last.
     * There are none while an earlier message is about to arrive or complete.
     */
    public long countSkippablePackets() {
        SendQueue queue = stream.sender.queue;
        Transfer transfer = queue.getFirstUnsent();
        if (transfer == null
                || stream.receiver.getExpectedPsn() <= transfer.firstPsn
                || (stream.acknowledged && queue.ackedPsn < transfer.firstPsn)) return 0;
        return transfer.endPsn - queue.highestSentPsn - 1;
    }

    /** Returns the time per packet of the current message on the idle fabric. There must be skippable packets. */
    public double computeIdealPacketPs() {
        WorkloadDriver driver = stream.connection.driver;
        int message = requireNonNull(stream.sender.queue.getFirstUnsent()).message;
        return (double) driver.times.idealPs[message]
                / Segmentation.countPackets(driver.workload.bytes(message), getMtuBytes());
    }

    /** Returns the sender's backlogged time by cause. The delays of a message are the increase while it is queued. */
    public Delays getSendDelays() {
        return stream.sender.clock;
    }

    /** Removes full packets from the unsent part of the current message. Sequence numbers stay consecutive. */
    public void skipPackets(long packetCount) {
        stream.sender.queue.removeUnsentPackets(packetCount);
        stream.receiver.addSkippedBytes(packetCount * getMtuBytes());
    }
}
