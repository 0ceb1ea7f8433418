package dev.weir.emulator.fastforward;

import dev.weir.emulator.link.Port;
import dev.weir.emulator.link.PortCounters;
import dev.weir.emulator.measure.SkippedPortTotals;
import dev.weir.emulator.switching.SwitchPort;
import java.util.EnumSet;

/** A cumulative counter of a port. */
enum PortCounter {
    SENT_BYTES,
    PAYLOAD_BYTES,
    PACKETS,
    QUEUE_BYTE_PS,
    BLOCKED_PS,
    MARKS,
    DROPS,
    SENT_PAUSES,
    RECEIVED_PAUSES,
    ROOT_PS,
    VICTIM_PS;

    static Amounts<PortCounter> readAll(Port port, long nowPs) {
        return Amounts.of(PortCounter.class, counter -> counter.readValue(port, nowPs));
    }

    private double readValue(Port port, long nowPs) {
        if (this == QUEUE_BYTE_PS) return port instanceof SwitchPort switchPort ? switchPort.getQueueBytePs(nowPs) : 0;
        PortCounters counters = port.getCounters();
        return (double)
                switch (this) {
                    case SENT_BYTES -> port.sentBytes;
                    case PAYLOAD_BYTES -> port.sentPayloadBytes;
                    case PACKETS -> port.sentPacketCount;
                    case BLOCKED_PS -> port.getBlockedPs(nowPs);
                    case MARKS -> counters.markCount;
                    case DROPS -> counters.dropCount;
                    case SENT_PAUSES -> counters.sentPauseCount;
                    case RECEIVED_PAUSES -> counters.receivedPauseCount;
                    case ROOT_PS -> counters.rootPs;
                    default -> counters.victimPs;
                };
    }

    /** Multiplies the bytes and packets of {@code amounts} by {@code factor}. */
    static void scaleVolume(Amounts<PortCounter> amounts, double factor) {
        EnumSet.range(SENT_BYTES, PACKETS)
                .forEach(counter -> amounts.setValue(counter, Math.rint(amounts.getValue(counter) * factor)));
    }

    /** Adds {@code amounts} to the counters of {@code port}, and returns those that only its result can take. */
    static SkippedPortTotals addAll(Port port, Amounts<PortCounter> amounts) {
        PortCounters counters = port.getCounters();
        counters.markCount += amounts.getRounded(MARKS);
        counters.dropCount += amounts.getRounded(DROPS);
        counters.sentPauseCount += amounts.getRounded(SENT_PAUSES);
        counters.receivedPauseCount += amounts.getRounded(RECEIVED_PAUSES);
        counters.rootPs += amounts.getRounded(ROOT_PS);
        counters.victimPs += amounts.getRounded(VICTIM_PS);
        return new SkippedPortTotals(
                amounts.getRounded(SENT_BYTES),
                amounts.getRounded(PAYLOAD_BYTES),
                amounts.getRounded(PACKETS),
                amounts.getValue(QUEUE_BYTE_PS),
                amounts.getRounded(BLOCKED_PS));
    }
}
