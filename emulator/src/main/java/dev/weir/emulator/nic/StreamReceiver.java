package dev.weir.emulator.nic;

import static java.util.Objects.requireNonNull;

import dev.weir.emulator.link.Endpoint;
import dev.weir.emulator.link.Packet;
import dev.weir.emulator.plugin.PluginTimer;
import dev.weir.spi.control.ControlRules;
import dev.weir.spi.control.FlowInfo;
import dev.weir.spi.control.IncomingFlow;
import dev.weir.spi.control.Receiver;
import dev.weir.spi.feedback.Payload;
import dev.weir.spi.marking.Marks;
import dev.weir.spi.param.Unit;
import org.jspecify.annotations.Nullable;

/** The receiving end of a stream: delivers packets in order, sends ACKs and NAKs, and calls the scheme's receiver. */
final class StreamReceiver extends Endpoint implements IncomingFlow {
    private static final long TIMER_IDLE_TIMEOUT_PS = Unit.PS_PER_SECOND;
    private static final long DEFAULT_NAK_INTERVAL_PS = 500 * Unit.PS_PER_US;
    private static final int RTTS_PER_NAK = 4;
    private static final byte ECHOED_FLAGS = Packet.TRIMMED | Packet.TRIMMED_AT_LAST_HOP | Packet.CARRIES_PAYLOAD;

    final DataStream stream;
    private final Host host;
    private final FlowCounters.StreamCounters counters;
    private final int ackLane;
    private final int controlLane;

    /** Null unless the stream uses UET recovery. */
    private final @Nullable AckCoalescer coalescer;

    private long expectedPsn;
    /** Go-back-N: the earliest time at which an out-of-order packet triggers a NAK. */
    private long nextNakPs;
    /** Selective repeat: allocated at the first out-of-order packet. */
    private @Nullable ReorderBuffer reorderBuffer;
    /** Data packets until {@code link.drop-every} drops one; 0 if that is disabled. */
    private int packetsUntilDrop;

    // The size of the latest last packet of a message, and its latency on the idle fabric.
    private int lastPacketWireBytes;
    private long lastPacketLatencyPs;

    private int marksSinceAck;
    /** Whether the next ACK completes a message, and so is on its critical path. */
    private boolean hasUnackedMessage;

    /** On an unreliable stream, the message being reassembled, and its payload received so far. */
    private int partialMessage = -1;

    private long partialMessageBytes;

    private boolean pluginInitialized;
    private @Nullable Receiver receiverPlugin;
    private @Nullable PluginTimer schedulerTimer;
    private long timerPs = NEVER;
    private long lastDataPs;

    StreamReceiver(DataStream stream) {
        super(stream.path.to());
        this.stream = stream;
        host = stream.path.to();
        counters = stream.counters;
        coalescer = stream.uetRecovery ? new AckCoalescer() : null;
        WorkloadDriver driver = stream.connection.driver;
        packetsUntilDrop = driver.nicConfig.dropInterval();
        controlLane = driver.networkConfig.lanes().getControlLaneIndex();
        ackLane = driver.nicConfig.highPriorityAcks() ? controlLane : stream.lane;
    }

    @Override
    public void receivePacket(long nowPs, Packet packet) {
        if (packetsUntilDrop > 0 && packet.kind == Packet.DATA && --packetsUntilDrop == 0) {
            packetsUntilDrop = stream.connection.driver.nicConfig.dropInterval();
            host.discard(packet);
            return;
        }
        if (packet.hasFlag(ECHOED_FLAGS) && consumeExtendedPacket(nowPs, packet)) return;
        int marks = packet.marks;
        marksSinceAck |= marks;
        if (Marks.congested(marks)) counters.markCount++;
        boolean isData = packet.kind == Packet.DATA;
        if (packet.psn == expectedPsn || (packet.psn > expectedPsn && !stream.reliable)) accept(nowPs, packet);
        else if (packet.psn < expectedPsn) onStalePacket(nowPs, packet);
        else if (stream.selectiveRepeat) bufferOutOfOrderPacket(nowPs, packet);
        else discardOutOfOrderPacket(nowPs, packet);
        if (isData && (receiverPlugin != null || !pluginInitialized)) notifyReceiverPlugin(nowPs, marks);
    }

    @Override
    public void onPacketDropped(Packet packet) {
        if (!stream.reliable) stream.connection.driver.times.isLost[packet.message] = true;
    }

    /** Passes a header, feedback or trim to the plugin. Returns false if {@code packet} still has a payload to deliver. */
    private boolean consumeExtendedPacket(long nowPs, Packet packet) {
        boolean isFeedback = packet.kind == Packet.NOTIFICATION;
        boolean isTrimmed = packet.hasFlag(Packet.TRIMMED);
        try {
            Receiver receiver = prepareReceiverPlugin(nowPs);
            if (receiver != null) {
                if (isFeedback) receiver.onFeedback(nowPs, packet.getExtension().payload);
                else if (packet.hasFlag(Packet.CARRIES_PAYLOAD))
                    receiver.onHeader(nowPs, packet.getExtension().payload);
                if (isTrimmed) receiver.onTrimmed(nowPs, packet.hasFlag(Packet.TRIMMED_AT_LAST_HOP));
            }
        } catch (Throwable e) {
            throw stream.createPluginException(nowPs, e);
        }
        if (isFeedback) host.recyclePacket(packet);
        else if (isTrimmed) sendAck(nowPs, packet, Packet.NAK);
        return isFeedback || isTrimmed;
    }

    private void accept(long nowPs, Packet packet) {
        expectedPsn = packet.psn + 1;
        nextNakPs = 0;
        recordQueueingDelay(nowPs, packet);
        deliver(nowPs, packet, packet.message, packet.payloadBytes, packet.hasFlag(Packet.LAST_OF_MESSAGE));
        boolean fillsGap = reorderBuffer != null && !reorderBuffer.isEmpty();
        if (fillsGap) deliverBufferedPackets(nowPs, packet);
        boolean isAckDue = coalescer != null
                ? !coalescer.tryDeferAck(packet, false)
                : fillsGap || packet.hasFlag(Packet.ACK_REQUESTED);
        if (isAckDue) sendAck(nowPs, packet, Packet.ACK);
        else host.recyclePacket(packet);
    }

    /** Handles a duplicate or, on an unreliable stream that was rerouted, a reordered packet, which is dropped. */
    private void onStalePacket(long nowPs, Packet packet) {
        if (!stream.reliable) host.discard(packet);
        else if (packet.hasFlag(Packet.ACK_REQUESTED)) sendAck(nowPs, packet, Packet.ACK);
        else host.recyclePacket(packet);
    }

    private void bufferOutOfOrderPacket(long nowPs, Packet packet) {
        if (reorderBuffer == null) reorderBuffer = new ReorderBuffer();
        if (reorderBuffer.add(packet, expectedPsn)) recordQueueingDelay(nowPs, packet);
        if (coalescer != null && coalescer.tryDeferAck(packet, true)) host.recyclePacket(packet);
        else sendAck(nowPs, packet, Packet.ACK);
    }

    private void deliverBufferedPackets(long nowPs, Packet trigger) {
        ReorderBuffer buffer = requireNonNull(reorderBuffer);
        for (long entry = buffer.remove(expectedPsn); entry != ReorderBuffer.NONE; entry = buffer.remove(++expectedPsn))
            deliver(
                    nowPs,
                    trigger,
                    ReorderBuffer.getMessage(entry),
                    ReorderBuffer.getPayloadBytes(entry),
                    ReorderBuffer.isLast(entry));
    }

    private void discardOutOfOrderPacket(long nowPs, Packet packet) {
        if (nowPs < nextNakPs) {
            host.recyclePacket(packet);
            return;
        }
        long intervalPs = getNakIntervalPs();
        nextNakPs = intervalPs == 0 ? NEVER : nowPs + intervalPs;
        sendAck(nowPs, packet, Packet.NAK);
    }

    long getNakIntervalPs() {
        long intervalPs = stream.connection.driver.nicConfig.nakIntervalPs();
        return intervalPs == NicConfig.AUTO
                ? Math.max(DEFAULT_NAK_INTERVAL_PS, RTTS_PER_NAK * stream.info.baseRttPs())
                : intervalPs;
    }

    private void recordQueueingDelay(long nowPs, Packet packet) {
        if (!packet.hasFlag(Packet.LAST_OF_MESSAGE)) return;
        if (packet.wireBytes != lastPacketWireBytes) {
            lastPacketWireBytes = packet.wireBytes;
            lastPacketLatencyPs =
                    stream.path.computeUnloadedPs(stream.connection.driver.networkConfig, packet.wireBytes);
        }
        counters.queuedPs += Math.max(0, nowPs - packet.sentPs - lastPacketLatencyPs);
    }

    /** {@code trigger} is the packet that has just arrived: the one delivered, or one that filled the gap before it. */
    private void deliver(long nowPs, Packet trigger, int message, int payloadBytes, boolean last) {
        if (last && stream.reliable) stream.delayMeter.onDelivered(nowPs, message, trigger);
        counters.deliveredBytes += payloadBytes;
        host.deliveredBytes += payloadBytes;
        if (last) {
            host.lastDeliveryPs = nowPs;
            hasUnackedMessage = true;
        }
        if (stream.carriesResponses) stream.connection.forward.sender.onResponse(nowPs, last);
        else if (stream.reliable ? last : accumulateDatagram(message, payloadBytes, last))
            stream.connection.onDelivered(nowPs, message);
    }

    private boolean accumulateDatagram(int message, int payloadBytes, boolean last) {
        partialMessageBytes = payloadBytes + (message == partialMessage ? partialMessageBytes : 0);
        partialMessage = message;
        return last && partialMessageBytes == stream.connection.driver.workload.bytes(message);
    }

    /** Requests the responses from {@code expectedPsn} onwards, as a retransmitted READ request does. */
    void requestRetransmission(long nowPs) {
        Packet packet = host.allocatePacket();
        packet.telemetryHopCount = 0;
        packet.flags = 0;
        packet.marks = 0;
        sendAck(nowPs, packet, Packet.NAK);
    }

    /** Reuses {@code packet} as the ACK or NAK, which echoes its timestamp and telemetry without a copy. */
    private void sendAck(long nowPs, Packet packet, byte kind) {
        if (coalescer != null) coalescer.attachDeferredAcks(packet);
        packet.flags =
                (byte) ((packet.flags & ECHOED_FLAGS) | (Marks.congested(packet.marks) ? Packet.ECHOES_MARK : 0));
        packet.sackOffset = (int) Math.max(0, packet.psn - expectedPsn);
        packet.psn = expectedPsn;
        host.ackPacketCount++;
        packet.resetWaits(hasUnackedMessage, false);
        hasUnackedMessage = false;
        sendReply(nowPs, packet, kind, marksSinceAck, stream.framing.ackBytes(), ackLane);
        marksSinceAck = 0;
    }

    private void sendReply(long nowPs, Packet packet, byte kind, int marks, int wireBytes, int lane) {
        packet.kind = kind;
        packet.marks = (byte) marks;
        packet.payloadBytes = 0;
        packet.wireBytes = wireBytes;
        routeToPeer(packet, lane);
        transmitReply(nowPs, packet);
    }

    private void transmitReply(long nowPs, Packet packet) {
        if (packet.kind == Packet.NOTIFICATION)
            host.portEventListener.onNotification(stream.reversePath.port(), packet);
        stream.reversePath.port().sendReply(nowPs, packet);
    }

    @Override
    public void routeToPeer(Packet packet, int lane) {
        stream.reversePath.setRoute(packet, stream.sender, lane);
    }

    /** Returns the scheme's receiver for a packet that arrived at {@code nowPs}. The first call invokes the plugin. */
    private @Nullable Receiver prepareReceiverPlugin(long nowPs) {
        lastDataPs = nowPs;
        if (!pluginInitialized) {
            NicReceivers receivers = host.getReceivers(stream.connection.scheme, stream.reversePath.port());
            schedulerTimer = receivers.getSchedulerTimer();
            receiverPlugin = receivers.createReceiver(this);
            pluginInitialized = true;
        }
        if (schedulerTimer != null) schedulerTimer.onPacket(nowPs);
        return receiverPlugin;
    }

    private void notifyReceiverPlugin(long nowPs, int marks) {
        try {
            Receiver receiver = prepareReceiverPlugin(nowPs);
            if (receiver != null) receiver.onData(nowPs, marks);
        } catch (Throwable e) {
            throw stream.createPluginException(nowPs, e);
        }
    }

    @Override
    protected void onTimerExpired(long nowPs) {
        if (nowPs < timerPs) {
            scheduleNoLaterThan(timerPs);
            return;
        }
        timerPs = NEVER;
        try {
            if (receiverPlugin != null && nowPs - lastDataPs <= TIMER_IDLE_TIMEOUT_PS) receiverPlugin.onTimer(nowPs);
        } catch (Throwable e) {
            throw stream.createPluginException(nowPs, e);
        }
        if (timerPs <= nowPs)
            throw stream.createPluginException(nowPs, "rescheduled the receiver timer without advancing time");
    }

    @Override
    public int prefetchState() {
        return (int) counters.deliveredBytes + stream.reversePath.entropy();
    }

    @Override
    public FlowInfo info() {
        return stream.info;
    }

    @Override
    public void notifySender(int marks) {
        String violation = ControlRules.findMarksViolation(marks);
        if (violation != null) throw stream.createPluginException(host.getNowPs(), violation);
        host.notificationCount++;
        Packet packet = host.allocatePacket();
        packet.flags = 0;
        sendReply(host.getNowPs(), packet, Packet.NOTIFICATION, marks, stream.framing.notificationBytes(), controlLane);
    }

    @Override
    public void sendToSender(Payload feedback) {
        Packet packet = host.allocatePacket();
        packet.initializeFeedback(this, feedback, stream.connection.driver.networkConfig);
        transmitReply(host.getNowPs(), packet);
    }

    @Override
    public void setTimer(long duePs) {
        timerPs = Math.max(duePs, host.getNowPs());
        scheduleNoLaterThan(timerPs);
    }

    long getExpectedPsn() {
        return expectedPsn;
    }

    /** Counts payload that fast-forward removed from the message being reassembled as received. */
    void addSkippedBytes(long bytes) {
        partialMessageBytes += bytes;
    }
}
