package dev.weir.emulator.fastforward;

import static java.util.Objects.requireNonNull;

import dev.weir.emulator.nic.FlowCounters;
import dev.weir.emulator.nic.Host;
import dev.weir.emulator.nic.StreamHandle;
import dev.weir.emulator.nic.WorkloadDriver;
import dev.weir.spi.workload.Segmentation;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The counters and samples of the messages of reused collectives. Bytes, packets, active time and excess are summed. The
 * other counters of a flow or port grow in the ratio of its copied payload to its simulated payload.
 */
final class CopiedTraffic {
    private final RunParts run;
    private final PortTable ports;
    private final SkippedCounters skippedCounters;
    private final SampleEmitter emitter;
    private final Map<Integer, CopiedFlow> flowsByIndex = new TreeMap<>();
    private long batchStartPs;
    private int batchMessageCount;

    /** The payload of all the copied messages. */
    private long copiedBytes;

    private static final class CopiedFlow {
        final StreamHandle stream;
        long bytes;
        double excessPs;
        int messageCount;
        long lastCompletionPs;

        // The amounts since the previous samples.
        long batchBytes;
        long batchPacketCount;
        long batchActivePs;

        CopiedFlow(StreamHandle stream) {
            this.stream = stream;
        }

        double getSimulatedBytes() {
            return (double) Math.max(1, stream.getCounters().deliveredBytes);
        }
    }

    CopiedTraffic(RunParts run, PortTable ports, SkippedCounters skippedCounters, SampleEmitter emitter) {
        this.run = run;
        this.ports = ports;
        this.skippedCounters = skippedCounters;
        this.emitter = emitter;
    }

    /** Counts a message whose times have been copied. Messages must come in order of completion. */
    void addMessage(int message) {
        WorkloadDriver driver = run.driver();
        CopiedFlow flow = flowsByIndex.computeIfAbsent(
                driver.workload.flowIndex(message),
                index -> new CopiedFlow(requireNonNull(driver.findConnection(index))
                        .getStreamHandles()
                        .getFirst()));
        long bytes = driver.workload.bytes(message);
        long postedPs = driver.times.postedPs[message];
        long completedPs = driver.times.completedPs[message];
        long activeFromPs = Math.max(flow.lastCompletionPs, postedPs);
        batchStartPs = batchMessageCount++ == 0 ? activeFromPs : Math.min(batchStartPs, activeFromPs);
        copiedBytes += bytes;
        flow.messageCount++;
        flow.bytes += bytes;
        flow.excessPs += (double) (completedPs - postedPs - driver.times.idealPs[message]);
        flow.lastCompletionPs = completedPs;
        flow.batchBytes += bytes;
        flow.batchPacketCount += Segmentation.countPackets(bytes, flow.stream.getMtuBytes());
        flow.batchActivePs += completedPs - activeFromPs;
        flow.stream.getReceivingHost().deliveredBytes += bytes;
    }

    /** Ends the batch if it has a message for each sample, which bounds the cost of samples by that of messages. */
    void onCollectiveCopied(long nowPs) {
        if (batchMessageCount >= ports.getPortCount() + flowsByIndex.size()) endBatch(nowPs);
    }

    /** Adds the totals of the copied messages to their flows. Call once, at the end of the run. */
    void finishCounting(long nowPs) {
        if (batchMessageCount > 0) endBatch(nowPs);
        for (CopiedFlow flow : flowsByIndex.values()) {
            FlowCounters counters = flow.stream.getConnection().counters;
            counters.postedCount += flow.messageCount;
            counters.completedCount += flow.messageCount;
            counters.excess.addInProportion(flow.excessPs);
            counters.forward.scaleQueueWaits(1 + flow.bytes / flow.getSimulatedBytes());
        }
    }

    private void endBatch(long nowPs) {
        extrapolatePorts(nowPs, Math.max(1, nowPs - batchStartPs));
        for (CopiedFlow flow : flowsByIndex.values()) {
            if (flow.batchPacketCount > 0) extrapolateFlow(nowPs, Math.max(1, nowPs - batchStartPs), flow);
        }
        batchMessageCount = 0;
    }

    private void extrapolateFlow(long nowPs, long intervalPs, CopiedFlow flow) {
        Amounts<StreamCounter> amounts =
                StreamCounter.readAll(flow.stream, nowPs).scaleAndRound(flow.batchBytes / flow.getSimulatedBytes());
        amounts.setValue(StreamCounter.DELIVERED_BYTES, (double) flow.batchBytes);
        amounts.setValue(StreamCounter.PACKETS, (double) flow.batchPacketCount);
        amounts.setValue(StreamCounter.ACTIVE_PS, (double) flow.batchActivePs);
        skippedCounters.addStreamAmounts(flow.stream, amounts);
        emitter.emitFlowSample(nowPs, intervalPs, flow.stream.getConnection(), amounts);
        flow.batchBytes = 0;
        flow.batchPacketCount = 0;
        flow.batchActivePs = 0;
    }

    private void extrapolatePorts(long nowPs, long intervalPs) {
        double[] dataBytes = new double[ports.getPortCount()];
        double[] ackedBytes = new double[ports.getPortCount()];
        double[] simulatedAckedBytes = new double[ports.getPortCount()];
        double batchBytes = 0;
        for (CopiedFlow flow : flowsByIndex.values()) {
            batchBytes += (double) flow.batchBytes;
            ports.addAlongPath(dataBytes, flow.stream.getLinks(), (double) flow.batchBytes);
            ports.addAlongPath(ackedBytes, flow.stream.getAckLinks(), (double) flow.batchBytes);
            ports.addAlongPath(simulatedAckedBytes, flow.stream.getAckLinks(), flow.getSimulatedBytes());
        }
        List<Host> hosts = run.driver().getHosts();
        double overallRatio = batchBytes
                / Math.max(
                        1, hosts.stream().mapToLong(host -> host.deliveredBytes).sum() - copiedBytes);
        skippedCounters.addAcks(overallRatio
                * hosts.stream().mapToLong(host -> host.ackPacketCount).sum());
        for (int index = 0; index < ports.getPortCount(); index++) {
            Amounts<PortCounter> simulated = PortCounter.readAll(ports.getPort(index), nowPs);
            double simulatedBytes = simulated.getValue(PortCounter.PAYLOAD_BYTES);
            double knownRatio = simulatedBytes > 0
                    ? dataBytes[index] / simulatedBytes
                    : ackedBytes[index] / Math.max(1, simulatedAckedBytes[index]);
            Amounts<PortCounter> amounts =
                    simulated.scaleAndRound(ports.hasKnownStreams(index) ? knownRatio : overallRatio);
            skippedCounters.addPortAmounts(index, amounts);
            emitter.emitPortSample(nowPs, intervalPs, ports.getPort(index), amounts);
        }
    }
}
