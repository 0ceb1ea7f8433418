package dev.weir.emulator.measure;

import dev.weir.emulator.fabric.Fabric;
import dev.weir.emulator.link.Port;
import dev.weir.emulator.result.PortResult;
import dev.weir.emulator.switching.SwitchPort;
import dev.weir.spi.event.Event;
import dev.weir.spi.event.HostPortSample;
import dev.weir.spi.event.PortSample;
import dev.weir.spi.param.Unit;
import org.jspecify.annotations.Nullable;

/** Reads one port's counters at each sample, at the end of the warm-up, and at the end of the run. */
final class PortMeter {
    final Port port;
    SkippedPortTotals skipped = SkippedPortTotals.ZERO;
    private final @Nullable SwitchPort switchPort;

    private long sampledBytes;
    private long sampledMarkCount;
    private long sampledPauseCount;
    private long sampledBlockedPs;
    private double sampledQueueBytePs;

    private long warmupBytes;
    private double warmupQueueBytePs;
    private long peakQueueBytes;

    PortMeter(Port port) {
        this.port = port;
        switchPort = port instanceof SwitchPort egress ? egress : null;
    }

    /** Returns the sample for the interval since the previous call, or null for an idle port. */
    @Nullable
    Event takeSample(long nowPs, long intervalPs, String[] nodeNames) {
        if (switchPort == null) return takeHostSample(nowPs, intervalPs, nodeNames);
        long peakBytes = switchPort.getAndResetPeakQueueBytes();
        long blockedPs = port.getBlockedPs(nowPs);
        if (port.sentBytes == sampledBytes
                && peakBytes == 0
                && port.getCounters().sentPauseCount == sampledPauseCount
                && blockedPs == sampledBlockedPs) {
            return null;
        }
        double queueBytePs = switchPort.getQueueBytePs(nowPs);
        PortSample sample = new PortSample(
                nowPs,
                intervalPs,
                nodeNames[port.node.id],
                port.link.number(),
                port.sentBytes - sampledBytes,
                Math.round((queueBytePs - sampledQueueBytePs) / intervalPs),
                peakBytes,
                switchPort.getCounters().markCount - sampledMarkCount,
                port.getCounters().sentPauseCount - sampledPauseCount,
                blockedPs - sampledBlockedPs);
        peakQueueBytes = Math.max(peakQueueBytes, peakBytes);
        sampledBytes = port.sentBytes;
        sampledMarkCount = switchPort.getCounters().markCount;
        sampledPauseCount = port.getCounters().sentPauseCount;
        sampledBlockedPs = blockedPs;
        sampledQueueBytePs = queueBytePs;
        return sample;
    }

    private @Nullable HostPortSample takeHostSample(long nowPs, long intervalPs, String[] nodeNames) {
        long sentBytes = port.sentBytes - sampledBytes;
        long blockedPs = port.getBlockedPs(nowPs) - sampledBlockedPs;
        if (sentBytes == 0 && blockedPs == 0) return null;
        sampledBytes += sentBytes;
        sampledBlockedPs += blockedPs;
        return new HostPortSample(nowPs, intervalPs, nodeNames[port.node.id], port.link.number(), sentBytes, blockedPs);
    }

    /** Called just after a sample. */
    void endWarmup() {
        warmupBytes = port.sentBytes;
        warmupQueueBytePs = sampledQueueBytePs;
        peakQueueBytes = 0;
    }

    /** Called just after the last sample. */
    PortResult createResult(long nowPs, long measuredPs, Fabric fabric, String[] nodeNames) {
        Fabric.Link link = port.link;
        double durationPs = (double) Math.max(1, measuredPs);
        return new PortResult(
                nodeNames[port.node.id],
                switchPort == null,
                link.number(),
                nodeNames[link.peer()],
                fabric.getLinks(link.peer()).get(link.peerPort()).number(),
                link.cable().rateBps(),
                port.sentBytes + skipped.sentBytes(),
                port.sentPayloadBytes + skipped.sentPayloadBytes(),
                port.sentPacketCount + skipped.sentPacketCount(),
                Math.min(
                        1,
                        (port.sentBytes + skipped.sentBytes() - warmupBytes)
                                * Unit.BYTE_PS_AT_1_BPS
                                / link.cable().rateBps()
                                / durationPs),
                Math.round((sampledQueueBytePs + skipped.queueBytePs() - warmupQueueBytePs) / durationPs),
                peakQueueBytes,
                port.getCounters().markCount,
                port.getCounters().dropCount,
                port.getCounters().sentPauseCount,
                port.getCounters().receivedPauseCount,
                port.getBlockedPs(nowPs) + skipped.blockedPs(),
                port.getCounters().rootPs,
                port.getCounters().victimPs);
    }

    long getPeakQueueBytes() {
        return peakQueueBytes;
    }

    long getMarkerThresholdBytes() {
        return switchPort == null ? 0 : switchPort.getMarkerThresholdBytes();
    }
}
