package dev.weir.emulator.result;

import dev.weir.emulator.attribution.CongestionRole;
import dev.weir.emulator.attribution.DelayCause;
import dev.weir.emulator.attribution.FlowExcess;
import dev.weir.emulator.fabric.Fabric;
import dev.weir.emulator.nic.FlowCounters;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where and why one flow was delayed. A view of its counters, because there can be millions of flows. */
public final class FlowAttribution {
    /**
     * A link of a flow's data path.
     *
     * @param nodeIndex the index in the fabric of the node that transmits
     * @param waitPs the time that the packets which completed a delivery waited for this link, summed
     */
    public record Hop(int nodeIndex, String node, int port, int peerIndex, double waitPs) {}

    private final FlowCounters counters;
    private final Fabric fabric;
    private final String[] nodeNames;

    public FlowAttribution(FlowCounters counters, Fabric fabric, String[] nodeNames) {
        this.counters = counters;
        this.fabric = fabric;
        this.nodeNames = nodeNames;
    }

    public FlowExcess getExcess() {
        return counters.excess;
    }

    /** Returns the flow's roles in congestion trees, in the order in which they began. */
    public List<CongestionRole> getRoles() {
        return counters.getRoles();
    }

    /** Returns the data path from the sending NIC on; empty under per-packet routing, or if nothing was posted. */
    public List<Hop> getPath() {
        FlowCounters.StreamCounters stream = counters.getDataStream();
        List<Hop> hops = new ArrayList<>(stream.path.size());
        for (Fabric.Link link : stream.path) {
            int node = fabric.getLinks(link.peer()).get(link.peerPort()).peer();
            hops.add(new Hop(node, nodeNames[node], link.number(), link.peer(), stream.getHopWaitPs(hops.size())));
        }
        return hops;
    }

    /** Compares the values and not the counters' identity, so that the {@link FlowResult}s of two equal runs are equal. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof FlowAttribution attribution && listValues().equals(attribution.listValues());
    }

    @Override
    public int hashCode() {
        return listValues().hashCode();
    }

    private List<List<?>> listValues() {
        return List.of(
                getPath(),
                getRoles(),
                Arrays.stream(DelayCause.values()).map(getExcess()::getCausePs).toList());
    }
}
