package dev.weir.replay.recovery;

import dev.weir.replay.capture.Opcode;
import dev.weir.spi.trace.Address;
import dev.weir.spi.trace.PacketRecord;
import dev.weir.spi.workload.Operation;
import dev.weir.spi.workload.Transport;
import it.unimi.dsi.fastutil.HashCommon;
import org.jspecify.annotations.Nullable;

/**
 * The packets from one host to one QP of another during one connection. The BTH has only the destination QP, so this
 * holds both the sender's requests and its replies (ACKs and responses) to the opposite direction.
 */
final class QpDirection {
    /** A mirror duplicates every packet, so repeats below this fraction are retransmissions. */
    private static final double MIN_MIRRORED_FRACTION = 0.9;

    final HostPairState hostPair;

    /** Those of {@link #hostPair}, so that a table lookup has one cache miss fewer. */
    final Address source;

    final Address destination;
    final int destinationQp;

    /** The source QP for the DC transport; otherwise {@link PacketRecord#UNKNOWN}. */
    final int dcSourceQp;

    final long segment;
    final long hash;

    /** The hash after bit mixing, so that consecutive QPs map to distant slots. */
    final int mixedHash;

    final PsnSequence requests = new PsnSequence();
    final PsnSequence responses = new PsnSequence();
    final PacketCounts counts = new PacketCounts();
    final TransportErrors errors = new TransportErrors();
    final SenderRateMeter senderRateMeter;
    AckList acks = new AckList();

    Transport transport = Transport.RC;
    int priority;
    long duplicateCount;
    long firstNs = Long.MAX_VALUE;
    long lastNs = Long.MIN_VALUE;

    /** The PSN and opcode of the first packet. */
    int firstPacketId = PacketRecord.UNKNOWN;

    int firstIpId = PacketRecord.UNKNOWN;
    int udpSourcePort = PacketRecord.UNKNOWN;
    /** Whether another tenant uses the same addresses and QP. */
    boolean hasTenantPeer;

    /** Whether the packets have PSNs. If not, they are numbered in arrival order. */
    boolean hasPsns = true;

    /** The size of the last request if it was a READ, whose responses consume the following PSNs. */
    long lastReadBytes;

    /** ACKs and responses use the opposite direction's PSN space, so they are unwrapped together. */
    boolean hasReplies;

    long firstReplyPsn;
    long highestReplyPsn;
    long firstReplyNs;

    /** The next direction with the same hash. */
    @Nullable
    QpDirection nextInBucket;

    /** The opposite direction of the connection, or null until it is matched. */
    @Nullable
    QpDirection opposite;

    /** The path MTU from the CM handshake, or 0. */
    int negotiatedMtuBytes;

    /** Counts the repeats that may be duplicates or retransmissions. */
    private @Nullable PacketCounts ambiguousCounts;

    QpDirection(
            HostPairState hostPair,
            int destinationQp,
            int dcSourceQp,
            long segment,
            long hash,
            SenderRateMeter senderRateMeter) {
        this.hostPair = hostPair;
        source = hostPair.source;
        destination = hostPair.destination;
        this.destinationQp = destinationQp;
        this.dcSourceQp = dcSourceQp;
        this.segment = segment;
        this.hash = hash;
        mixedHash = (int) HashCommon.mix(hash);
        this.senderRateMeter = senderRateMeter;
    }

    /** Adds a packet that is not a duplicate. Overwrites {@code scratchRange}. */
    void addPacket(Opcode opcode, PacketRecord packet, PsnRange scratchRange) {
        if (counts.totalCount == 0) {
            firstPacketId = packet.psn << 8 | packet.opcode;
            firstIpId = packet.ipIdentification;
        }
        counts.countPacket(opcode, packet);
        firstNs = Math.min(firstNs, packet.timeNs);
        lastNs = Math.max(lastNs, packet.timeNs);
        if (opcode.role() == Opcode.Role.NOTIFICATION) return;
        if (packet.psn == PacketRecord.UNKNOWN) hasPsns = false;
        if (opcode.role() == Opcode.Role.ACK) {
            long psn = unwrapReplyPsn(packet, acks.getCount());
            if (packet.isNak()) errors.recordNak(packet);
            else acks.addAck(psn, packet.msn, packet.timeNs);
            return;
        }
        senderRateMeter.addPacket(packet, opcode.last());
        boolean isRequest = opcode.role() == Opcode.Role.REQUEST;
        scratchRange.setFromPacket(
                packet,
                isRequest ? unwrapRequestPsn(opcode, packet) : unwrapReplyPsn(packet, responses.ranges.getEndPsn()));
        if ((isRequest ? requests : responses).addPacket(scratchRange)) return;
        counts.countRepeat(opcode);
        if (isRequest) errors.recordRetransmission(packet);
    }

    private long unwrapRequestPsn(Opcode opcode, PacketRecord packet) {
        long endPsn = requests.ranges.getEndPsn();
        if (requests.ranges.isEmpty()) {
            transport = opcode.transport();
            priority = Math.max(0, packet.priority);
            udpSourcePort = packet.udpSourcePort;
            hostPair.hasRequests = true;
            endPsn = Math.max(0, packet.psn);
        }
        long psn = packet.psn == PacketRecord.UNKNOWN ? endPsn : Psn.unwrap(packet.psn, endPsn);
        if (psn >= endPsn) lastReadBytes = opcode.operation() == Operation.READ ? packet.messageBytes : 0;
        // UD never retransmits, so a lower PSN comes from another sender.
        return opcode.transport() == Transport.UD ? Math.max(psn, endPsn) : psn;
    }

    private long unwrapReplyPsn(PacketRecord packet, long fallbackPsn) {
        if (!hasReplies) {
            hasReplies = true;
            udpSourcePort = packet.udpSourcePort;
            firstReplyPsn = highestReplyPsn = Math.max(0, packet.psn);
            firstReplyNs = packet.timeNs;
        }
        if (packet.psn == PacketRecord.UNKNOWN) return fallbackPsn;
        long psn = Psn.unwrap(packet.psn, highestReplyPsn);
        highestReplyPsn = Math.max(highestReplyPsn, psn);
        return psn;
    }

    void addAmbiguousRepeat(Opcode opcode, PacketRecord packet) {
        if (ambiguousCounts == null) ambiguousCounts = new PacketCounts();
        ambiguousCounts.countPacket(opcode, packet);
        ambiguousCounts.countRepeat(opcode);
    }

    /** Returns whether most packets so far were repeated without a NAK. */
    boolean isLikelyMirrored() {
        return 2 * (duplicateCount + (ambiguousCounts == null ? 0 : ambiguousCounts.totalCount)) > counts.totalCount;
    }

    /** Merges the out-of-order packets and classifies the ambiguous repeats. Call at the end of the file. */
    void finishFile(long fileEndNs) {
        errors.finishFile(fileEndNs, lastNs);
        requests.mergeReorderLayers();
        responses.mergeReorderLayers();
        if (ambiguousCounts == null) return;
        if (ambiguousCounts.totalCount + duplicateCount >= MIN_MIRRORED_FRACTION * counts.totalCount)
            duplicateCount += ambiguousCounts.totalCount;
        else counts.combineWith(ambiguousCounts, Long::sum);
        ambiguousCounts = null;
    }

    void shiftPsns(long requestPsnDelta, long replyPsnDelta) {
        requests.ranges.shiftPsns(requestPsnDelta);
        responses.ranges.shiftPsns(replyPsnDelta);
        acks.shiftPsns(replyPsnDelta);
        firstReplyPsn += replyPsnDelta;
        highestReplyPsn += replyPsnDelta;
    }

    /** Converts all timestamps with {@code clock}. */
    void correctClock(ClockCorrection clock) {
        if (clock.isIdentity() || counts.totalCount == 0) return;
        requests.ranges = requests.ranges.withClock(clock);
        responses.ranges = responses.ranges.withClock(clock);
        acks = acks.withClock(clock);
        errors.correctClock(clock);
        firstReplyNs = clock.correctTimeNs(firstReplyNs);
        firstNs = clock.correctTimeNs(firstNs);
        lastNs = clock.correctTimeNs(lastNs);
    }

    /** Returns whether the source QP uses one PSN space for all peers, so that a PSN gap does not imply a loss. */
    boolean hasSharedPsnSpace() {
        return transport == Transport.UD || dcSourceQp != PacketRecord.UNKNOWN;
    }

    /** Returns an empty placeholder for an opposite direction that the capture does not contain. */
    QpDirection createEmptyOpposite() {
        return new QpDirection(hostPair.reverse, dcSourceQp, PacketRecord.UNKNOWN, segment, 0, senderRateMeter);
    }

    void linkOpposite(QpDirection other) {
        opposite = other;
        other.opposite = this;
    }
}
