package dev.weir.emulator.nic;

import dev.weir.emulator.link.Endpoint;
import dev.weir.emulator.link.Packet;
import dev.weir.emulator.link.PacketExtension;
import dev.weir.emulator.link.StreamTable;
import dev.weir.emulator.plugin.BoundLoadBalancer;
import dev.weir.spi.control.Loss;
import dev.weir.spi.control.Signal;
import dev.weir.spi.param.Unit;
import dev.weir.spi.workload.Milestone;
import dev.weir.spi.workload.Operation;
import dev.weir.spi.workload.Transport;
import dev.weir.spi.workload.Workload;
import org.jspecify.annotations.Nullable;

/** The sending end of a stream: segments messages into packets, processes ACKs, and recovers from loss. */
final class StreamSender extends Endpoint {
    /** A scheme that blocks a backlogged flow for this long is treated as blocking it permanently. */
    private static final long STARVATION_TIMEOUT_PS = 60 * Unit.PS_PER_SECOND;

    final int lane;
    final FlowControllerAdapter controllerAdapter;

    /** The next sender in the lane's ready queue. */
    @Nullable
    StreamSender nextReady;

    final DataStream stream;
    private final Host host;
    private final NicPort port;
    final SendQueue queue;
    final SendClock clock;
    private final FlowCounters.StreamCounters counters;
    private final int mtuBytes;
    private final Transport transport;
    private final byte dataFlags;
    private final int streamIndex;
    /** Null if the retransmission timeout is disabled. */
    private final @Nullable RetransmissionTimer timer;

    /** Null if the load balancer has no NIC side. */
    private @Nullable EntropySelectorAdapter entropySelector;

    private boolean active;
    private boolean inReadyQueue;
    private boolean failed;
    private int packetsSinceAckRequest;

    /** The payload that the NAKs of trimmed packets have acknowledged since the previous ACK. */
    private long unreportedAckedBytes;

    private int pendingResponseCount;
    /** Selective repeat reports at most one loss to the scheme until this PSN is acknowledged. */
    private long recoveryEndPsn;

    /** The time up to which waiting has been attributed to throttledPs, pausedPs or nicWaitPs. */
    private long accountedPs;

    private long lanePausedPs;

    StreamSender(DataStream stream) {
        super(stream.path.from());
        this.stream = stream;
        host = stream.path.from();
        port = stream.path.port();
        lane = stream.lane;
        counters = stream.counters;
        clock = new SendClock(counters);
        mtuBytes = stream.connection.mtuBytes;
        transport = stream.connection.queuePair.traits().transport();
        NicConfig nicConfig = stream.connection.driver.nicConfig;
        // An unreliable message does not tolerate reordering, so it stays on one path.
        dataFlags = (byte) ((stream.connection.scheme.requiresTelemetry() ? Packet.CARRIES_TELEMETRY : 0)
                | (nicConfig.perPacketRouting() && stream.reliable ? Packet.ANY_PATH : 0)
                | (nicConfig.trimming() && stream.reliable ? Packet.TRIMMABLE : 0)
                | (stream.connection.scheme.headerFormat().fieldCount() > 0 ? Packet.CARRIES_PAYLOAD : 0));
        streamIndex = StreamTable.getStreamIndex(stream.connection.flow, stream.carriesResponses);
        if ((dataFlags & Packet.ANY_PATH) != 0) host.streamTable.setDestination(streamIndex, stream.path.destination());
        timer = nicConfig.timeoutPs() == 0
                ? null
                : new RetransmissionTimer(host, nicConfig.timeoutPs(), stream.selectiveRepeat, stream.info.baseRttPs());
        queue = new SendQueue(mtuBytes, stream.selectiveRepeat);
        controllerAdapter = new FlowControllerAdapter(stream, queue, this);
        BoundLoadBalancer loadBalancer = stream.connection.driver.loadBalancer;
        if (loadBalancer != null && stream.reliable)
            entropySelector = new EntropySelectorAdapter(stream, queue, loadBalancer);
    }

    /** Queues a message that was posted, or the response to one. */
    void add(long nowPs, int message) {
        Workload workload = stream.connection.driver.workload;
        Operation operation = workload.operation(message);
        boolean isRequest = operation.hasResponse() && !stream.carriesResponses;
        long bytes = isRequest ? 0 : workload.bytes(message);
        skipIdleTime(nowPs);
        queue.add(message, operation, isRequest, bytes).enqueueReading = readClock(nowPs);
        reschedule(nowPs);
    }

    private SendClock.Reading readClock(long nowPs) {
        long waitPs = nowPs - accountedPs;
        if (waitPs <= 0) return clock.takeReading(nowPs, waitPs, 0, 0);
        if (!inReadyQueue) return clock.takeReading(nowPs, 0, waitPs, 0);
        long pausedPs = getPendingPausedPs(nowPs);
        return clock.takeReading(nowPs, waitPs - pausedPs, 0, pausedPs);
    }

    /** Returns the part of the time since {@code accountedPs} in the ready queue during which the lane was paused. */
    private long getPendingPausedPs(long nowPs) {
        return Math.min(port.getPausedPs(nowPs, lane) - lanePausedPs, nowPs - accountedPs);
    }

    /**
     * Advances accountedPs to nowPs while the send queue is empty, so idle time is excluded from throttledPs, pausedPs
     * and nicWaitPs. Call before enqueuing or rewinding.
     */
    private void skipIdleTime(long nowPs) {
        if (queue.nextTransfer == null) accountedPs = Math.max(accountedPs, nowPs);
    }

    /**
     * Called by the port. Returns the packet to transmit, or null if the flow has become blocked since it was enqueued.
     */
    @Nullable
    Packet dequeuePacket(long nowPs) {
        controllerAdapter.fireTimers(nowPs);
        if (nowPs > accountedPs) {
            long pausedPs = getPendingPausedPs(nowPs);
            counters.pausedPs += pausedPs;
            counters.nicWaitPs += nowPs - accountedPs - pausedPs;
            accountedPs = nowPs;
        }
        Transfer transfer = queue.nextTransfer;
        if (transfer == null || getEarliestSendPs() > nowPs) return null;
        Packet packet = buildPacket(nowPs, transfer);
        if (entropySelector != null && !entropySelector.applyEntropy(nowPs, packet)) entropySelector = null;
        // The receiver must not defer the ACK of a packet whose successor may be an RTT away.
        boolean isSparse = stream.uetRecovery && controllerAdapter.isSparse(nowPs);
        accountedPs = nowPs + port.getSerializationPs(packet.wireBytes);
        boolean isFirstTransmission = queue.nextPsn == queue.highestSentPsn;
        measureDelays(packet, transfer, isFirstTransmission);
        if (isFirstTransmission && packet.psn == transfer.firstPsn && !stream.carriesResponses)
            stream.connection.driver.times.startedPs[transfer.message] = nowPs;
        queue.advance(nowPs, transfer, packet.payloadBytes);
        controllerAdapter.onSent(nowPs, packet.wireBytes);
        if (packet.hasFlag(Packet.CARRIES_PAYLOAD)) controllerAdapter.writeHeader(nowPs, packet.getExtension().payload);
        if (stream.uetRecovery) setAckPolicy(packet, isSparse);
        if (transfer.isRequest) {
            host.requestPacketCount++;
            if (isFirstTransmission) pendingResponseCount++;
        } else {
            host.dataPacketCount++;
            counters.packetCount++;
            if (stream.acknowledged) requestAckIfDue(packet);
        }
        if (!isFirstTransmission && stream.selectiveRepeat) requestAck(packet);
        if (!isFirstTransmission) counters.retransmittedPacketCount++;
        else if (packet.hasFlag(Packet.LAST_OF_MESSAGE) && !stream.carriesResponses) onMessageSent(transfer);
        if (transfer.isRequest && stream.selectiveRepeat)
            queue.recordAckRequest(packet.psn); // The response is an implicit ACK.
        startTimer(nowPs);
        if (!stream.reliable && !stream.acknowledged) acknowledge(nowPs, queue.nextPsn);
        return packet;
    }

    private void measureDelays(Packet packet, Transfer transfer, boolean isFirstTransmission) {
        boolean isLast = packet.hasFlag(Packet.LAST_OF_MESSAGE);
        // Only these packets can complete a delivery on a single path.
        boolean isTimed = isLast || (!isFirstTransmission && stream.selectiveRepeat);
        packet.resetWaits(isTimed, isTimed);
        clock.recordTransmission(packet.sentPs, accountedPs, !isFirstTransmission);
        if (isLast && isFirstTransmission) stream.delayMeter.onLastPacketSent(packet, transfer, clock);
    }

    private Packet buildPacket(long nowPs, Transfer transfer) {
        Packet packet = host.allocatePacket();
        long psn = queue.nextPsn;
        boolean last = psn + 1 == transfer.endPsn;
        packet.payloadBytes = transfer.getPayloadBytes(psn, mtuBytes);
        packet.kind = transfer.isRequest ? Packet.REQUEST : Packet.DATA;
        packet.wireBytes = transfer.isRequest
                ? stream.framing.getRequestBytes(transfer.operation)
                : stream.framing.getDataBytes(
                        transfer.operation, transport, packet.payloadBytes, psn == transfer.firstPsn, last);
        packet.flags = (byte) (dataFlags | (last ? Packet.LAST_OF_MESSAGE : 0));
        packet.marks = 0;
        packet.telemetryHopCount = 0;
        packet.psn = psn;
        packet.message = transfer.message;
        packet.sentPs = nowPs;
        routeToPeer(packet, lane);
        if ((dataFlags & Packet.ANY_PATH) != 0) packet.route = streamIndex;
        return packet;
    }

    @Override
    public void routeToPeer(Packet packet, int packetLane) {
        stream.path.setRoute(packet, stream.receiver, packetLane);
    }

    /** Under UET recovery the receiver counts the ACK interval, unless the sender may fall silent. */
    private void setAckPolicy(Packet packet, boolean isSparse) {
        PacketExtension extension = packet.getExtension();
        extension.ackInterval = controllerAdapter.getAckInterval();
        extension.flushesAcks = isSparse
                || packet.hasFlag(Packet.LAST_OF_MESSAGE)
                || queue.nextTransfer == null
                || controllerAdapter.isBlockedBeyondRtt();
        if (extension.flushesAcks) requestAck(packet);
    }

    private void requestAckIfDue(Packet packet) {
        if ((!stream.uetRecovery && ++packetsSinceAckRequest >= controllerAdapter.getAckInterval())
                || packet.hasFlag(Packet.LAST_OF_MESSAGE)
                || controllerAdapter.isWindowFull()) {
            requestAck(packet);
        }
    }

    private void requestAck(Packet packet) {
        packet.flags |= Packet.ACK_REQUESTED;
        packetsSinceAckRequest = 0;
        queue.recordAckRequest(packet.psn);
    }

    /** Defers the SENT milestone, and an unreliable message's completion, until the last packet is serialized. */
    private void onMessageSent(Transfer transfer) {
        Connection connection = stream.connection;
        if (stream.reliable && !connection.driver.dependencyTracker.hasDependents(transfer.message)) return;
        host.scheduleAction(accountedPs, () -> {
            connection.driver.dependencyTracker.onMilestone(transfer.message, Milestone.SENT, host);
            if (!stream.reliable) connection.onCompleted(host.getNowPs(), transfer.message);
        });
    }

    /** Called by the port after {@link #dequeuePacket}. Returns whether the sender must be enqueued again. */
    boolean finishTransmit(long nowPs) {
        inReadyQueue = false;
        return updateSchedule(nowPs, Math.max(nowPs, port.getBusyUntilPs()));
    }

    @Override
    public int prefetchState() {
        return (int) (accountedPs
                        + controllerAdapter.getNextEventPs()
                        + queue.prefetch()
                        + counters.packetCount
                        + port.getBusyUntilPs())
                + controllerAdapter.getAckInterval()
                + stream.path.entropy();
    }

    private void reschedule(long nowPs) {
        if (updateSchedule(nowPs, nowPs)) port.enqueueSender(nowPs, this);
    }

    /**
     * Schedules the timer for the next event, and returns whether the caller must add this sender to the ready queue.
     */
    private boolean updateSchedule(long nowPs, long nextSlotPs) {
        boolean busy =
                !failed && !host.muted && (queue.nextTransfer != null || (stream.acknowledged && !queue.isEmpty()));
        if (busy != active) setActive(nowPs, busy);
        if (!busy) return false;
        long timerDuePs = Math.min(timer == null ? NEVER : timer.getDuePs(), controllerAdapter.getNextEventPs());
        boolean becomesReady = false;
        if (!inReadyQueue) {
            long sendPs = getEarliestSendPs();
            becomesReady = inReadyQueue = sendPs <= nextSlotPs;
            if (becomesReady) {
                counters.throttledPs += Math.max(0, nowPs - accountedPs);
                accountedPs = Math.max(accountedPs, nowPs);
                lanePausedPs = port.getPausedPs(nowPs, lane);
            } else if (queue.nextTransfer != null && !controllerAdapter.isWaitingForAck()) {
                timerDuePs =
                        Math.min(timerDuePs, Math.min(sendPs, Math.max(nowPs, accountedPs + STARVATION_TIMEOUT_PS)));
            }
        }
        scheduleNoLaterThan(timerDuePs);
        return becomesReady;
    }

    private void setActive(long nowPs, boolean busy) {
        active = busy;
        boolean usesPauseSignal = stream.connection.scheme.signals().contains(Signal.PAUSES);
        if (usesPauseSignal) port.setPauseSubscription(this, busy);
        controllerAdapter.setActive(nowPs, busy);
        if (!busy) cancelTimer();
        else if (usesPauseSignal && port.isPaused(lane)) controllerAdapter.onPauseChanged(nowPs, true);
    }

    /** Returns the retransmission timeout, or 0 if it is disabled. */
    long getFullTimeoutPs() {
        return timer == null ? 0 : timer.getFullTimeoutPs();
    }

    private long getEarliestSendPs() {
        return queue.nextTransfer == null || failed || host.muted ? NEVER : controllerAdapter.getEarliestSendPs();
    }

    @Override
    protected void onTimerExpired(long nowPs) {
        if (!active) return;
        controllerAdapter.fireTimers(nowPs);
        if (timer != null && nowPs >= timer.getDuePs()) onTimeout(nowPs, timer);
        boolean blocked = !inReadyQueue
                && !failed
                && !host.muted
                && queue.nextTransfer != null
                && !controllerAdapter.isWaitingForAck()
                && getEarliestSendPs() > nowPs;
        if (blocked && nowPs - accountedPs >= STARVATION_TIMEOUT_PS) {
            throw controllerAdapter.createStallException(nowPs, STARVATION_TIMEOUT_PS);
        }
        if (updateSchedule(nowPs, nowPs)) port.enqueueAndTransmit(nowPs, this);
    }

    @Override
    public void receivePacket(long nowPs, Packet packet) {
        if (packet.kind == Packet.NOTIFICATION) {
            counters.notificationCount++;
            if (packet.hasFlag(Packet.CARRIES_PAYLOAD)) {
                host.notificationCount++; // Counted on arrival, because the source can be a switch.
                controllerAdapter.onFeedback(nowPs, packet.getExtension().payload);
            } else {
                controllerAdapter.onNotification(nowPs, packet.marks);
            }
        } else if (!failed) {
            long previousAckedBytes = queue.getAcknowledgedBytes();
            controllerAdapter.fireTimers(nowPs);
            stream.delayMeter.onAck(nowPs, packet);
            acknowledge(nowPs, packet.psn);
            if (stream.uetRecovery) acknowledgeCoalesced(nowPs, packet.getExtension());
            if (packet.kind == Packet.ACK) {
                boolean newLoss = stream.selectiveRepeat && detectLosses(nowPs, packet);
                if (entropySelector != null) entropySelector.onReply(nowPs, packet);
                controllerAdapter.onAck(
                        nowPs, packet, queue.getAcknowledgedBytes() - previousAckedBytes + unreportedAckedBytes);
                unreportedAckedBytes = 0;
                if (newLoss) controllerAdapter.onLoss(nowPs, Loss.NAK);
            } else if (packet.hasFlag(Packet.TRIMMED)) {
                unreportedAckedBytes += queue.getAcknowledgedBytes() - previousAckedBytes;
                onTrimmed(nowPs, packet);
            } else if (packet.psn == queue.ackedPsn && queue.nextPsn > packet.psn) {
                rewindAfterLoss(nowPs, Loss.NAK);
            }
        }
        host.recyclePacket(packet);
        reschedule(nowPs);
    }

    private void acknowledgeCoalesced(long nowPs, PacketExtension reply) {
        boolean hasProgress = false;
        for (int i = 0; i < reply.sackCount; i++) hasProgress |= queue.acknowledgeSelectively(reply.sackPsns[i]);
        if (hasProgress) onProgress(nowPs);
    }

    private void onTrimmed(long nowPs, Packet nak) {
        skipIdleTime(nowPs);
        int payloadBytes = queue.retransmitTrimmed(nak.psn + nak.sackOffset, nak.sentPs);
        if (payloadBytes < 0) return;
        onProgress(nowPs); // The NAK shows that the path works, so the retry count starts again.
        if (entropySelector != null) entropySelector.onReply(nowPs, nak);
        controllerAdapter.onTrimmed(nowPs, payloadBytes, nak.hasFlag(Packet.TRIMMED_AT_LAST_HOP));
    }

    /** Selective repeat: processes the selective part of {@code ack}, and returns whether a recovery episode starts. */
    private boolean detectLosses(long nowPs, Packet ack) {
        if (ack.sackOffset > 0 && queue.acknowledgeSelectively(ack.psn + ack.sackOffset)) onProgress(nowPs);
        boolean canReorder = stream.connection.driver.nicConfig.perPacketRouting();
        long peakRttPs = timer == null ? NEVER : timer.updatePeakRttPs(nowPs - ack.sentPs);
        if (stream.uetRecovery) return false;
        skipIdleTime(nowPs);
        // With per-packet routing a missing packet can be in a longer queue, so the reordering window is the peak RTT.
        if (!queue.retransmitSentBefore(ack.sentPs - (canReorder ? peakRttPs : 0)) || queue.ackedPsn < recoveryEndPsn)
            return false;
        recoveryEndPsn = queue.highestSentPsn;
        return true;
    }

    /** Called for each in-order packet of the response to the oldest request, which it acknowledges implicitly. */
    void onResponse(long nowPs, boolean last) {
        if (failed) return;
        Transfer request = queue.findOldestRequest();
        acknowledge(nowPs, request.endPsn);
        if (last) {
            pendingResponseCount--;
            retire(nowPs, request);
        }
        onProgress(nowPs);
        reschedule(nowPs);
    }

    private void acknowledge(long nowPs, long psn) {
        if (queue.acknowledge(psn)) onProgress(nowPs);
    }

    private void onProgress(long nowPs) {
        // Messages complete in order, so an acknowledged message waits for the responses to earlier requests.
        for (Transfer transfer = queue.peekAcknowledged();
                transfer != null && !transfer.isRequest;
                transfer = queue.peekAcknowledged()) {
            retire(nowPs, transfer);
        }
        if (timer != null) timer.onProgress();
        startTimer(nowPs);
    }

    private void retire(long nowPs, Transfer transfer) {
        queue.retireOldest();
        if (stream.reliable && !stream.carriesResponses) stream.connection.onCompleted(nowPs, transfer.message);
    }

    private boolean isAwaitingReply() {
        return isAwaitingAck() || pendingResponseCount > 0;
    }

    private boolean isAwaitingAck() {
        return stream.uetRecovery ? queue.getOldestSentPs() != NEVER : queue.isAwaitingAck();
    }

    private void startTimer(long nowPs) {
        if (timer == null || !isAwaitingReply()) return;
        timer.start(nowPs, stream.uetRecovery ? Math.min(nowPs, queue.getOldestSentPs()) : nowPs, isAwaitingAck());
    }

    private void onTimeout(long nowPs, RetransmissionTimer expiredTimer) {
        expiredTimer.stop();
        if (!isAwaitingReply()) return;
        int timeoutCount = expiredTimer.recordTimeout();
        counters.timeoutCount++;
        if (entropySelector != null) entropySelector.onTimeout(nowPs);
        if (!stream.reliable) {
            // No retransmission. Treating the packets as acknowledged reopens the scheme's window.
            acknowledge(nowPs, queue.nextPsn);
            controllerAdapter.onLoss(nowPs, Loss.TIMEOUT);
        } else if (timeoutCount > stream.connection.driver.nicConfig.maxRetries()) {
            failed = true;
            String errorMessage = describeRetryFailure(nowPs, timeoutCount, expiredTimer.getFullTimeoutPs());
            // A responder stops silently; the requester's own timeout decides whether the READ fails.
            if (!stream.carriesResponses)
                host.deferToBarrier(() -> stream.connection.driver.listener.onQueuePairFailed(errorMessage));
        } else if (stream.uetRecovery) {
            skipIdleTime(nowPs);
            while (queue.getOldestSentPs() <= nowPs - expiredTimer.getCurrentTimeoutPs()) {
                queue.retransmitOldest();
                controllerAdapter.onLoss(nowPs, Loss.TIMEOUT);
            }
            startTimer(nowPs);
        } else if (stream.selectiveRepeat) {
            skipIdleTime(nowPs);
            queue.scheduleProbe();
            startTimer(nowPs);
            controllerAdapter.onLoss(nowPs, Loss.TIMEOUT);
        } else {
            DataStream response = stream.connection.response;
            if (pendingResponseCount > 0 && response != null) response.receiver.requestRetransmission(nowPs);
            rewindAfterLoss(nowPs, Loss.TIMEOUT);
        }
    }

    private String describeRetryFailure(long nowPs, int timeoutCount, long timeoutPs) {
        Connection connection = stream.connection;
        String diagnosis = connection.isDisconnected()
                ? "no route remains after a link failure."
                : "reduce the loss rate, or increase nic.retries or nic.timeout.";
        return "The QP of " + connection.describe() + " exceeded nic.retries="
                + connection.driver.nicConfig.maxRetries() + " at " + Unit.TIME.format(nowPs) + " (nic.timeout="
                + Unit.TIME.format(timeoutPs) + ", " + timeoutCount + " consecutive timeouts): " + diagnosis;
    }

    /** Go-back-N. A NAK does not reset the timer, so a QP that receives only NAKs eventually fails. */
    private void rewindAfterLoss(long nowPs, Loss cause) {
        skipIdleTime(nowPs);
        queue.rewindToFirstUnacked();
        startTimer(nowPs);
        controllerAdapter.onLoss(nowPs, cause);
    }

    void onPauseChanged(long nowPs, boolean paused) {
        controllerAdapter.onPauseChanged(nowPs, paused);
        scheduleNoLaterThan(nowPs);
    }
}
