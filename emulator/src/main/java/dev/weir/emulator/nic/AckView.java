package dev.weir.emulator.nic;

import dev.weir.emulator.link.Packet;
import dev.weir.spi.control.Ack;
import dev.weir.spi.feedback.Payload;
import dev.weir.spi.feedback.PayloadFormat;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A reusable {@link Ack}, one for each flow, so that passing an ACK to the controller does not allocate. */
final class AckView implements Ack {
    private static final long[] NO_TELEMETRY = {};

    private long[] telemetry = NO_TELEMETRY;
    private @Nullable Payload header;
    private int hopCount;
    private int marks;
    private long bytes;
    private long rttPs;

    void bind(Packet packet, long bytes, long rttPs) {
        this.bytes = bytes;
        this.rttPs = rttPs;
        marks = packet.marks;
        if (packet.hasFlag(Packet.CARRIES_PAYLOAD)) header = packet.getExtension().payload;
        hopCount = packet.telemetryHopCount;
        if (hopCount > 0) telemetry = packet.telemetry;
    }

    @Override
    public long bytes() {
        return bytes;
    }

    @Override
    public long rttPs() {
        return rttPs;
    }

    @Override
    public int marks() {
        return marks;
    }

    @Override
    public int hops() {
        return hopCount;
    }

    @Override
    public long hopTimePs(int hop) {
        return getTelemetryField(hop, 0);
    }

    @Override
    public long hopQueueBytes(int hop) {
        return getTelemetryField(hop, 1);
    }

    @Override
    public long hopSentBytes(int hop) {
        return getTelemetryField(hop, 2);
    }

    @Override
    public long hopRateBps(int hop) {
        return getTelemetryField(hop, 3);
    }

    @Override
    public Payload header() {
        if (header == null) header = new Payload(PayloadFormat.EMPTY);
        return header;
    }

    private long getTelemetryField(int hop, int fieldIndex) {
        return telemetry[Objects.checkIndex(hop, hopCount) * Packet.TELEMETRY_FIELD_COUNT + fieldIndex];
    }
}
