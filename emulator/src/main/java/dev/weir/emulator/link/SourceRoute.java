package dev.weir.emulator.link;

import dev.weir.emulator.fabric.Fabric;
import java.util.List;

/**
 * The output ports of a path's first five switches, packed into an int. All packets of a flow take the same path, so
 * this saves each switch a table lookup and a hash. A switch that finds no entry uses its routing table.
 */
public final class SourceRoute {
    public static final int UNKNOWN = -1;

    private static final int PORT_BITS = 6;
    private static final int PORT_MASK = (1 << PORT_BITS) - 1;
    private static final int MAX_SWITCH_COUNT = Integer.SIZE / PORT_BITS;

    private SourceRoute() {}

    /** Encodes {@code path}, whose first link is the host's. */
    public static int encodePath(Fabric fabric, List<Fabric.Link> path) {
        int packed = 0;
        for (int hop = Math.min(MAX_SWITCH_COUNT, path.size() - 1); hop > 0; hop--) {
            Fabric.Link link = path.get(hop);
            int port = fabric.getLinks(link.peer()).get(link.peerPort()).peerPort();
            packed = packed << PORT_BITS | (port < PORT_MASK ? port + 1 : 0);
        }
        return packed;
    }

    /** Returns the output port at the current switch, or {@link #UNKNOWN}. */
    public static int peekNextPort(int route) {
        return (route & PORT_MASK) - 1;
    }

    /** Returns the route for the next switch. */
    public static int advance(int route) {
        return route >>> PORT_BITS;
    }
}
