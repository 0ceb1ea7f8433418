package dev.weir.emulator.tree;

import dev.weir.emulator.attribution.CongestionRole;
import dev.weir.emulator.link.Port;
import dev.weir.emulator.nic.Connection;
import dev.weir.emulator.nic.FlowCounters;
import dev.weir.spi.event.CongestionChanged;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One flow's role in congestion, derived from the ports on its data path. */
final class FlowCongestionState {
    final Connection connection;

    /**
     * The switch output ports on the data path, in order. Without a fixed path, the monitored ports that the flow crossed
     * in this interval.
     */
    final List<PortCongestionState> path;

    private final Port nicPort;
    private final FlowCounters counters;

    /** Whether other flows caused the congestion that this flow last encountered. */
    private boolean isAffectedByOtherFlows;

    private long previousNicBlockedPs;

    private @Nullable PortCongestionState lastCrossedRoot;

    /** The root that this flow last contributed to or was a victim of. */
    @Nullable
    PortCongestionState root;

    FlowCongestionState(Connection connection, List<PortCongestionState> path, long nowPs) {
        this.connection = connection;
        this.path = path;
        nicPort = connection.getDataPort();
        counters = connection.counters;
        previousNicBlockedPs = nicPort.getBlockedPs(nowPs);
    }

    enum Role {
        NONE,
        CONTRIBUTOR,
        VICTIM,
        BYSTANDER
    }

    /** Records the interval that ends at {@code nowPs}: the flow has {@code role}, and contributes to every root that it crosses. */
    void recordRoles(Role role, long nowPs, long elapsedPs, String[] nodeNames) {
        if (role != Role.NONE) counters.recordRole(createInterval(role, root, nowPs, elapsedPs, nodeNames));
        for (PortCongestionState port : path) {
            if (port.isRoot() && (port != root || role != Role.CONTRIBUTOR))
                counters.recordRole(createInterval(Role.CONTRIBUTOR, port, nowPs, elapsedPs, nodeNames));
        }
    }

    private static CongestionRole createInterval(
            Role role, @Nullable PortCongestionState root, long nowPs, long elapsedPs, String[] nodeNames) {
        return new CongestionRole(
                switch (role) {
                    case VICTIM -> CongestionRole.Kind.VICTIM;
                    case BYSTANDER -> CongestionRole.Kind.BYSTANDER;
                    default -> CongestionRole.Kind.CONTRIBUTOR;
                },
                root == null ? "" : nodeNames[root.port.node.id],
                root == null ? 0 : root.port.link.number(),
                elapsedPs,
                nowPs - elapsedPs,
                nowPs);
    }

    /** Offers each victim port on the path its congested successor as the downstream port. */
    void linkDownstreamPorts() {
        for (int hop = 0; hop + 1 < path.size(); hop++) {
            PortCongestionState next = path.get(hop + 1);
            if (path.get(hop).isVictim() && next.state != CongestionChanged.State.CLEAR)
                path.get(hop).offerDownstream(next);
        }
    }

    /** Classifies the flow, and adds {@code elapsedPs} to the counter of its role. */
    Role classifyFlow(long nowPs, long elapsedPs) {
        long nicBlockedPs = nicPort.getBlockedPs(nowPs);
        boolean isNicBlocked = nicBlockedPs > previousNicBlockedPs;
        previousNicBlockedPs = nicBlockedPs;
        PortCongestionState pathRoot = null;
        PortCongestionState victimPort = null;
        for (PortCongestionState port : path) {
            if (port.isRoot() && (pathRoot == null || !port.wasVictim)) pathRoot = port;
            if (port.isVictim()) victimPort = port;
        }
        if (pathRoot != null) lastCrossedRoot = pathRoot;
        Role role = Role.NONE;
        if (pathRoot != null && !(pathRoot.wasVictim && isAffectedByOtherFlows)) {
            role = Role.CONTRIBUTOR;
            root = pathRoot;
            isAffectedByOtherFlows = false;
        } else if (victimPort != null || (isNicBlocked && pathRoot == null)) {
            root = victimPort == null ? null : victimPort.root;
            // The flow's own root may have drained temporarily.
            boolean isRootOnPath = root != null && (root == lastCrossedRoot || path.contains(root));
            role = isRootOnPath ? Role.CONTRIBUTOR : Role.VICTIM;
            isAffectedByOtherFlows = !isRootOnPath && (isAffectedByOtherFlows || root != null);
        } else if (isAffectedByOtherFlows
                && connection.getDataControllerAdapter().isThrottling()) {
            role = Role.BYSTANDER;
        } else if (pathRoot != null) {
            role = Role.CONTRIBUTOR;
            root = pathRoot;
        }
        if (role == Role.CONTRIBUTOR) counters.contributorPs += elapsedPs;
        else if (role == Role.VICTIM) counters.victimPs += elapsedPs;
        else if (role == Role.BYSTANDER) counters.bystanderPs += elapsedPs;
        return role;
    }
}
