package dev.weir.replay.log;

import dev.weir.replay.capture.Opcode;
import dev.weir.spi.trace.PacketRecord;
import org.jspecify.annotations.Nullable;

/** A packet parsed from one row, before {@link PayloadSizeEstimator} has derived its payload size. */
final class LoggedPacket {
    final PacketRecord record = new PacketRecord();
    final long line;

    /** Whether the packet has a global route header, as RoCEv1 packets always do. */
    boolean hasGrh;

    /** The source of {@link #length}; null if the row has no length. */
    @Nullable
    LogField lengthField;

    int length;
    int padBytes = PacketRecord.UNKNOWN;

    /** Whether the row has only Wireshark's "Unknown OpCode", which is how Wireshark labels a CNP. */
    boolean isPresumedCnp;

    /** Whether the row of an ACK has Wireshark's Info, which names every NAK but receiver not ready (RNR). */
    boolean hasWiresharkInfo;

    LoggedPacket(long line) {
        this.line = line;
    }

    Opcode getOpcode() {
        return Opcode.of(record.opcode);
    }
}
