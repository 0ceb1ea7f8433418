package dev.weir.emulator.fastforward;

import dev.weir.emulator.fabric.Fabric;
import dev.weir.emulator.link.Node;
import dev.weir.emulator.link.Port;
import dev.weir.emulator.model.Change;
import dev.weir.emulator.model.LossKeys;
import dev.weir.emulator.model.ModelKeys;
import dev.weir.emulator.model.NetworkConfig;
import dev.weir.emulator.nic.Host;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Numbers the ports of all nodes consecutively. */
final class PortTable {
    private final List<Node> nodes;
    private final List<Port> ports = new ArrayList<>();
    private final int[] firstIndexByNode;
    private final boolean hasFixedPaths;

    PortTable(NetworkConfig config, List<Node> nodes) {
        this.nodes = nodes;
        hasFixedPaths = !LossKeys.usesPerPacketRouting(config.settings())
                && !Change.containsLinkFailure(config.settings().get(ModelKeys.CHANGES));
        firstIndexByNode = new int[nodes.size()];
        for (Node node : nodes) {
            firstIndexByNode[node.id] = ports.size();
            ports.addAll(Arrays.asList(node.getPorts()));
        }
    }

    int getPortCount() {
        return ports.size();
    }

    Port getPort(int index) {
        return ports.get(index);
    }

    /** Returns the index of the port that transmits on {@code link}. */
    int findIndex(Fabric.Link link) {
        Fabric.Link reverse = nodes.get(link.peer()).getPorts()[link.peerPort()].link;
        return firstIndexByNode[reverse.peer()] + reverse.peerPort();
    }

    /** Returns whether a port carries exactly the streams whose ECMP paths cross it. */
    boolean hasKnownStreams(int index) {
        Port port = ports.get(index);
        return hasFixedPaths
                || port.node instanceof Host
                || (nodes.get(port.link.peer()) instanceof Host host && host.getPorts().length == 1);
    }

    /** Adds {@code amount} to the element of {@code sums} for each port that transmits on {@code path}. */
    void addAlongPath(double[] sums, List<Fabric.Link> path, double amount) {
        for (Fabric.Link link : path) sums[findIndex(link)] += amount;
    }
}
