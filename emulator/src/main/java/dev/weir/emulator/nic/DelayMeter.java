package dev.weir.emulator.nic;

import static java.util.Objects.requireNonNull;

import dev.weir.emulator.link.Packet;
import dev.weir.emulator.model.Framing;
import org.jspecify.annotations.Nullable;

/**
 * Measures the critical path of each message of one stream: the sender's waits until the last packet leaves, the waits
 * of the packet that completes the delivery, and those of its ACK. Each cause has its own measurement, so their sum is
 * a check on the message's excess, not derived from it.
 */
final class DelayMeter {
    private final DataStream stream;
    private final @Nullable MessageDelays[] delaysByMessage;

    // The sender's FIFO of messages that await an ACK.
    private @Nullable MessageDelays firstUnacked;
    private @Nullable MessageDelays lastUnacked;

    DelayMeter(DataStream stream) {
        this.stream = stream;
        delaysByMessage = stream.connection.driver.times.openDelays;
    }

    /** Called on the sender at the first transmission of the last packet of {@code transfer}, after {@code clock} has counted it. */
    void onLastPacketSent(Packet packet, Transfer transfer, SendClock clock) {
        MessageDelays delays =
                stream.carriesResponses ? requireNonNull(delaysByMessage[transfer.message]) : new MessageDelays();
        delaysByMessage[transfer.message] = delays;
        delays.addDelays(clock, 1);
        SendClock.Reading enqueueReading = requireNonNull(transfer.enqueueReading);
        delays.addDelays(enqueueReading, -1);
        // A NIC profile's message rate can delay the enqueuing beyond the latency that the ideal time contains.
        if (!stream.carriesResponses)
            delays.nicPs += stream.connection.driver.clock.toReportedPs(enqueueReading.timePs)
                    - stream.connection.driver.times.postedPs[transfer.message]
                    - stream.connection.computeHostLatencyPs(transfer.message);
        delays.lastSentPs = packet.sentPs;
        delays.lastWireBytes = packet.wireBytes;
        delays.nicPs -= stream.path.port().getSerializationPs(packet.wireBytes);
        if (transfer.endPsn - transfer.firstPsn > 1) subtractIdealTimes(delays, transfer);
        if (stream.carriesResponses || transfer.isRequest || !stream.reliable) return;
        delays.endPsn = transfer.endPsn;
        if (lastUnacked == null) firstUnacked = delays;
        else lastUnacked.nextUnacked = delays;
        lastUnacked = delays;
    }

    /** The ideal time of a multi-packet message includes sending its earlier packets, and queueing behind them. */
    private void subtractIdealTimes(MessageDelays delays, Transfer transfer) {
        Connection connection = stream.connection;
        Path.PacketTrain train = connection.createTrain(transfer.message);
        long idealSendPs = stream.path.computeSendStartPs(train, train.packetCount() - 1);
        delays.nicPs -= idealSendPs;
        if (!stream.reliable) return;
        Framing framing = connection.driver.networkConfig.framing();
        int oppositeBytes = stream.carriesResponses ? framing.getRequestBytes(transfer.operation) : framing.ackBytes();
        delays.idealWaitPs = Math.max(
                0,
                connection.driver.times.idealPs[transfer.message]
                        - connection.computeHostLatencyPs(transfer.message)
                        - idealSendPs
                        - computeLatencyPs(train.lastBytes())
                        - connection.computeLatencyPs(!stream.carriesResponses, oppositeBytes));
    }

    /** Called on the receiver of a reliable stream when {@code packet} completes the delivery of {@code message}. */
    void onDelivered(long nowPs, int message, Packet packet) {
        MessageDelays delays = delaysByMessage[message];
        if (delays == null) return;
        // An untimed packet completes a delivery only if later ones overtook it on other paths.
        delays.queuePs +=
                packet.isTimed() ? packet.queuedPs : nowPs - packet.sentPs - computeLatencyPs(packet.wireBytes);
        if (packet.sentPs != delays.lastSentPs) {
            // A packet sent after the last one is a retransmission. One sent before it spent part of its wait in
            // parallel.
            long lagPs = packet.sentPs
                    + computeLatencyPs(packet.wireBytes)
                    - delays.lastSentPs
                    - computeLatencyPs(delays.lastWireBytes);
            if (packet.sentPs > delays.lastSentPs) delays.lossPs += lagPs;
            else delays.queuePs += lagPs;
        }
        delays.criticalSentPs = packet.sentPs;
        delays.measuredUntilPs = nowPs;
        stream.counters.addHopWaits(packet);
    }

    /** Called on the sender for an ACK or NAK, before it completes any message. */
    void onAck(long nowPs, Packet ack) {
        while (firstUnacked != null && firstUnacked.endPsn <= ack.psn)
            acknowledgeFirst(nowPs, ack.queuedPs, ack.sentPs == firstUnacked.criticalSentPs);
    }

    private void acknowledgeFirst(long nowPs, long ackQueuedPs, boolean isOwnAck) {
        MessageDelays delays = requireNonNull(firstUnacked);
        delays.ackPs += ackQueuedPs;
        if (!isOwnAck) {
            // The message's own ACK was lost, so the time until the receiver sent this one is loss.
            long ackSentPs = nowPs - ackQueuedPs - stream.connection.computeLatencyPs(true, stream.framing.ackBytes());
            delays.lossPs += Math.max(0, ackSentPs - delays.measuredUntilPs);
        }
        delays.measuredUntilPs = nowPs;
        firstUnacked = delays.nextUnacked;
        if (firstUnacked == null) lastUnacked = null;
    }

    /** Called on the requester's stream when {@code message} completes, {@code excessPs} later than its ideal time. */
    @SuppressWarnings("ReferenceEquality") // Each message has one instance.
    void onCompleted(long nowPs, int message, long excessPs) {
        MessageDelays delays = requireNonNull(delaysByMessage[message]);
        delaysByMessage[message] = null;
        if (delays == firstUnacked) acknowledgeFirst(nowPs, 0, false); // A later READ's response acknowledged it.
        // Messages complete in order, so an acknowledged one can wait for an earlier READ of its QP.
        if (delays.measuredUntilPs >= 0) delays.nicPs += nowPs - delays.measuredUntilPs;
        delays.deductIdealWait(delays.idealWaitPs);
        stream.connection.counters.excess.addMessage(excessPs, delays);
    }

    private long computeLatencyPs(int wireBytes) {
        return stream.connection.computeLatencyPs(stream.carriesResponses, wireBytes);
    }
}
