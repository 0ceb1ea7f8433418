package dev.weir.emulator.link;

import java.util.Arrays;

/** One worker's free list of packets. A packet may be recycled into a pool other than the one that created it. */
final class PacketPool {
    /** Keeps small pools from exchanging packets after every window. */
    private static final int REBALANCE_MARGIN = 256;

    private final PacketStore store;
    private Packet[] freePackets = new Packet[64];
    private int freeCount;
    private long createdCount;
    private int nextHandle;
    /** This pool's term in the count of link control frames in flight. They have no packet. */
    long controlFrameCount;

    PacketPool(PacketStore store) {
        this.store = store;
    }

    Packet allocatePacket() {
        if (freeCount > 0) return freePackets[--freeCount];
        if (createdCount++ % PacketStore.CHUNK_SIZE == 0) nextHandle = store.reserveHandles();
        return store.createPacket(nextHandle++);
    }

    void recyclePacket(Packet packet) {
        packet.endpoint = null;
        packet.resetWaits(false, false);
        if (freeCount == freePackets.length) freePackets = Arrays.copyOf(freePackets, freeCount * 2);
        freePackets[freeCount++] = packet;
    }

    /** Returns this pool's term in the count of packets in flight, which may be negative. */
    long countOutstandingPackets() {
        return createdCount - freeCount + controlFrameCount;
    }

    /** Between windows, moves surplus packets to {@code target}: one-way traffic drains one pool and fills another. */
    void rebalancePackets(PacketPool target) {
        while (freeCount > 2 * target.freeCount + REBALANCE_MARGIN) target.recyclePacket(freePackets[--freeCount]);
    }
}
