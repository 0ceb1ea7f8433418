package dev.weir.emulator.switching;

import static java.util.Objects.requireNonNull;

import dev.weir.emulator.engine.BarrierTask;
import dev.weir.emulator.engine.Timer;
import dev.weir.emulator.fabric.Fabric;
import dev.weir.emulator.link.Descriptor;
import dev.weir.emulator.link.Node;
import dev.weir.emulator.model.ModelKeys;
import dev.weir.emulator.model.NetworkConfig;
import dev.weir.spi.param.Settings;
import dev.weir.spi.param.Unit;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Consumer;

/**
 * Detects buffer deadlocks between windows, under both PFC and credit-based flow control.
 *
 * <p>A paused lane resumes only after one of its packets has left the peer. A set of lanes is therefore deadlocked if
 * every such packet is queued for a lane in the set. A resume or credit frame may be in flight, so the set must also
 * persist between consecutive checks.
 */
public final class DeadlockDetector implements BarrierTask {
    private static final long DEFAULT_PERIOD_PS = 100 * Unit.PS_PER_US;

    /** A deadlock is confirmed by the third check after it forms, which must precede the QP retry limit. */
    private static final int CHECKS_PER_RETRY_LIMIT = 4;

    private static final int MAX_PORTS_IN_MESSAGE = 24;

    private final Fabric fabric;
    private final List<Node> nodes;
    private final List<SwitchPort> interSwitchPorts = new ArrayList<>();
    private final long minPeriodPs;
    private final long reactionPs;
    private final int maxWireBytes;
    private final Consumer<String> onDeadlock;
    /** For each inter-switch port, the bit mask of the lanes that were paused at the previous check. */
    private final int[] previousPausedLanes;

    private Set<PortLane> candidateLanes = Set.of();

    private record PortLane(SwitchPort port, int index) {}

    /** Monitors the inter-switch links. {@code onDeadlock} receives a message that lists the cycle. */
    public DeadlockDetector(NetworkConfig config, List<Node> nodes, Consumer<String> onDeadlock) {
        fabric = config.getFabric();
        this.nodes = nodes;
        this.onDeadlock = onDeadlock;
        Settings settings = config.settings();

        for (Node node : nodes) {
            if (!(node instanceof Switch switchNode)) continue;
            for (SwitchPort port : switchNode.getPorts()) {
                if (!fabric.isHost(port.link.peer())) interSwitchPorts.add(port);
            }
        }
        long timeoutPs = settings.findExplicit(ModelKeys.TIMEOUT).orElse(0L);
        double maxPeriodPs = (double) timeoutPs * (settings.get(ModelKeys.RETRIES) + 1) / CHECKS_PER_RETRY_LIMIT;
        minPeriodPs = timeoutPs == 0 ? DEFAULT_PERIOD_PS : Math.min(DEFAULT_PERIOD_PS, (long) maxPeriodPs);
        reactionPs = settings.get(ModelKeys.PFC_REACTION) + config.forwardingPs();
        maxWireBytes = config.maxWireBytes();
        previousPausedLanes = new int[interSwitchPorts.size()];
    }

    /** Returns the time to the next check, long enough for any in-flight resume or credit frame to arrive. */
    private long computePeriodPs() {
        long signalPs = 0;
        for (SwitchPort port : interSwitchPorts) {
            if (port.getPausedLanes() == 0) continue;
            signalPs = Math.max(signalPs, port.link.cable().delayPs() + port.getSerializationPs(maxWireBytes));
        }
        return Math.max(minPeriodPs, 2 * (signalPs + reactionPs));
    }

    @Override
    public long runTask(long nowPs, long nextEventPs) {
        if (interSwitchPorts.isEmpty()) return Timer.NEVER;
        Set<PortLane> blockedLanes = new LinkedHashSet<>();
        boolean isAnyPaused = false;
        for (int i = 0; i < previousPausedLanes.length; i++) {
            SwitchPort port = interSwitchPorts.get(i);
            addLanes(blockedLanes, port, previousPausedLanes[i] & ~port.getAndClearResumedLanes());
            previousPausedLanes[i] = port.getPausedLanes();
            isAnyPaused |= previousPausedLanes[i] != 0;
        }
        Map<PortLane, List<PortLane>> waitForGraph = findDeadlockedLanes(blockedLanes);
        Set<PortLane> confirmedLanes = new LinkedHashSet<>(waitForGraph.keySet());
        confirmedLanes.retainAll(candidateLanes);
        reportDeadlock(findDeadlockedLanes(confirmedLanes), nowPs);
        candidateLanes = waitForGraph.keySet();
        return (isAnyPaused ? nowPs : Math.max(nowPs, nextEventPs)) + computePeriodPs();
    }

    /** Checks after the last event. No frame is in flight, so one check suffices. */
    public void checkFinalState(long nowPs) {
        Set<PortLane> blockedLanes = new LinkedHashSet<>();
        for (SwitchPort port : interSwitchPorts) addLanes(blockedLanes, port, port.getPausedLanes());
        reportDeadlock(findDeadlockedLanes(blockedLanes), nowPs);
    }

    private static void addLanes(Set<PortLane> result, SwitchPort port, int laneMask) {
        if (port.getQueueBytes() == 0) return;
        for (int remainingMask = laneMask; remainingMask != 0; remainingMask &= remainingMask - 1)
            result.add(new PortLane(port, Integer.numberOfTrailingZeros(remainingMask)));
    }

    /** Returns the wait-for graph of the largest deadlocked subset of {@code lanes}. */
    private Map<PortLane, List<PortLane>> findDeadlockedLanes(Set<PortLane> lanes) {
        Map<PortLane, List<PortLane>> waitForGraph = new LinkedHashMap<>();
        for (PortLane lane : lanes) waitForGraph.put(lane, new ArrayList<>());
        // A lane can be deadlocked only if its peer switch also has a blocked lane. This prunes acyclic cases without
        // scanning any queue.
        BitSet switches = new BitSet();
        do {
            switches.clear();
            for (PortLane lane : waitForGraph.keySet()) switches.set(lane.port.node.id);
        } while (waitForGraph.keySet().removeIf(lane -> !switches.get(lane.port.link.peer())));
        switches.stream().forEach(id -> addWaitForEdges((Switch) nodes.get(id), waitForGraph));
        boolean hasChanged = true;
        while (hasChanged)
            hasChanged = waitForGraph
                    .values()
                    .removeIf(successors ->
                            successors.isEmpty() || !waitForGraph.keySet().containsAll(successors));
        return waitForGraph;
    }

    private void addWaitForEdges(Switch switchNode, Map<PortLane, List<PortLane>> waitForGraph) {
        for (SwitchPort outputPort : switchNode.getPorts()) {
            int[] lanesByInput = new int[switchNode.getPorts().length];
            if (outputPort.getQueueBytes() == 0) continue;
            outputPort.forEachQueuedDescriptor(
                    (header, _) -> lanesByInput[Descriptor.getInPort(header)] |= 1 << Descriptor.getLane(header));
            for (SwitchPort inputPort : switchNode.getPorts()) {
                if (!(nodes.get(inputPort.link.peer()) instanceof Switch sender)) continue;
                for (int remainingMask = lanesByInput[inputPort.index];
                        remainingMask != 0;
                        remainingMask &= remainingMask - 1) {
                    int lane = Integer.numberOfTrailingZeros(remainingMask);
                    List<PortLane> successors =
                            waitForGraph.get(new PortLane(sender.getPorts()[inputPort.link.peerPort()], lane));
                    if (successors != null) successors.add(new PortLane(outputPort, lane));
                }
            }
        }
    }

    private void reportDeadlock(Map<PortLane, List<PortLane>> waitForGraph, long nowPs) {
        if (waitForGraph.isEmpty()) return;
        List<PortLane> visited = new ArrayList<>();
        PortLane lane = waitForGraph.keySet().iterator().next();
        for (;
                !visited.contains(lane);
                lane = requireNonNull(waitForGraph.get(lane)).getFirst()) visited.add(lane);
        List<PortLane> cycle = visited.subList(visited.indexOf(lane), visited.size());
        StringJoiner ports = new StringJoiner(" -> ");
        cycle.stream().limit(MAX_PORTS_IN_MESSAGE).forEach(member -> ports.add(formatPortName(member)));
        if (cycle.size() > MAX_PORTS_IN_MESSAGE) ports.add("...");
        ports.add(formatPortName(lane));
        onDeadlock.accept("Deadlock, found at " + Unit.TIME.format(nowPs) + ": each of these " + cycle.size()
                + " ports waits for the next to free its buffer: " + ports
                + ". Route without such a cycle, use congestion control or, on RoCE, set pfc.watchdog.");
    }

    private String formatPortName(PortLane lane) {
        return fabric.getName(lane.port.node.id) + " port " + lane.port.link.number();
    }
}
