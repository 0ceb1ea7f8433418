package dev.weir.emulator.fabric;

import dev.weir.spi.control.PathLink;
import it.unimi.dsi.fastutil.HashCommon;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * For each node and destination host, the eligible egress ports.
 *
 * <p>Hosts with identical routes form a group and share a table column, which keeps the tables small enough for the CPU
 * cache. A group's routes lead to its anchor node, which is the host itself or its only switch.
 */
public final class Routes {
    static final int[] NO_PORTS = {};
    private static final int[] ONLY_PORT = {0};

    private final Fabric fabric;
    private final int[] groupOfHost;
    private final int[] anchorOfGroup;
    private final int[][] portAtAnchor;

    /** By node, then group. Null for a host with a single link to a switch. */
    private final int[] @Nullable [][] tables;

    /** Whether a node has one port for each destination, as in an InfiniBand forwarding table. */
    private final boolean singlePath;

    private final @Nullable FiveTupleHash tupleHash;
    /** Each entry takes a pass over all tables, and a run needs the same one several times. */
    private final Map<List<?>, Long> maxPathCosts = new ConcurrentHashMap<>();

    Routes(Fabric fabric, int[] groupOfHost, int[] anchorOfGroup, int[] @Nullable [][] tables, boolean singlePath) {
        this(fabric, groupOfHost, anchorOfGroup, tables, singlePath, null);
    }

    private Routes(
            Fabric fabric,
            int[] groupOfHost,
            int[] anchorOfGroup,
            int[] @Nullable [][] tables,
            boolean singlePath,
            @Nullable FiveTupleHash tupleHash) {
        this.tupleHash = tupleHash;
        this.singlePath = singlePath;
        this.fabric = fabric;
        this.groupOfHost = groupOfHost;
        this.anchorOfGroup = anchorOfGroup;
        this.tables = tables;
        portAtAnchor = new int[fabric.getHostCount()][];
        Map<Integer, int[]> singletonPortSets = new HashMap<>();
        for (int host = 0; host < fabric.getHostCount(); host++) {
            boolean isOwnAnchor = anchorOfGroup[groupOfHost[host]] == host;
            portAtAnchor[host] = isOwnAnchor
                    ? NO_PORTS
                    : singletonPortSets.computeIfAbsent(
                            fabric.getLinks(host).getFirst().peerPort(), port -> new int[] {port});
        }
    }

    /** Identifies the failed links. */
    @FunctionalInterface
    public interface LinkFailures {
        boolean hasFailed(int node, int port);
    }

    /** Returns routes over all paths with the fewest links. */
    public static Routes shortestPaths(Fabric fabric) {
        return new ShortestPaths(fabric, (_, _) -> false).computeRoutes();
    }

    /** Returns these routes, changed only where necessary to avoid {@code failures}. */
    public Routes rerouteAround(LinkFailures failures) {
        int[] @Nullable [][] repaired = tables.clone();
        for (int node = 0; node < tables.length; node++) {
            int[][] table = tables[node];
            if (table != null) repaired[node] = table.clone();
        }
        FailureRerouter rerouter = new FailureRerouter(this, failures);
        BitSet repairedGroups = new BitSet();
        for (int host = 0; host < fabric.getHostCount(); host++) {
            if (!repairedGroups.get(getGroup(host))) rerouter.repair(repaired, host, singlePath);
            repairedGroups.set(getGroup(host));
        }
        Routes routes = new Routes(fabric, groupOfHost, anchorOfGroup, repaired, singlePath);
        return tupleHash == null ? routes : routes.withHash(tupleHash);
    }

    /** Returns the same routes with {@code hash} as the ECMP hash. */
    public Routes withHash(FiveTupleHash hash) {
        int[] @Nullable [][] sortedTables = new int[tables.length][][];
        for (int node = 0; node < tables.length; node++) {
            int[][] table = tables[node];
            if (table != null) sortedTables[node] = hash.sortTable(fabric.getLinks(node), table);
        }
        return new Routes(fabric, groupOfHost, anchorOfGroup, sortedTables, singlePath, hash);
    }

    /** Returns the forward path's entropy in the low 32 bits and the reverse path's in the high 32 bits. */
    public long getEntropies(int flow, long randomBits) {
        return tupleHash == null ? randomBits : FiveTupleHash.getEntropies(flow);
    }

    public Fabric getFabric() {
        return fabric;
    }

    /** Returns the index of the host's group, which is less than the host count. */
    int getGroup(int host) {
        return groupOfHost[host];
    }

    /**
     * Returns the port indexes that lead from {@code node} to {@code host}; empty if there is no route. Do not modify.
     */
    public int[] getPorts(int node, int host) {
        int group = groupOfHost[host];
        if (anchorOfGroup[group] == node) return portAtAnchor[host];
        int[][] table = tables[node];
        return table == null ? ONLY_PORT : table[group];
    }

    /** Returns the port index that ECMP selects for {@code entropy}, or -1 if there is no route. */
    public int selectPort(int node, int host, int entropy) {
        int[] ports = getPorts(node, host);
        if (ports.length <= 1) return ports.length == 0 ? -1 : ports[0];
        if (tupleHash != null) return ports[tupleHash.selectIndex(node, entropy, ports.length)];
        return selectBySeededHash(node, ports, entropy);
    }

    /** Returns the element of {@code ports} that {@code node} selects for any {@code entropy}, whatever the ECMP hash. */
    public static int selectBySeededHash(int node, int[] ports, int entropy) {
        // Each node salts the hash to prevent hash polarization, which would leave most paths unused.
        int hash = HashCommon.murmurHash3(entropy + node * 0x9e3779b9);
        return ports[(int) ((Integer.toUnsignedLong(hash) * ports.length) >>> 32)];
    }

    /** Returns whether there is a route from host {@code from} to host {@code to}. */
    public boolean hasRoute(int from, int to) {
        return getPorts(ShortestPaths.getAnchor(fabric, from), to).length > 0;
    }

    /** Returns the links that ECMP selects from host {@code from} to host {@code to}; empty if there is no route. */
    public List<Fabric.Link> findPath(int from, int to, int entropy) {
        List<Fabric.Link> path = new ArrayList<>(6);
        for (int node = from; node != to; ) {
            int port = node != from && fabric.isHost(node) ? -1 : selectPort(node, to, entropy);
            if (port < 0 || path.size() > fabric.getSwitchCount()) return List.of();
            Fabric.Link link = fabric.getLinks(node).get(port);
            path.add(link);
            node = link.peer();
        }
        return path;
    }

    /**
     * Returns, hop by hop, the links of all equal-cost paths that start with one of {@code firstLinks} and end at host
     * {@code to}.
     */
    public List<List<Fabric.Link>> findLinksByHop(List<Fabric.Link> firstLinks, int to) {
        List<List<Fabric.Link>> hops = new ArrayList<>();
        for (List<Fabric.Link> links = firstLinks; !links.isEmpty() && hops.size() <= fabric.getSwitchCount(); ) {
            hops.add(links);
            links = links.stream()
                    .mapToInt(Fabric.Link::peer)
                    .filter(node -> !fabric.isHost(node))
                    .sorted()
                    .distinct()
                    .mapToObj(node -> getLinks(node, to))
                    .flatMap(List::stream)
                    .toList();
        }
        return hops;
    }

    /** Returns the equal-cost links of one hop as a single link, which has the identity of the first. */
    public static PathLink toPathLink(List<Fabric.Link> links) {
        Fabric.Link first = links.getFirst();
        return new PathLink(
                (long) first.peer() << Integer.SIZE | first.peerPort(),
                links.stream().mapToLong(link -> link.cable().rateBps()).sum());
    }

    /** Returns the links that lead from {@code node} to {@code host}. */
    public List<Fabric.Link> getLinks(int node, int host) {
        return Arrays.stream(getPorts(node, host))
                .mapToObj(fabric.getLinks(node)::get)
                .toList();
    }

    /** Returns the greatest sum of {@code cost} over the links of any route between two hosts. */
    public long computeMaxPathCost(ToLongFunction<Cable> cost) {
        return computeMaxPathCost(_ -> true, cost);
    }

    /** Returns the cached {@link #computeMaxPathCost(IntPredicate, ToLongFunction)}. {@code costKey} identifies {@code cost}. */
    public long getMaxPathCost(BitSet hosts, List<?> costKey, ToLongFunction<Cable> cost) {
        return maxPathCosts.computeIfAbsent(List.of(hosts, costKey), _ -> computeMaxPathCost(hosts::get, cost));
    }

    /** Returns the greatest sum of {@code cost} over any route between two hosts that {@code hostFilter} accepts. */
    public long computeMaxPathCost(IntPredicate hostFilter, ToLongFunction<Cable> cost) {
        // A host with a single link to a switch enters at that switch; any other host is its own entry node.
        long[] entryCost = new long[fabric.getNodeCount()];
        Arrays.fill(entryCost, -1);
        long[] exitCost = new long[anchorOfGroup.length];
        int[] representatives = new int[anchorOfGroup.length];
        Arrays.fill(representatives, -1);
        for (int host = 0; host < fabric.getHostCount(); host++) {
            if (!hostFilter.test(host)) continue;
            int entry = ShortestPaths.getAnchor(fabric, host);
            long accessLinkCost = entry == host
                    ? 0
                    : cost.applyAsLong(fabric.getLinks(host).getFirst().cable());
            entryCost[entry] = Math.max(entryCost[entry], accessLinkCost);
            exitCost[groupOfHost[host]] = Math.max(exitCost[groupOfHost[host]], accessLinkCost);
            representatives[groupOfHost[host]] = host;
        }
        int[] entries = IntStream.range(0, fabric.getNodeCount())
                .filter(node -> entryCost[node] >= 0)
                .toArray();
        long[][] linkCosts = new long[fabric.getNodeCount()][];
        Arrays.setAll(
                linkCosts,
                node -> fabric.getLinks(node).stream()
                        .mapToLong(link -> cost.applyAsLong(link.cable()))
                        .toArray());
        long maxCost = 0;
        long[] cachedCosts = new long[fabric.getNodeCount()];
        for (int group = 0; group < anchorOfGroup.length; group++) {
            if (representatives[group] < 0) continue;
            Arrays.fill(cachedCosts, -1);
            cachedCosts[anchorOfGroup[group]] = exitCost[group];
            for (int entry : entries) {
                maxCost = Math.max(
                        maxCost,
                        entryCost[entry] + computeMaxCostFrom(entry, representatives[group], linkCosts, cachedCosts));
            }
        }
        return maxCost;
    }

    private long computeMaxCostFrom(int node, int host, long[][] linkCosts, long[] cachedCosts) {
        if (cachedCosts[node] < 0) {
            cachedCosts[node] = 0;
            long maxCost = 0;
            for (int port : getPorts(node, host)) {
                int peer = fabric.getLinks(node).get(port).peer();
                maxCost = Math.max(
                        maxCost, linkCosts[node][port] + computeMaxCostFrom(peer, host, linkCosts, cachedCosts));
            }
            cachedCosts[node] = maxCost;
        }
        return cachedCosts[node];
    }
}
