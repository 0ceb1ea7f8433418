package dev.weir.emulator.measure;

import dev.weir.emulator.fabric.Fabric;
import dev.weir.emulator.link.PortCounters;
import dev.weir.emulator.nic.FlowCounters;
import dev.weir.emulator.nic.Host;
import dev.weir.emulator.nic.WorkloadDriver;
import dev.weir.emulator.result.CongestionTotals;
import dev.weir.emulator.result.CongestionTree;
import dev.weir.emulator.result.FlowAttribution;
import dev.weir.emulator.result.FlowResult;
import dev.weir.emulator.result.MessageResults;
import dev.weir.emulator.result.ModelSummary;
import dev.weir.emulator.result.PortResult;
import dev.weir.emulator.result.RunResult;
import dev.weir.emulator.result.SignalCounts;
import dev.weir.emulator.result.Status;
import dev.weir.emulator.result.Totals;
import dev.weir.spi.param.Unit;
import dev.weir.spi.workload.Application;
import dev.weir.spi.workload.ApplicationResult;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Aggregates the counters of a run into a {@link RunResult}. */
public final class ResultAggregator {
    private final WorkloadDriver driver;
    private final Fabric fabric;
    private final Sampler sampler;
    private final ContentionMeter contentionMeter;
    private final long warmupPs;
    private final long[] warmupBytes;
    private final long[] warmupActivePs;
    private boolean warmupEnded;
    private @Nullable SignalCounts warmupCounts;

    public ResultAggregator(
            WorkloadDriver driver, Fabric fabric, Sampler sampler, ContentionMeter contentionMeter, long warmupPs) {
        this.contentionMeter = contentionMeter;
        this.driver = driver;
        this.fabric = fabric;
        this.sampler = sampler;
        this.warmupPs = warmupPs;
        warmupBytes = new long[warmupPs > 0 ? driver.workload.flows().size() : 0];
        warmupActivePs = new long[warmupBytes.length];
    }

    /** Records the counter values at the end of the warm-up as the baseline. Call only at a barrier. */
    public void endWarmup() {
        warmupEnded = true;
        sampler.flushSamples(warmupPs);
        sampler.portMeters.forEach(PortMeter::endWarmup);
        contentionMeter.endWarmup(warmupPs);
        warmupCounts = countSignals();
        for (int flow = 0; flow < warmupBytes.length; flow++) {
            FlowCounters counters = driver.getCounters(flow);
            if (counters == null) continue;
            warmupBytes[flow] = counters.sumStreams().deliveredBytes;
            warmupActivePs[flow] = counters.getActivePs(warmupPs);
        }
    }

    /** Takes the last sample of a run whose last window ended at {@code engineEndPs}. */
    public void endMeasurement(long engineEndPs) {
        sampler.flushSamples(engineEndPs);
        contentionMeter.measureInterval(engineEndPs);
    }

    /** Returns the results, after {@link #endMeasurement}.  */
    public RunResult createResult(
            Status status,
            String problem,
            long engineEndPs,
            long skippedPs,
            List<CongestionTree> trees,
            List<String> remarks,
            ModelSummary model) {
        long endPs = driver.clock.toReportedPs(engineEndPs);
        List<String> allRemarks = new ArrayList<>(remarks);
        if (warmupPs > 0 && !warmupEnded)
            allRemarks.add("The run ended before the end of warmup, so the metrics include the warm-up.");
        long fromPs = warmupEnded ? warmupPs : 0;
        MessageResults messages = new MessageResults(driver.times, fromPs);
        long firstPostPs = endPs;
        long lastFinishPs = status == Status.COMPLETE ? 0 : endPs;
        int completedCount = 0;
        for (int message = 0; message < driver.workload.size(); message++) {
            if (messages.wasPosted(message)) firstPostPs = Math.min(firstPostPs, messages.postedPs(message));
            if (messages.isCompleted(message)) completedCount++;
            lastFinishPs = Math.max(lastFinishPs, driver.times.completedPs[message]);
        }
        List<ApplicationResult> applications = driver.streamExecutions()
                .map(Application.Execution::createResult)
                .toList();
        for (ApplicationResult application : applications) {
            firstPostPs = 0; // The makespan includes the computation before the first message and after the last.
            lastFinishPs = Math.max(lastFinishPs, application.endPs());
        }
        // An unreliable message completes before it arrives, so the measured interval extends to the last arrival.
        long lastArrivalPs = driver.getHosts().stream()
                .mapToLong(host -> host.lastDeliveryPs)
                .max()
                .orElse(0);
        long measuredPs = Math.max(lastFinishPs, lastArrivalPs) - Math.max(firstPostPs, fromPs);
        List<PortResult> ports = sampler.portMeters.stream()
                .map(port -> port.createResult(engineEndPs, measuredPs, fabric, sampler.nodeNames))
                .toList();
        List<FlowResult> flows = new FlowResults(engineEndPs);
        return new RunResult(
                status,
                problem,
                endPs,
                computeTotals(
                        flows,
                        ports,
                        completedCount,
                        countLostMessages(status, messages),
                        firstPostPs,
                        lastFinishPs,
                        measuredPs),
                messages,
                flows,
                ports,
                trees,
                List.copyOf(allRemarks),
                model,
                applications,
                skippedPs);
    }

    private Totals computeTotals(
            List<FlowResult> flows,
            List<PortResult> ports,
            int completedCount,
            int lostCount,
            long firstPostPs,
            long lastFinishPs,
            long measuredPs) {
        long notifiedActivePs = 0;
        long notifiedThrottledPs = 0;
        long timeoutCount = 0;
        long throttledPs = 0;
        long measuredFlowCount = 0;
        double goodputSum = 0;
        double goodputSquareSum = 0;
        for (FlowResult flow : flows) {
            if (flow.marks() + flow.notifications() > 0) {
                notifiedActivePs += flow.activePs();
                notifiedThrottledPs += flow.throttledPs();
            }
            timeoutCount += flow.timeouts();
            throttledPs += flow.throttledPs();
            if (Double.isNaN(flow.goodputBps())) continue;
            measuredFlowCount++;
            goodputSum += flow.goodputBps();
            goodputSquareSum += flow.goodputBps() * flow.goodputBps();
        }
        long payloadBytes = sumOverHosts(host -> host.deliveredBytes);
        SignalCounts signals = countSignals();
        return new Totals(
                driver.workload.size(),
                completedCount,
                payloadBytes,
                firstPostPs,
                lastFinishPs,
                warmupEnded ? warmupPs : 0,
                Math.max(0, measuredPs),
                measuredPs <= 0
                        ? 0
                        : (payloadBytes - Arrays.stream(warmupBytes).sum()) * Unit.BYTE_PS_AT_1_BPS / measuredPs,
                goodputSquareSum == 0 ? 1 : goodputSum * goodputSum / (measuredFlowCount * goodputSquareSum),
                ports.stream().mapToLong(PortResult::peakQueueBytes).max().orElse(0),
                sumOverHosts(host -> host.dataPacketCount),
                sampler.nodes.stream()
                        .mapToLong(node -> node.dataPacketHopCount)
                        .sum(),
                signals.retransmittedPackets(),
                sumOverHosts(host -> host.requestPacketCount),
                sumOverHosts(host -> host.ackPacketCount),
                signals.notifications(),
                signals.drops(),
                signals.marks(),
                signals.pauses(),
                timeoutCount,
                throttledPs,
                lostCount,
                contentionMeter.computeWeightedFairness(),
                new CongestionTotals(
                        ports.stream().mapToLong(PortResult::blockedPs).sum(),
                        contentionMeter.getMaxSaturatedPs(),
                        Collections.max(
                                        sampler.portMeters,
                                        Comparator.comparingLong(PortMeter::getPeakQueueBytes)
                                                .thenComparingLong(PortMeter::getMarkerThresholdBytes))
                                .getMarkerThresholdBytes(),
                        notifiedActivePs,
                        notifiedThrottledPs),
                warmupCounts == null ? null : signals.subtract(warmupCounts));
    }

    /** A message that is still under way at the stop time is not lost, but one that a failure left incomplete is. */
    private int countLostMessages(Status status, MessageResults messages) {
        boolean hasFailed = status == Status.FAILED || status == Status.DEADLOCK;
        return (int) IntStream.range(0, driver.workload.size())
                .filter(message -> driver.times.isLost[message] || (hasFailed && !messages.isCompleted(message)))
                .count();
    }

    private SignalCounts countSignals() {
        return new SignalCounts(
                sumOverPorts(counters -> counters.markCount),
                sumOverHosts(host -> host.notificationCount),
                sumOverPorts(counters -> counters.sentPauseCount),
                sumOverPorts(counters -> counters.dropCount),
                IntStream.range(0, driver.workload.flows().size())
                        .mapToLong(flow -> Objects.requireNonNullElse(driver.getCounters(flow), FlowCounters.EMPTY)
                                .sumStreams()
                                .retransmittedPacketCount)
                        .sum());
    }

    private long sumOverPorts(ToLongFunction<PortCounters> counter) {
        return sampler.portMeters.stream()
                .map(meter -> meter.port.getCounters())
                .mapToLong(counter)
                .sum();
    }

    private long sumOverHosts(ToLongFunction<Host> counter) {
        return driver.getHosts().stream().mapToLong(counter).sum();
    }

    /** Creates each element on access, because there can be millions of flows. */
    private final class FlowResults extends AbstractList<FlowResult> {
        private final long endPs;

        FlowResults(long endPs) {
            this.endPs = endPs;
        }

        @Override
        public int size() {
            return driver.workload.flows().size();
        }

        @Override
        public FlowResult get(int flow) {
            FlowCounters counters = Objects.requireNonNullElse(driver.getCounters(flow), FlowCounters.EMPTY);
            FlowCounters.StreamCounters total = counters.sumStreams();
            long bytes = total.deliveredBytes;
            long measuredPs = counters.getActivePs(endPs) - (warmupEnded ? warmupActivePs[flow] : 0);
            long measuredBytes = bytes - (warmupEnded ? warmupBytes[flow] : 0);
            return new FlowResult(
                    driver.workload.flows().get(flow),
                    counters.postedCount,
                    counters.completedCount,
                    bytes,
                    counters.getActivePs(endPs),
                    measuredPs == 0 ? Double.NaN : measuredBytes * Unit.BYTE_PS_AT_1_BPS / measuredPs,
                    total.packetCount,
                    total.retransmittedPacketCount,
                    total.timeoutCount,
                    total.markCount,
                    total.notificationCount,
                    total.throttledPs,
                    total.pausedPs,
                    total.nicWaitPs,
                    total.queuedPs,
                    counters.contributorPs,
                    counters.victimPs,
                    counters.bystanderPs,
                    new FlowAttribution(counters, fabric, sampler.nodeNames));
        }
    }
}
