package dev.weir.emulator.nic;

import static java.util.Objects.requireNonNull;

import dev.weir.emulator.engine.Timer;
import dev.weir.spi.workload.Operation;
import dev.weir.spi.workload.Segmentation;
import org.jspecify.annotations.Nullable;

/** A sender's FIFO of transfers, with the sequence state of transmission, acknowledgement and retirement. */
final class SendQueue {
    private final int mtuBytes;
    /** Null under go-back-N. */
    private final @Nullable Scoreboard scoreboard;

    private @Nullable Transfer tail;
    private long endPsn;
    private long endByte;

    /** The oldest transfer that has not been retired. */
    private @Nullable Transfer head;
    /** The transfer that contains {@link #ackedPsn}; null if all packets are acknowledged. */
    private @Nullable Transfer firstUnacked;
    /** The transfer that contains {@link #highestSentPsn}; null if every packet has been sent at least once. */
    private @Nullable Transfer firstUnsent;
    /** The transfer that contains {@link #nextPsn}; null if there is nothing to send. */
    @Nullable
    Transfer nextTransfer;

    /** The first unacknowledged PSN (TCP's snd_una), and its byte offset in the stream. */
    long ackedPsn;

    private long ackedBytes;
    /** The next PSN to send (snd_nxt), and its byte offset. */
    long nextPsn;

    private long nextByte;
    /** One past the highest PSN sent (snd_max), and its byte offset. */
    long highestSentPsn;

    long highestSentByte;
    /** One past the highest PSN that requested an ACK. */
    private long ackRequestEndPsn;

    /** The PSN of the latest transmission that requested an ACK. */
    private long latestRequestPsn;

    /** Whether the next packet is a loss probe after a timeout. */
    private boolean probing;

    SendQueue(int mtuBytes, boolean selectiveRepeat) {
        this.mtuBytes = mtuBytes;
        scoreboard = selectiveRepeat ? new Scoreboard(mtuBytes) : null;
    }

    Transfer add(int message, Operation operation, boolean isRequest, long bytes) {
        long packetCount = Segmentation.countPackets(bytes, mtuBytes);
        Transfer transfer = new Transfer(message, operation, isRequest, endPsn, packetCount, endByte, bytes);
        endPsn += packetCount;
        endByte += bytes;
        if (tail != null) tail.next = transfer;
        tail = transfer;
        if (head == null) head = transfer;
        if (firstUnacked == null) firstUnacked = transfer;
        if (firstUnsent == null) firstUnsent = transfer;
        if (nextTransfer == null) nextTransfer = transfer;
        return transfer;
    }

    /** Advances past the packet at {@link #nextPsn}, which is being transmitted. */
    void advance(long nowPs, Transfer transfer, int payloadBytes) {
        nextByte += payloadBytes;
        if (++nextPsn == transfer.endPsn) nextTransfer = transfer.next;
        if (nextPsn > highestSentPsn) {
            highestSentPsn = nextPsn;
            highestSentByte = nextByte;
            if (highestSentPsn == transfer.endPsn) firstUnsent = transfer.next;
        }
        if (scoreboard != null) {
            scoreboard.onSent(nowPs, nextPsn - 1, transfer);
            probing = false;
            selectNextPacket(scoreboard);
        }
    }

    /** Records that the transmitted packet {@code psn} requested an ACK. */
    void recordAckRequest(long psn) {
        ackRequestEndPsn = Math.max(ackRequestEndPsn, psn + 1);
        latestRequestPsn = psn;
    }

    /** Returns whether an ACK will arrive unless a packet is lost. */
    boolean isAwaitingAck() {
        return ackRequestEndPsn > ackedPsn && (scoreboard == null || (!probing && scoreboard.hasInFlight()));
    }

    /** Selective repeat: returns whether the latest packet that requested an ACK is still in flight. */
    boolean isLatestRequestInFlight() {
        return !probing && requireNonNull(scoreboard).isInFlight(latestRequestPsn);
    }

    /** Selective repeat: returns the transmission time of the oldest packet in flight, or {@link Timer#NEVER}. */
    long getOldestSentPs() {
        return requireNonNull(scoreboard).hasInFlight() ? scoreboard.getOldestSentPs() : Timer.NEVER;
    }

    /** Returns the payload that awaits transmission or retransmission. */
    long getBacklogBytes() {
        return scoreboard == null ? endByte - nextByte : endByte - highestSentByte + scoreboard.getLostBytes();
    }

    /** Returns the sender's estimate of the payload in flight. */
    long getBytesInFlight() {
        return scoreboard == null
                ? nextByte - ackedBytes
                : highestSentByte - ackedBytes - scoreboard.getSackedOrLostBytes();
    }

    /** Returns the payload acknowledged cumulatively or selectively. */
    long getAcknowledgedBytes() {
        return scoreboard == null ? ackedBytes : ackedBytes + scoreboard.getSackedBytes();
    }

    /** Acknowledges all packets before {@code psn}, and returns whether {@link #ackedPsn} advanced. */
    boolean acknowledge(long psn) {
        if (psn <= ackedPsn) return false;
        while (firstUnacked != null && psn >= firstUnacked.endPsn) firstUnacked = firstUnacked.next;
        ackedPsn = psn;
        ackedBytes = firstUnacked == null ? endByte : firstUnacked.getByteOffset(psn, mtuBytes);
        if (scoreboard != null) {
            scoreboard.acknowledge(psn);
            selectNextPacket(scoreboard);
        } else if (nextPsn < ackedPsn) {
            rewindToFirstUnacked();
        }
        return true;
    }

    /** Go-back-N: makes the first unacknowledged packet the next to send. */
    void rewindToFirstUnacked() {
        nextTransfer = firstUnacked;
        nextPsn = ackedPsn;
        nextByte = ackedBytes;
        ackRequestEndPsn = 0;
    }

    /** Selective repeat: records a selective ACK of {@code psn}. Returns false for a duplicate. */
    boolean acknowledgeSelectively(long psn) {
        boolean isNew = requireNonNull(scoreboard).onSelectiveAck(psn);
        if (isNew) selectNextPacket(scoreboard);
        return isNew;
    }

    /**
     * Selective repeat: queues the in-flight packets sent before {@code timePs} for retransmission; false if there are
     * none.
     */
    boolean retransmitSentBefore(long timePs) {
        boolean anyLost = requireNonNull(scoreboard).markLostSentBefore(timePs);
        if (anyLost) selectNextPacket(scoreboard);
        return anyLost;
    }

    /** Selective repeat: queues the oldest packet in flight, which must exist, for retransmission. */
    void retransmitOldest() {
        requireNonNull(scoreboard).markOldestLost();
        selectNextPacket(scoreboard);
    }

    /**
     * Selective repeat: queues the packet {@code psn} that was sent at {@code sentPs} for retransmission. Returns its
     * payload size, or -1 if that transmission is no longer in flight.
     */
    int retransmitTrimmed(long psn, long sentPs) {
        if (!requireNonNull(scoreboard).markTransmissionLost(psn, sentPs)) return -1;
        selectNextPacket(scoreboard);
        return scoreboard.getPayloadBytes(psn);
    }

    /** Selective repeat: queues one retransmission, regardless of the window. Its ACK reveals further losses. */
    void scheduleProbe() {
        probing |= requireNonNull(scoreboard).markOldestLost();
        selectNextPacket(scoreboard);
    }

    /** Retransmissions have priority over new packets. */
    private void selectNextPacket(Scoreboard scoreboard) {
        if (scoreboard.hasLost()) {
            nextPsn = scoreboard.getNextLostPsn();
            nextTransfer = scoreboard.getTransfer(nextPsn);
            nextByte = nextTransfer.getByteOffset(nextPsn, mtuBytes);
        } else {
            probing = false;
            nextTransfer = firstUnsent;
            nextPsn = highestSentPsn;
            nextByte = highestSentByte;
        }
    }

    /** Returns the oldest transfer if all its packets are acknowledged; otherwise null. */
    @Nullable
    Transfer peekAcknowledged() {
        return head != null && head.endPsn <= ackedPsn ? head : null;
    }

    /** Returns the oldest request that has not been retired; there must be one. */
    Transfer findOldestRequest() {
        Transfer transfer = requireNonNull(head);
        while (!transfer.isRequest) transfer = requireNonNull(transfer.next);
        return transfer;
    }

    void retireOldest() {
        head = requireNonNull(head).next;
    }

    /** See {@link dev.weir.emulator.link.Node#prefetchState}. */
    long prefetch() {
        return mtuBytes + nextByte + (nextTransfer == null ? 0 : nextTransfer.endPsn);
    }

    boolean isEmpty() {
        return head == null;
    }

    @Nullable
    Transfer getFirstUnsent() {
        return firstUnsent;
    }

    /** Removes full packets from the unsent part of {@link #firstUnsent}, which must have more than {@code packetCount}. */
    void removeUnsentPackets(long packetCount) {
        long bytes = packetCount * mtuBytes;
        Transfer shortened = requireNonNull(firstUnsent);
        shortened.endPsn -= packetCount;
        shortened.bytes -= bytes;
        for (Transfer later = shortened.next; later != null; later = later.next) {
            later.firstPsn -= packetCount;
            later.endPsn -= packetCount;
            later.firstByte -= bytes;
        }
        endPsn -= packetCount;
        endByte -= bytes;
    }
}
