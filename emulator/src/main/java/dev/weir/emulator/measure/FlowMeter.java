package dev.weir.emulator.measure;

import dev.weir.emulator.nic.FlowProbe;
import dev.weir.emulator.nic.RateGauge;
import dev.weir.spi.event.FlowSample;
import dev.weir.spi.workload.QueuePair;
import dev.weir.spi.workload.Workload;

/** Reads one connection's counters at each sample. */
final class FlowMeter {
    final FlowProbe probe;
    /** Whether the flow was active at the start of the current round of samples. */
    boolean isActive;

    private long sampledPs;
    private long sampledBytes;
    private long sampledMarkCount;
    private long sampledVictimPs;

    /** A connection is untracked only while it is idle, so its current counter values have already been sampled. */
    FlowMeter(FlowProbe probe, long intervalStartPs) {
        sampledPs = intervalStartPs;
        this.probe = probe;
        sampledBytes = getDeliveredBytes();
        sampledMarkCount = getMarkCount();
        sampledVictimPs = probe.counters.victimPs;
    }

    long getSampledPs() {
        return sampledPs;
    }

    FlowSample takeSample(long nowPs, Workload workload) {
        QueuePair flow = workload.flows().get(probe.flow);
        RateGauge gauge = probe.getGauge();
        RateGauge.RateSample rate = gauge.takeSample(nowPs);
        FlowSample sample = new FlowSample(
                nowPs,
                nowPs - sampledPs,
                probe.flow,
                workload.hosts().get(flow.src()),
                workload.hosts().get(flow.dst()),
                flow.name(),
                getDeliveredBytes() - sampledBytes,
                rate.activePs(),
                rate.meanBps(),
                rate.maxBps(),
                getMarkCount() - sampledMarkCount,
                probe.counters.victimPs - sampledVictimPs,
                gauge.getPublishedValues());
        sampledPs = nowPs;
        sampledBytes += sample.deliveredBytes();
        sampledMarkCount += sample.marks();
        sampledVictimPs += sample.victimPs();
        return sample;
    }

    private long getDeliveredBytes() {
        return probe.counters.sumStreams().deliveredBytes;
    }

    private long getMarkCount() {
        return probe.counters.sumStreams().markCount;
    }
}
