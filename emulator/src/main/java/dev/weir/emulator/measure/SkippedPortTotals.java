package dev.weir.emulator.measure;

/** What a port would have counted in the periods that fast-forward skipped, apart from its {@code PortCounters}. */
public record SkippedPortTotals(
        long sentBytes, long sentPayloadBytes, long sentPacketCount, double queueBytePs, long blockedPs) {
    static final SkippedPortTotals ZERO = new SkippedPortTotals(0, 0, 0, 0, 0);
}
