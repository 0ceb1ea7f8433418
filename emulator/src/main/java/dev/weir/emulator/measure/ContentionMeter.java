package dev.weir.emulator.measure;

import dev.weir.emulator.engine.BarrierTask;
import dev.weir.emulator.fabric.Fabric;
import dev.weir.emulator.link.Node;
import dev.weir.emulator.link.Port;
import dev.weir.emulator.model.LossKeys;
import dev.weir.emulator.model.NetworkConfig;
import dev.weir.emulator.nic.Connection;
import dev.weir.emulator.nic.FlowCounters;
import dev.weir.emulator.nic.FlowProbe;
import dev.weir.spi.param.Unit;
import dev.weir.spi.workload.Workload;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Measures how flows compete for links: the weighted fairness at each bottleneck, and how long a link stays saturated.
 * It has its own interval of a few RTTs, so that neither depends on {@code sample.interval}.
 */
public final class ContentionMeter implements BarrierTask {
    private static final int RTTS_PER_INTERVAL = 5;

    /** Bounds the cost with many active flows to about that of one packet each. */
    private static final long INTERVAL_PER_FLOW_PS = 100 * Unit.PS_PER_NS;

    private static final double SATURATED_UTILIZATION = 0.9;

    private final Workload workload;
    private final List<Node> nodes;
    private final long minIntervalPs;
    private final boolean hasFixedPaths;

    /** By the node and port at which the link arrives. */
    private final @Nullable LinkLoad[][] loads;

    private final List<TrackedFlow> trackedFlows = new ArrayList<>();
    private final List<TrackedFlow> activeFlows = new ArrayList<>();
    private final BitSet isTracked = new BitSet();
    private WeightedFairness fairness;
    private long measuredPs;
    private long maxSaturatedPs;

    private static final class TrackedFlow {
        final FlowProbe probe;
        final double weight;

        long activePs;
        long deliveredBytes;

        @Nullable
        LinkLoad bottleneck;

        TrackedFlow(FlowProbe probe, double weight) {
            this.probe = probe;
            this.weight = weight;
        }

        /** Sets {@code activePs} and {@code deliveredBytes} to their increase since the previous call. */
        void readCounters(long nowPs) {
            FlowCounters counters = probe.counters;
            activePs = counters.getActivePs(nowPs) - counters.measuredActivePs;
            deliveredBytes = counters.sumStreams().deliveredBytes - counters.measuredBytes;
            counters.measuredActivePs += activePs;
            counters.measuredBytes += deliveredBytes;
        }
    }

    /** The flows on one link in the current interval. The {@code group} is those whose bottleneck it is. */
    private static final class LinkLoad {
        final Port port;
        long intervalEndPs = -1;
        long sentBytes;
        long saturatedPs;
        boolean isBusy;

        @Nullable
        Port firstSource;

        boolean isOversubscribed;
        double weightedActivePs;
        int groupFlowCount;
        double groupWeightedActivePs;
        long groupBytes;

        LinkLoad(Port port) {
            this.port = port;
        }

        void startInterval(long startPs, long endPs) {
            double rateBps = (port.sentBytes - sentBytes) * Unit.BYTE_PS_AT_1_BPS / (endPs - startPs);
            isBusy = intervalEndPs == startPs && rateBps >= SATURATED_UTILIZATION * port.getRateBps();
            if (!isBusy || !isOversubscribed) saturatedPs = 0;
            intervalEndPs = endPs;
            sentBytes = port.sentBytes;
            firstSource = null;
            isOversubscribed = false;
            weightedActivePs = 0;
            groupFlowCount = 0;
            groupWeightedActivePs = 0;
            groupBytes = 0;
        }

        /** One NIC that fills a link of its own rate causes no queue, however many flows it has. */
        void addSource(Port source, long intervalPs) {
            if (firstSource == null) firstSource = source;
            if (isOversubscribed || (source.equals(firstSource) && source.getRateBps() <= port.getRateBps())) return;
            isOversubscribed = true;
            if (isBusy) saturatedPs += intervalPs;
        }

        double getFairShare() {
            return port.getRateBps() / weightedActivePs;
        }
    }

    public ContentionMeter(NetworkConfig config, Workload workload, List<Node> nodes) {
        this.workload = workload;
        this.nodes = nodes;
        minIntervalPs = RTTS_PER_INTERVAL * config.toNetwork().maxBaseRttPs();
        hasFixedPaths = !LossKeys.usesPerPacketRouting(config.settings());
        loads = new LinkLoad[nodes.size()][];
        for (Node node : nodes) loads[node.id] = new LinkLoad[node.getPorts().length];
        fairness = new WeightedFairness(workload.flows().size());
    }

    /** Starts to measure a connection that has become active. */
    public void trackConnection(Connection connection) {
        if (isTracked.get(connection.flow)) return;
        isTracked.set(connection.flow);
        trackedFlows.add(new TrackedFlow(
                connection.probe, workload.flows().get(connection.flow).traits().weight()));
    }

    @Override
    public long runTask(long nowPs, long nextEventPs) {
        int activeFlowCount = measureInterval(nowPs);
        return Math.max(nextEventPs, nowPs + Math.max(minIntervalPs, activeFlowCount * INTERVAL_PER_FLOW_PS));
    }

    /** Extends the interval that has just ended by {@code skipPs}, in which each flow delivers {@code bytesOfFlow}. */
    public void addSkippedPeriod(long skipPs, IntToLongFunction bytesOfFlow) {
        Set<LinkLoad> usedLoads = new HashSet<>();
        for (TrackedFlow flow : activeFlows) listLinks(flow).forEach(link -> usedLoads.add(getLoad(link)));
        for (LinkLoad load : usedLoads) {
            load.groupFlowCount = 0;
            load.groupWeightedActivePs = 0;
            load.groupBytes = 0;
            if (load.saturatedPs > 0) load.saturatedPs += skipPs;
            maxSaturatedPs = Math.max(maxSaturatedPs, load.saturatedPs);
        }
        for (TrackedFlow flow : activeFlows) {
            flow.activePs = skipPs;
            flow.deliveredBytes = bytesOfFlow.applyAsLong(flow.probe.flow);
            addToBottleneck(flow);
        }
        activeFlows.forEach(this::recordShare);
    }

    void endWarmup(long nowPs) {
        measureInterval(nowPs);
        fairness = new WeightedFairness(workload.flows().size());
    }

    /** Measures the interval that ends at {@code nowPs}, and returns the number of flows that were active in it. */
    int measureInterval(long nowPs) {
        if (nowPs <= measuredPs) return 0;
        // Indexed loops over a reused list, since a long run has an interval for every few hundred packets.
        activeFlows.clear();
        for (int i = 0; i < trackedFlows.size(); i++) {
            TrackedFlow flow = trackedFlows.get(i);
            flow.readCounters(nowPs);
            if (flow.activePs == 0) continue;
            activeFlows.add(flow);
            addToLinks(flow, nowPs);
        }
        for (int i = 0; i < activeFlows.size(); i++)
            if (isBacklogged(activeFlows.get(i), nowPs)) addToBottleneck(activeFlows.get(i));
        for (int i = 0; i < activeFlows.size(); i++)
            if (isBacklogged(activeFlows.get(i), nowPs)) recordShare(activeFlows.get(i));
        trackedFlows.removeIf(this::releaseIfIdle);
        measuredPs = nowPs;
        return activeFlows.size();
    }

    /** A flow that was mostly idle is limited by latency, and does not compete for a share. */
    private boolean isBacklogged(TrackedFlow flow, long nowPs) {
        return 2 * flow.activePs > nowPs - measuredPs;
    }

    private void addToLinks(TrackedFlow flow, long nowPs) {
        List<Fabric.Link> links = listLinks(flow);
        for (int i = 0; i < links.size(); i++) {
            LinkLoad load = getLoad(links.get(i));
            if (load.intervalEndPs != nowPs) load.startInterval(measuredPs, nowPs);
            load.weightedActivePs += flow.weight * flow.activePs;
            load.addSource(flow.probe.getDataPort(), nowPs - measuredPs);
            maxSaturatedPs = Math.max(maxSaturatedPs, load.saturatedPs);
        }
    }

    /** The bottleneck is the link with the lowest fair share, which does not depend on the rates that flows get. */
    private void addToBottleneck(TrackedFlow flow) {
        List<Fabric.Link> links = listLinks(flow);
        LinkLoad bottleneck = getLoad(links.getFirst());
        for (int i = 1; i < links.size(); i++) {
            LinkLoad load = getLoad(links.get(i));
            if (load.getFairShare() <= bottleneck.getFairShare()) bottleneck = load;
        }
        bottleneck.groupFlowCount++;
        bottleneck.groupWeightedActivePs += flow.weight * flow.activePs;
        bottleneck.groupBytes += flow.deliveredBytes;
        flow.bottleneck = bottleneck;
    }

    private void recordShare(TrackedFlow flow) {
        LinkLoad load = flow.bottleneck;
        if (load == null || load.groupFlowCount < 2) return;
        double fairBytes = load.groupBytes * (flow.weight * flow.activePs / load.groupWeightedActivePs);
        fairness.addInterval(flow.probe.flow, flow.activePs, flow.deliveredBytes, fairBytes);
    }

    /** The listener reports a connection's next post only once the sampler has released it. */
    private boolean releaseIfIdle(TrackedFlow flow) {
        if (flow.probe.isTracked && flow.probe.findConnection() != null) return false;
        isTracked.clear(flow.probe.flow);

        return true;
    }

    /** Under per-packet routing only the first and the last link carry all of a flow. */
    private List<Fabric.Link> listLinks(TrackedFlow flow) {
        List<Fabric.Link> links = flow.probe.getDataLinks();
        return hasFixedPaths || links.size() <= 2 ? links : List.of(links.getFirst(), links.getLast());
    }

    private LinkLoad getLoad(Fabric.Link link) {
        LinkLoad load = loads[link.peer()][link.peerPort()];
        if (load == null) {
            Fabric.Link reverse = nodes.get(link.peer()).getPorts()[link.peerPort()].link;
            load = new LinkLoad(nodes.get(reverse.peer()).getPorts()[reverse.peerPort()]);
            loads[link.peer()][link.peerPort()] = load;
        }
        return load;
    }

    double computeWeightedFairness() {
        return fairness.computeIndex();
    }

    /** Returns the longest continuous time for which an oversubscribed link was near full load. */
    long getMaxSaturatedPs() {
        return maxSaturatedPs;
    }
}
