package dev.weir.emulator.nic;

import dev.weir.spi.workload.Operation;
import org.jspecify.annotations.Nullable;

/** One message, request or response in a send queue, with its PSN range and its byte offset in the stream. */
final class Transfer {
    final int message;
    final Operation operation;

    /** Whether this is only the request of a READ or an atomic. */
    final boolean isRequest;

    // Fast-forward shortens a transfer, which moves the later ones.
    long firstPsn;
    long endPsn;
    long firstByte;
    long bytes;

    /** The sender sets it after enqueuing the transfer. */
    SendClock.@Nullable Reading enqueueReading;

    @Nullable
    Transfer next;

    Transfer(
            int message,
            Operation operation,
            boolean isRequest,
            long firstPsn,
            long packetCount,
            long firstByte,
            long bytes) {
        this.message = message;
        this.operation = operation;
        this.isRequest = isRequest;
        this.firstPsn = firstPsn;
        this.endPsn = firstPsn + packetCount;
        this.firstByte = firstByte;
        this.bytes = bytes;
    }

    int getPayloadBytes(long psn, int mtuBytes) {
        return psn + 1 < endPsn ? mtuBytes : (int) (bytes - (psn - firstPsn) * mtuBytes);
    }

    /** Returns the stream byte offset of {@code psn}, which is in [firstPsn, endPsn]. */
    long getByteOffset(long psn, int mtuBytes) {
        return firstByte + Math.min(bytes, (psn - firstPsn) * mtuBytes);
    }
}
