package dev.weir.emulator.change;

import dev.weir.emulator.engine.BarrierTask;
import dev.weir.emulator.engine.Timer;
import dev.weir.emulator.fabric.Cable;
import dev.weir.emulator.fabric.Routes;
import dev.weir.emulator.link.Node;
import dev.weir.emulator.link.Port;
import dev.weir.emulator.model.Change;
import dev.weir.emulator.model.ModelKeys;
import dev.weir.emulator.model.NetworkConfig;
import dev.weir.emulator.nic.Host;
import dev.weir.emulator.nic.WorkloadDriver;
import dev.weir.emulator.switching.Switch;
import dev.weir.spi.BadInputException;
import dev.weir.spi.param.Unit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;

/** Applies a scenario's changes between windows. */
public final class ChangeScheduler implements BarrierTask {
    private static final int MAX_NAMES_IN_MESSAGE = 12;

    private final List<Node> nodes;
    private final Map<String, Integer> nodeIdByName = new LinkedHashMap<>();
    private final Deque<ScheduledAction> pendingActions = new ArrayDeque<>();
    private final Routes initialRoutes;
    private final WorkloadDriver workloadDriver;
    private boolean hasMutedHost;
    private boolean areRoutesStale;

    private record ScheduledAction(long timePs, LongConsumer action) {}

    /**
     * Validates the changes against the fabric.
     *
     * @param nodeNames for each node, its name in the workload if it has one, and otherwise its name in the fabric
     */
    public ChangeScheduler(NetworkConfig config, List<Node> nodes, String[] nodeNames, WorkloadDriver workloadDriver) {
        this.nodes = nodes;
        this.workloadDriver = workloadDriver;
        initialRoutes = config.routes();
        for (Node node : nodes) nodeIdByName.put(nodeNames[node.id], node.id);
        for (Node node : nodes) nodeIdByName.putIfAbsent(config.getFabric().getName(node.id), node.id);
        for (int host = 0; host < config.getFabric().getHostCount(); host++)
            nodeIdByName.putIfAbsent(Integer.toString(host), host);
        for (Change change : Change.parseAll(config.settings().get(ModelKeys.CHANGES))) {
            LongConsumer action = switch (change.kind()) {
                case MUTE -> createMuteAction(change);
                case FAIL -> createFailAction(change);
                case SLOW -> createSlowAction(change);
            };
            pendingActions.add(new ScheduledAction(change.timePs(), action));
        }
    }

    @Override
    public long runTask(long nowPs, long nextEventPs) {
        while (!pendingActions.isEmpty()
                && pendingActions.element().timePs() <= workloadDriver.clock.toReportedPs(nowPs))
            pendingActions.remove().action().accept(nowPs);
        if (areRoutesStale) recomputeRoutes();
        return pendingActions.isEmpty()
                ? Timer.NEVER
                : workloadDriver.clock.toEnginePs(pendingActions.element().timePs());
    }

    /** Returns whether a host has been muted, in which case incomplete messages are expected. */
    public boolean hasMutedHost() {
        return hasMutedHost;
    }

    private LongConsumer createMuteAction(Change change) {

        List<Host> hosts = new ArrayList<>();
        for (String name : change.nodes()) {
            if (findNode(name) instanceof Host host) hosts.add(host);
            else
                throw new BadInputException(
                        "changes: " + BadInputException.quote(name) + " is a switch; only hosts can be muted.");
        }
        return _ -> {
            hasMutedHost = true;
            hosts.forEach(Host::mute);
        };
    }

    private LongConsumer createFailAction(Change change) {
        List<Port> ports = findLinkPorts(change);
        return nowPs -> {
            for (Port port : ports) port.node.executeAt(nowPs, () -> port.failLink(nowPs));
            areRoutesStale = true;
        };
    }

    /** Routing converges instantly: all switches get the new routes at the time of the failure. */
    private void recomputeRoutes() {
        areRoutesStale = false;
        Routes routes = initialRoutes.rerouteAround(
                (node, port) -> nodes.get(node).getPorts()[port].hasFailed());
        workloadDriver.reroute(routes);
        for (Node node : nodes) {
            if (node instanceof Switch switchNode) switchNode.setRoutes(routes);
        }
    }

    private LongConsumer createSlowAction(Change change) {
        List<Port> ports = findLinkPorts(change);
        for (Port port : ports) {
            // Buffer sizes and ideal FCTs are computed from the cable's rate, so no link may exceed it.
            long cableRateBps = port.link.cable().rateBps();
            if (change.rateBps() < Cable.MIN_RATE_BPS || change.rateBps() > cableRateBps) {
                throw new BadInputException(
                        "changes: the 'rate' of a 'slow' change must be between " + Unit.RATE.format(Cable.MIN_RATE_BPS)
                                + " and the link's rate, " + Unit.RATE.format(cableRateBps) + ".");
            }
        }
        return nowPs -> {
            for (Port port : ports) port.node.executeAt(nowPs, () -> port.setRateBps(change.rateBps()));
            workloadDriver.onLinkSlowed();
        };
    }

    private List<Port> findLinkPorts(Change change) {
        Node firstNode = findNode(change.nodes().getFirst());
        Node secondNode = findNode(change.nodes().getLast());
        List<Port> ports = new ArrayList<>();
        for (Port port : firstNode.getPorts()) {
            boolean isSelected = change.port() == Change.ALL_PORTS || change.port() == port.link.number();
            if (!isSelected || port.link.peer() != secondNode.id) continue;
            ports.add(port);
            if (!change.isForwardOnly()) ports.add(secondNode.getPorts()[port.link.peerPort()]);
        }
        if (ports.isEmpty()) {
            throw new BadInputException("changes: no link joins "
                    + (change.port() == Change.ALL_PORTS ? "" : "port " + change.port() + " of ")
                    + BadInputException.quote(change.nodes().getFirst()) + " and "
                    + BadInputException.quote(change.nodes().getLast())
                    + ". A run's ports.csv lists the links.");
        }
        return ports;
    }

    private Node findNode(String name) {
        Integer id = nodeIdByName.get(name);
        if (id != null) return nodes.get(id);
        List<String> knownNames = new ArrayList<>(nodeIdByName.keySet());
        // Hosts come first and switches last, so keeping both ends of the list shows both naming patterns.
        if (knownNames.size() > MAX_NAMES_IN_MESSAGE) {
            knownNames
                    .subList(MAX_NAMES_IN_MESSAGE / 2, knownNames.size() - MAX_NAMES_IN_MESSAGE / 2)
                    .clear();
            knownNames.add(MAX_NAMES_IN_MESSAGE / 2, "...");
        }
        throw BadInputException.unknown("host or switch", name, knownNames).at("changes");
    }
}
