package dev.weir.replay.recovery;

import static dev.weir.replay.capture.RdmaProtocol.MIN_MTU_BYTES;

import dev.weir.replay.capture.Opcode;
import dev.weir.spi.BadInputException;
import dev.weir.spi.trace.Address;
import dev.weir.spi.trace.PacketRecord;
import dev.weir.spi.workload.Transport;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Maps packets to directions, and creates a new direction when a new connection reuses a QP number. */
final class QpDirectionTable {
    /** The maximum number of directions in one file. */
    private static final int MAX_DIRECTIONS = 1_000_000;

    /** The minimum heap size of a direction, to reject an oversized file before the heap is exhausted. */
    private static final int MIN_DIRECTION_BYTES = 850;

    /** Shorter than a connection setup, and longer than a sniffer's capture gaps. */
    private static final long MIN_RECONNECT_NS = 100_000_000;

    private static final int MAX_REPLY_CANDIDATES = 4096;

    /** One sender as seen in one segment, so that a packet seen at two points does not double its rate. */
    record SenderKey(Address address, long segment) {}

    private record PendingHandshake(PacketRecord.Handshake request, long segment) {}

    private record HandshakeKey(Address source, Address destination, int requestId) {}

    final List<QpDirection> directions = new ArrayList<>();

    private final Long2ObjectOpenHashMap<QpDirection> directionsByHash = new Long2ObjectOpenHashMap<>();
    private final Map<Address, Map<Address, HostPairState>> hostPairs = new HashMap<>();
    final Map<SenderKey, SenderRateMeter> rateMetersBySender = new HashMap<>();
    private final long maxHeapBytes = Runtime.getRuntime().maxMemory();
    private final Map<HandshakeKey, PendingHandshake> pendingHandshakes = new HashMap<>();

    /** Packets come in bursts, so this saves most hash lookups. */
    private @Nullable QpDirection previousDirection;

    /** Returns the latest direction with the addresses and QP of {@code packet}. */
    QpDirection findOrCreate(Opcode opcode, PacketRecord packet) {
        int dcSourceQp = opcode.isDynamicallyConnected() ? packet.sourceQp : PacketRecord.UNKNOWN;
        long segment = Segment.fromPacket(packet);
        QpDirection direction = previousDirection;
        if (direction == null
                || !hasKey(direction, packet.source, packet.destination, packet.destinationQp, dcSourceQp, segment))
            previousDirection = direction =
                    findOrCreate(packet.source, packet.destination, packet.destinationQp, dcSourceQp, segment);
        return direction;
    }

    private static boolean hasKey(
            QpDirection direction, Address source, Address destination, int qp, int dcSourceQp, long segment) {
        return direction.destinationQp == qp
                && direction.dcSourceQp == dcSourceQp
                && direction.segment == segment
                && direction.source.equals(source)
                && direction.destination.equals(destination);
    }

    private QpDirection findOrCreate(Address source, Address destination, int qp, int dcSourceQp, long segment) {
        // The multipliers are arbitrary large odd constants.
        long hash = source.high() * 0x9e3779b97f4a7c15L
                + source.low() * 0xbf58476d1ce4e5b9L
                + destination.high() * 0x94d049bb133111ebL
                + destination.low() * 0xd6e8feb86659fd93L
                + segment * 0xff51afd7ed558ccdL
                + ((long) dcSourceQp << Psn.BITS)
                + qp;
        for (QpDirection candidate = directionsByHash.get(hash);
                candidate != null;
                candidate = candidate.nextInBucket) {
            if (hasKey(candidate, source, destination, qp, dcSourceQp, segment)) return candidate;
        }
        return createDirection(getHostPair(source, destination), qp, dcSourceQp, segment, hash);
    }

    private HostPairState getHostPair(Address source, Address destination) {
        HostPairState hostPair = getHostPairsFrom(source).get(destination);
        if (hostPair != null) return hostPair;
        hostPair = new HostPairState(source, destination);
        getHostPairsFrom(source).put(destination, hostPair);
        getHostPairsFrom(destination).put(source, hostPair.reverse);
        return hostPair;
    }

    private Map<Address, HostPairState> getHostPairsFrom(Address host) {
        return hostPairs.computeIfAbsent(host, _ -> new HashMap<>(4));
    }

    private QpDirection createDirection(HostPairState hostPair, int qp, int dcSourceQp, long segment, long hash) {
        if (directions.size() == MAX_DIRECTIONS)
            throw new BadInputException("The capture has more than " + MAX_DIRECTIONS + " QPs, the limit.");
        if (directions.size() == maxHeapBytes / MIN_DIRECTION_BYTES) {
            throw new BadInputException(
                    "The capture has more than " + directions.size() + " QPs, the limit in a heap of "
                            + maxHeapBytes / 1_000_000 + " MB. Allow more, as in JAVA_OPTS=-Xmx4g.");
        }
        SenderRateMeter rateMeter =
                rateMetersBySender.computeIfAbsent(new SenderKey(hostPair.source, segment), _ -> new SenderRateMeter());
        QpDirection direction = new QpDirection(hostPair, qp, dcSourceQp, segment, hash, rateMeter);
        direction.nextInBucket = directionsByHash.put(hash, direction);
        hostPair.directions.add(direction);
        directions.add(direction);
        previousDirection = null;
        return direction;
    }

    private QpDirection createSuccessor(QpDirection previous) {
        return createDirection(
                previous.hostPair, previous.destinationQp, previous.dcSourceQp, previous.segment, previous.hash);
    }

    /** Processes a CM request or reply. A complete exchange creates both directions and pairs them. */
    void onHandshake(Address source, Address destination, long segment, PacketRecord.Handshake handshake) {
        if (!handshake.isReply()) {
            pendingHandshakes.put(
                    new HandshakeKey(source, destination, handshake.requestId()),
                    new PendingHandshake(handshake, segment));
            return;
        }
        PendingHandshake pending =
                pendingHandshakes.remove(new HandshakeKey(destination, source, handshake.requestId()));
        if (pending == null) return;
        PacketRecord.Handshake request = pending.request();
        QpDirection toResponder = getUnusedDirection(destination, source, handshake.qp(), pending.segment());
        QpDirection toRequester = getUnusedDirection(source, destination, request.qp(), segment);
        toResponder.linkOpposite(toRequester);
        toResponder.negotiatedMtuBytes = toRequester.negotiatedMtuBytes = Math.max(0, request.mtuBytes());
    }

    private QpDirection getUnusedDirection(Address source, Address destination, int qp, long segment) {
        QpDirection direction = findOrCreate(source, destination, qp, PacketRecord.UNKNOWN, segment);
        return direction.counts.totalCount == 0 && direction.opposite == null ? direction : createSuccessor(direction);
    }

    /** Returns {@code latest}, or a new direction if the packet cannot belong to the same connection. */
    QpDirection resolveConnection(QpDirection latest, Opcode opcode, PacketRecord packet) {
        if (packet.psn == PacketRecord.UNKNOWN || opcode.role() == Opcode.Role.NOTIFICATION) return latest;
        boolean isRequest = opcode.role() == Opcode.Role.REQUEST;
        if (!(isRequest ? isRequestRestart(latest, opcode, packet) : isReplyRestart(latest, opcode, packet)))
            return latest;
        if (isRequest) latest.hostPair.lastRestartNs = packet.timeNs;
        return createSuccessor(latest);
    }

    private static boolean isRequestRestart(QpDirection direction, Opcode opcode, PacketRecord packet) {
        PsnRangeList ranges = direction.requests.ranges;
        long psnJump = Psn.unwrap(packet.psn, ranges.getEndPsn()) - ranges.getEndPsn();
        if (psnJump == 0 || ranges.isEmpty() || direction.hasSharedPsnSpace()) return false;
        long idleNs = packet.timeNs - direction.lastNs;
        long readPsnCount = Math.max(0, direction.lastReadBytes) / MIN_MTU_BYTES;
        if (psnJump > 0) return isImplausibleJump(psnJump - readPsnCount, idleNs, opcode);
        long psn = ranges.getEndPsn() + psnJump;
        if (psn < ranges.getFirstPsn(0) - Psn.LONG_JUMP) return true;
        if (!opcode.first() || idleNs < MIN_RECONNECT_NS) return false;
        // The PSN has returned to its initial value, as with stacks that always start at 0. A retransmission timeout
        // looks the same, but leaves requests unacknowledged.
        return direction.transport == Transport.UC
                || ((psn <= ranges.getFirstPsn(0) || psnJump < -Psn.LONG_JUMP)
                        && hasReply(direction.hostPair.reverse, ranges.getEndPsn() - 1, readPsnCount));
    }

    /** No link sends a packet per nanosecond, so {@code psnJump > idleNs} cannot be a capture gap. */
    private static boolean isImplausibleJump(long psnJump, long idleNs, Opcode opcode) {
        return psnJump > Psn.LONG_JUMP && (psnJump > idleNs || (opcode.first() && idleNs >= MIN_RECONNECT_NS));
    }

    private static boolean hasReply(HostPairState reverseHostPair, long lastPsn, long readPsnCount) {
        List<QpDirection> candidates = reverseHostPair.directions;
        for (int i = Math.max(0, candidates.size() - MAX_REPLY_CANDIDATES); i < candidates.size(); i++) {
            QpDirection replies = candidates.get(i);
            long psnExcess = Psn.unwrap(replies.highestReplyPsn, lastPsn) - lastPsn;
            if (replies.hasReplies && psnExcess >= 0 && psnExcess <= readPsnCount) return true;
        }
        return false;
    }

    private static boolean isReplyRestart(QpDirection direction, Opcode opcode, PacketRecord packet) {
        long psnJump = Psn.unwrap(packet.psn, direction.highestReplyPsn) - direction.highestReplyPsn;
        if (psnJump == 1 || !direction.hasReplies) return false;
        HostPairState requestHostPair = direction.hostPair.reverse;
        long idleNs = packet.timeNs - direction.lastNs;
        // ACKs are cumulative, so a forward jump counts only if the request PSNs also jumped.
        if (requestHostPair.lastRestartNs > direction.lastNs)
            return Math.abs(psnJump) > Psn.LONG_JUMP || (psnJump <= 0 && idleNs >= MIN_RECONNECT_NS);
        return psnJump < -Psn.LONG_JUMP || (!requestHostPair.hasRequests && isImplausibleJump(psnJump, idleNs, opcode));
    }
}
