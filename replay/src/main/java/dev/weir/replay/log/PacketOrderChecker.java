package dev.weir.replay.log;

import dev.weir.replay.capture.Opcode;
import dev.weir.spi.BadInputException;
import dev.weir.spi.trace.Address;
import dev.weir.spi.trace.PacketRecord;
import dev.weir.spi.workload.Operation;
import dev.weir.spi.workload.Transport;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Rejects a log without PSNs that shows signs of loss or retransmission. Its byte count would be wrong, because nothing
 * says which packets are repeats.
 */
final class PacketOrderChecker {
    /** Shorter than the ACK timeouts in use, and longer than an RTT. */
    private static final long MIN_TIMEOUT_NS = 1_000_000;

    /** How much earlier than its request a sniffer may timestamp a reply. */
    private static final long MAX_EARLY_REPLY_NS = 20_000;

    /** A software RoCE sender that is descheduled leaves shorter gaps within a message. */
    private static final long MIN_TIMEOUT_GAP_NS = 16_000_000;

    /** On a slow link every gap is long, so a timeout must also be this many times the QP's longest earlier gap. */
    private static final int MIN_TIMEOUT_GAP_RATIO = 4;

    /** The shortest RNR timer. */
    private static final long MIN_RNR_DELAY_NS = 10_000;

    private static final int MAX_PAD_BYTES = 3;

    private record HostPair(Address source, Address destination) {}

    private record SequenceKey(HostPair hostPair, int qp, int sourceQp, Opcode.Role role) {}

    /** The requests, or the responses, to one QP. */
    private static final class Sequence {
        @Nullable
        Opcode previousOpcode;

        long previousNs;
        long maxGapNs;

        /** The length in the current message's RETH, or {@link PacketRecord#UNKNOWN}. */
        long declaredBytes = PacketRecord.UNKNOWN;

        long messageBytes;
    }

    /** The reliable requests from one host to another, and the replies to them. */
    private static final class Exchange {
        /** Counted since the last idle period. */
        long messageCount;

        long completionCount;
        long lastRequestNs = Long.MIN_VALUE / 2;
        long lastReplyNs = Long.MIN_VALUE / 2;
        boolean hasRequests;
        boolean hasReplies;

        /** An idle period before the first reply. It counts only if the log proves to contain the replies. */
        long unansweredIdleNs;

        /** Messages less completions, over the whole log. */
        long outstandingCount;

        /** Whether any reply may be a NAK for a sequence error, which its row would not show. */
        boolean mayHaveSequenceNak;

        /** Whether the last reply may be an RNR NAK, with later messages already sent. */
        boolean mayHaveRnrNak;

        /** Whether a request may be the answer to such a NAK. Equal counts of messages and completions refute it. */
        boolean mayHaveRetransmitted;

        long getIdleNs(long nowNs) {
            return nowNs - Math.max(lastRequestNs, lastReplyNs);
        }

        /** A responder that coalesces most of its ACKs shows only whether the last request had one. */
        boolean hasUnacknowledgedMessage() {
            return messageCount > 0
                    && (lastReplyNs < lastRequestNs - MAX_EARLY_REPLY_NS
                            || (completionCount < messageCount && 2 * completionCount > messageCount));
        }
    }

    private final Map<SequenceKey, Sequence> sequences = new HashMap<>();
    private final Map<HostPair, Exchange> exchanges = new HashMap<>();

    void checkPacket(LoggedPacket row) {
        PacketRecord packet = row.record;
        Opcode opcode = row.getOpcode();
        if (packet.psn != PacketRecord.UNKNOWN
                || opcode.transport() == Transport.UD
                || opcode.role() == Opcode.Role.UNKNOWN
                || opcode.role() == Opcode.Role.NOTIFICATION) return;
        if (packet.isNak()) throw createException("This packet is a NAK");
        HostPair hostPair = new HostPair(packet.source, packet.destination);
        if (opcode.role() != Opcode.Role.ACK) {
            Sequence sequence = sequences.computeIfAbsent(
                    new SequenceKey(hostPair, packet.destinationQp, packet.sourceQp, opcode.role()),
                    _ -> new Sequence());
            checkMessageOrder(sequence, opcode);
            checkMessageLength(sequence, opcode, packet);
            checkGap(sequence, opcode, packet.timeNs);
            sequence.previousOpcode = opcode;
        }
        if (opcode.role() != Opcode.Role.REQUEST)
            recordReply(getExchange(new HostPair(packet.destination, packet.source)), opcode, row);
        else if (opcode.transport() == Transport.RC) recordRequest(getExchange(hostPair), opcode, packet.timeNs);
    }

    /** Checks that no message lacks its ACK, in a log that ends at {@code logEndNs}. */
    void checkEnd(long logEndNs) {
        for (Exchange exchange : exchanges.values()) {
            if (exchange.hasReplies
                    && exchange.getIdleNs(logEndNs) >= MIN_TIMEOUT_NS
                    && exchange.hasUnacknowledgedMessage())
                throw createException("The log has fewer ACKs than messages");
            if (exchange.mayHaveRetransmitted && exchange.outstandingCount != 0) {
                throw createException("The log has no syndromes, so a NAK looks like an ACK, and it has "
                        + (exchange.outstandingCount > 0 ? "fewer" : "more") + " ACKs than messages");
            }
        }
    }

    private Exchange getExchange(HostPair requestHostPair) {
        return exchanges.computeIfAbsent(requestHostPair, _ -> new Exchange());
    }

    private static void checkMessageOrder(Sequence sequence, Opcode opcode) {
        Opcode previous = sequence.previousOpcode;
        if (previous == null) return;
        if (previous.last() && !opcode.first()) throw createException("This packet continues a message that has ended");
        if (!previous.last() && (opcode.first() || opcode.operation() != previous.operation()))
            throw createException("This packet starts a message before the previous one has ended");
    }

    private static void checkMessageLength(Sequence sequence, Opcode opcode, PacketRecord packet) {
        if (opcode.first()) {
            sequence.declaredBytes = opcode.last() ? PacketRecord.UNKNOWN : packet.messageBytes;
            sequence.messageBytes = 0;
        }
        sequence.messageBytes += packet.payloadBytes;
        if (sequence.declaredBytes >= 0 && sequence.messageBytes > sequence.declaredBytes + MAX_PAD_BYTES)
            throw createException(
                    "This packet exceeds its message's DMA length of " + sequence.declaredBytes + " bytes");
    }

    /** A sender whose window was lost times out in the middle of a message. A DMA length would show the repeats. */
    private static void checkGap(Sequence sequence, Opcode opcode, long timeNs) {
        long gapNs = timeNs - sequence.previousNs;
        sequence.previousNs = timeNs;
        if (opcode.first() || sequence.previousOpcode == null) return;
        if (opcode.transport() == Transport.RC
                && opcode.role() == Opcode.Role.REQUEST
                && sequence.declaredBytes < 0
                && sequence.maxGapNs > 0
                && gapNs >= MIN_TIMEOUT_GAP_NS
                && gapNs / MIN_TIMEOUT_GAP_RATIO >= sequence.maxGapNs)
            throw createException("This packet continues a message after " + gapNs / 1000 + " us, as after a timeout");
        sequence.maxGapNs = Math.max(sequence.maxGapNs, gapNs);
    }

    private static void recordReply(Exchange exchange, Opcode opcode, LoggedPacket row) {
        if (exchange.unansweredIdleNs > 0) throw createTimeoutException("An earlier packet", exchange.unansweredIdleNs);
        exchange.hasReplies = true;
        exchange.lastReplyNs = row.record.timeNs;
        if (opcode.last()) exchange.completionCount++;
        if (!exchange.hasRequests) return;
        if (opcode.last()) exchange.outstandingCount--;
        boolean lacksSyndrome = opcode.role() == Opcode.Role.ACK && row.record.syndrome == PacketRecord.UNKNOWN;
        exchange.mayHaveRnrNak = lacksSyndrome && exchange.outstandingCount > 0;
        exchange.mayHaveSequenceNak |= lacksSyndrome && !row.hasWiresharkInfo;
    }

    private static void recordRequest(Exchange exchange, Opcode opcode, long timeNs) {
        long idleNs = exchange.getIdleNs(timeNs);
        if (opcode.first() && idleNs >= MIN_TIMEOUT_NS) {
            if (exchange.hasUnacknowledgedMessage()) {
                if (exchange.hasReplies) throw createTimeoutException("This packet", idleNs);
                exchange.unansweredIdleNs = idleNs;
            }
            exchange.messageCount = exchange.completionCount = 0;
        }
        exchange.hasRequests = true;
        exchange.mayHaveRetransmitted |= exchange.mayHaveSequenceNak
                || (exchange.mayHaveRnrNak
                        && opcode.first()
                        && opcode.operation() == Operation.SEND
                        && idleNs >= MIN_RNR_DELAY_NS);
        exchange.lastRequestNs = timeNs;
        if (!opcode.last()) return;
        exchange.messageCount++;
        exchange.outstandingCount++;
    }

    private static BadInputException createTimeoutException(String packetDescription, long idleNs) {
        return createException(packetDescription + " follows " + idleNs / 1000
                + " us without an ACK for an earlier message, as after a timeout");
    }

    private static BadInputException createException(String observation) {
        return new BadInputException(observation
                + ", so packets may have been retransmitted or not captured. The log has no"
                + " PSNs, without which the bytes cannot be counted. " + TsharkExport.ADVICE);
    }
}
