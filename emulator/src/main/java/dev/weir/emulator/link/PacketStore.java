package dev.weir.emulator.link;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * Maps handles to the packets of one run. Each worker fills chunks of its own, and another worker sees a handle only after
 * a barrier, so lookups need no lock.
 */
final class PacketStore {
    static final int CHUNK_SIZE = 1 << 14;
    /** This many chunks of packets exceed any heap that compressed references can address. */
    private static final int MAX_CHUNK_COUNT = 1 << 15;

    private final Packet[][] chunks = new Packet[MAX_CHUNK_COUNT][];
    private final AtomicInteger chunkCount = new AtomicInteger();

    /** Reserves {@link #CHUNK_SIZE} consecutive handles, and returns the first. */
    int reserveHandles() {
        int chunk = chunkCount.getAndIncrement();
        if (chunk >= MAX_CHUNK_COUNT)
            throw new OutOfMemoryError("More than " + MAX_CHUNK_COUNT * CHUNK_SIZE + " packets are in flight.");
        chunks[chunk] = new Packet[CHUNK_SIZE];
        return chunk * CHUNK_SIZE;
    }

    Packet createPacket(int handle) {
        Packet packet = new Packet(handle);
        chunks[handle / CHUNK_SIZE][handle % CHUNK_SIZE] = packet;
        return packet;
    }

    Packet getPacket(int handle) {
        return chunks[handle >>> Integer.numberOfTrailingZeros(CHUNK_SIZE)][handle & (CHUNK_SIZE - 1)];
    }
}
