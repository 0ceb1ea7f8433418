package dev.weir.emulator.tree;

import static java.util.Objects.requireNonNull;

import dev.weir.emulator.engine.BarrierTask;
import dev.weir.emulator.engine.Engine;
import dev.weir.emulator.engine.Timer;
import dev.weir.emulator.fabric.Cable;
import dev.weir.emulator.fabric.Fabric;
import dev.weir.emulator.link.Node;
import dev.weir.emulator.measure.EventBudget;
import dev.weir.emulator.measure.Sampler;
import dev.weir.emulator.model.Change;
import dev.weir.emulator.model.LossKeys;
import dev.weir.emulator.model.ModelKeys;
import dev.weir.emulator.model.NetworkConfig;
import dev.weir.emulator.nic.Connection;
import dev.weir.emulator.result.CongestionTree;
import dev.weir.emulator.switching.Switch;
import dev.weir.spi.event.CongestionChanged;
import dev.weir.spi.event.Event;
import dev.weir.spi.param.Settings;
import dev.weir.spi.param.Unit;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * Identifies congestion trees by checking, between windows, the ports with long queues. A port is monitored once its
 * queue reaches a threshold, so the packet path costs one comparison and an uncongested fabric needs no checks.
 */
public final class CongestionTreeTracker implements BarrierTask {
    private static final int THRESHOLD_PACKET_COUNT = 8;

    /** An interval spans several pause cycles; otherwise a victim would be classified as a root between pauses. */
    private static final int INTERVAL_PACKET_COUNT = 16;

    private static final int INTERVAL_LINK_DELAY_COUNT = 16;

    /** The interval grows with the number of monitored ports and flows, which bounds the cost and the event count. */
    private static final long INTERVAL_PER_MONITORED_ITEM_PS = 50 * Unit.PS_PER_NS;

    private static final int BASE_EVENT_COUNT = 18_000;
    private static final double EVENTS_PER_MESSAGE = 0.25;

    private final Engine engine;
    private final Sampler sampler;
    private final Fabric fabric;
    private final String[] nodeNames;
    private final Consumer<Event> eventConsumer;
    private final PortCongestionState[][] portStates;
    private final long thresholdBytes;
    private final long intervalPs;
    private final boolean isIntervalFixed;
    private final boolean hasFixedPaths;
    private final EventBudget eventBudget;
    private final List<PortCongestionState> monitoredPorts = new ArrayList<>();
    private final List<PortCongestionState> roots = new ArrayList<>();
    private final Int2ObjectOpenHashMap<FlowCongestionState> flowStates = new Int2ObjectOpenHashMap<>();
    private boolean isScheduled;
    private long previousCheckPs;

    public CongestionTreeTracker(
            Engine engine,
            NetworkConfig config,
            List<Node> nodes,
            String[] nodeNames,
            Sampler sampler,
            Consumer<Event> eventConsumer) {
        this.engine = engine;
        this.sampler = sampler;
        this.nodeNames = nodeNames;
        this.eventConsumer = eventConsumer;
        fabric = config.getFabric();
        Settings settings = config.settings();
        int fullPacketWireBytes = config.framing().getFullPacketBytes(config.mtuBytes());
        long minBufferBytes = Long.MAX_VALUE;
        for (Node node : nodes) {
            if (node instanceof Switch switchNode && node.getPorts().length > 0)
                minBufferBytes = Math.min(minBufferBytes, switchNode.getInputBufferBytes(0));
        }
        long defaultThresholdBytes = Math.max(
                fullPacketWireBytes, Math.min((long) THRESHOLD_PACKET_COUNT * fullPacketWireBytes, minBufferBytes / 2));
        thresholdBytes = settings.get(ModelKeys.TREE_THRESHOLD, defaultThresholdBytes);
        long packetPs =
                Cable.computeSerializationPs(Cable.computeByteTime(fabric.getMinHostRateBps()), fullPacketWireBytes);
        intervalPs = settings.get(
                ModelKeys.TREE_INTERVAL,
                Math.max(INTERVAL_PACKET_COUNT * packetPs, INTERVAL_LINK_DELAY_COUNT * fabric.getMinDelayPs()));
        isIntervalFixed = !settings.isAuto(ModelKeys.TREE_INTERVAL);
        hasFixedPaths = !LossKeys.usesPerPacketRouting(settings)
                && !Change.containsLinkFailure(settings.get(ModelKeys.CHANGES));
        eventBudget = sampler.createBudget(isIntervalFixed, BASE_EVENT_COUNT, EVENTS_PER_MESSAGE);
        portStates = new PortCongestionState[nodes.size()][0];
        for (Node node : nodes) {
            if (!(node instanceof Switch switchNode)) continue;
            portStates[node.id] = Arrays.stream(switchNode.getPorts())
                    .map(PortCongestionState::new)
                    .toArray(PortCongestionState[]::new);
            for (PortCongestionState portState : portStates[node.id]) armThreshold(portState);
        }
    }

    private void armThreshold(PortCongestionState portState) {
        portState.port.setQueueThresholdCallback(thresholdBytes, () -> startMonitoring(portState));
    }

    private void startMonitoring(PortCongestionState portState) {
        long nowPs = engine.getNowPs();
        portState.startInterval(nowPs);
        monitoredPorts.add(portState);
        if (!hasFixedPaths) {
            portState.flowObserver = new PortFlowObserver(portState.port);
            portState.flowObserver.attach();
        }
        if (isScheduled) return;
        isScheduled = true;
        previousCheckPs = nowPs;
        engine.scheduleTask(nowPs + intervalPs, this);
    }

    @Override
    public long runTask(long nowPs, long nextEventPs) {
        long elapsedPs = nowPs - previousCheckPs;
        previousCheckPs = nowPs;
        for (PortCongestionState portState : monitoredPorts) portState.classifyPort(nowPs, thresholdBytes);
        List<FlowCongestionState> activeFlows = collectActiveFlows(nowPs);
        if (hasFixedPaths) activeFlows.forEach(FlowCongestionState::linkDownstreamPorts);
        else assignObservedPorts(activeFlows);
        for (PortCongestionState portState : monitoredPorts) {
            if (portState.isVictim() && portState.downstream == null) linkDownstreamByPackets(portState);
        }
        for (PortCongestionState portState : monitoredPorts) recordInterval(portState, elapsedPs);
        reportChanges(nowPs);
        boolean hasBystander = false;
        for (FlowCongestionState flow : activeFlows)
            hasBystander |= recordInterval(flow, nowPs, elapsedPs) == FlowCongestionState.Role.BYSTANDER;
        monitoredPorts.removeIf(portState -> {
            boolean isClear =
                    portState.state == CongestionChanged.State.CLEAR && portState.port.getQueueBytes() < thresholdBytes;
            if (isClear) armThreshold(portState);
            if (isClear && portState.flowObserver != null) {
                portState.flowObserver.detach();
                portState.flowObserver = null;
            }
            return isClear;
        });
        isScheduled = !monitoredPorts.isEmpty() || hasBystander;
        long nextIntervalPs = isIntervalFixed
                ? intervalPs
                : Math.max(intervalPs, (monitoredPorts.size() + activeFlows.size()) * INTERVAL_PER_MONITORED_ITEM_PS);
        return isScheduled ? Math.max(nowPs + nextIntervalPs, nextEventPs) : Timer.NEVER;
    }

    /** The state of a flow is discarded when a check finds it idle. */
    private List<FlowCongestionState> collectActiveFlows(long nowPs) {
        List<FlowCongestionState> activeFlows = new ArrayList<>(flowStates.size());
        sampler.streamTrackedConnections().forEach(connection -> {
            if (!connection.isActive()) return;
            FlowCongestionState flow = flowStates.get(connection.flow);
            if (flow == null) {
                flow = createFlowState(connection, nowPs);
                flowStates.put(connection.flow, flow);
            }
            activeFlows.add(flow);
        });
        if (flowStates.size() > activeFlows.size()) flowStates.values().removeIf(flow -> !flow.connection.isActive());
        return activeFlows;
    }

    private void assignObservedPorts(List<FlowCongestionState> activeFlows) {
        for (FlowCongestionState flow : activeFlows) flow.path.clear();
        for (PortCongestionState portState : monitoredPorts) {
            // A blocked port may have transmitted nothing in this interval.
            requireNonNull(portState.flowObserver).drainFlows(portState.isVictim(), flowIndex -> {
                if (portState.isRoot())
                    getOrCreateStatistics(portState).contributorFlows.set(flowIndex);
                FlowCongestionState flow = flowStates.get(flowIndex);
                if (flow != null) flow.path.add(portState);
            });
        }
    }

    /** Sprayed or rerouted packets cross ports that are on no flow's ECMP path. */
    private void linkDownstreamByPackets(PortCongestionState victim) {
        PortCongestionState[] peerPorts = portStates[victim.port.link.peer()];
        ((Switch) peerPorts[0].port.node).forEachDownstreamPort(victim.port, THRESHOLD_PACKET_COUNT, port -> {
            if (peerPorts[port].state != CongestionChanged.State.CLEAR) victim.offerDownstream(peerPorts[port]);
        });
    }

    private FlowCongestionState createFlowState(Connection connection, long nowPs) {
        List<Fabric.Link> links = connection.getDataLinks();
        PortCongestionState[] path = new PortCongestionState[Math.max(0, links.size() - 1)];
        for (int hop = 0; hop < path.length; hop++) {
            Fabric.Link outputLink = links.get(hop + 1);
            path[hop] = portStates[links.get(hop).peer()][
                    fabric.getLinks(outputLink.peer())
                            .get(outputLink.peerPort())
                            .peerPort()];
        }
        return new FlowCongestionState(connection, new ArrayList<>(Arrays.asList(path)), nowPs);
    }

    private void recordInterval(PortCongestionState portState, long elapsedPs) {
        portState.findRoot(monitoredPorts.size());
        PortCongestionState root = portState.root;
        if (portState.isRoot()) portState.port.getCounters().rootPs += elapsedPs;
        if (portState.isVictim()) portState.port.getCounters().victimPs += elapsedPs;
        TreeStatistics statistics = root == null ? null : getOrCreateStatistics(root);
        if (statistics != null && portState.isVictim()) statistics.victimPorts.add(portState);
    }

    /** Over budget, only the end of congestion is reported; other changes wait, and are dropped if they are reversed. */
    private void reportChanges(long nowPs) {
        List<PortCongestionState> changedPorts = monitoredPorts.stream()
                .filter(port -> port.state != port.reportedState || port.root != port.reportedRoot)
                .toList();
        boolean isWithinBudget = !changedPorts.isEmpty() && eventBudget.getBalance(nowPs) >= 0;
        for (PortCongestionState portState : changedPorts) {
            if (isWithinBudget || portState.state == CongestionChanged.State.CLEAR) reportState(portState, nowPs);
        }
    }

    private void reportState(PortCongestionState portState, long nowPs) {
        PortCongestionState root = portState.root;
        eventBudget.chargeEvent();
        portState.reportedState = portState.state;
        portState.reportedRoot = root;
        eventConsumer.accept(new CongestionChanged(
                nowPs,
                nodeNames[portState.port.node.id],
                portState.port.link.number(),
                portState.state,
                root == null ? "" : nodeNames[root.port.node.id],
                root == null ? 0 : root.port.link.number()));
    }

    private FlowCongestionState.Role recordInterval(FlowCongestionState flow, long nowPs, long elapsedPs) {
        int flowIndex = flow.connection.flow;
        FlowCongestionState.Role role = flow.classifyFlow(nowPs, elapsedPs);
        flow.recordRoles(role, nowPs, elapsedPs, nodeNames);
        for (PortCongestionState port : flow.path) {
            if (port.isRoot()) getOrCreateStatistics(port).contributorFlows.set(flowIndex);
        }
        if (flow.root != null && role == FlowCongestionState.Role.VICTIM)
            getOrCreateStatistics(flow.root).victimPsByFlow.addTo(flowIndex, elapsedPs);
        return role;
    }

    private TreeStatistics getOrCreateStatistics(PortCongestionState root) {
        if (root.treeStatistics == null) {
            root.treeStatistics = new TreeStatistics();
            roots.add(root);
        }
        return root.treeStatistics;
    }

    /** Returns a summary of each port that has been a root, by descending time as a root. */
    public List<CongestionTree> summarizeTrees() {
        List<CongestionTree> summaries = new ArrayList<>();
        for (PortCongestionState root : roots) {
            TreeStatistics statistics = getOrCreateStatistics(root);
            summaries.add(new CongestionTree(
                    nodeNames[root.port.node.id],
                    root.port.link.number(),
                    nodeNames[root.port.link.peer()],
                    root.port.getCounters().rootPs,
                    statistics.victimPorts.size(),
                    statistics.contributorFlows.cardinality(),
                    Collections.unmodifiableMap(new TreeMap<>(statistics.victimPsByFlow))));
        }
        summaries.sort(Comparator.comparingLong(CongestionTree::rootPs).reversed());
        return List.copyOf(summaries);
    }
}
