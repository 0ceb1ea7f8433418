package dev.weir.emulator.nic;

import static java.util.Objects.requireNonNull;

import dev.weir.emulator.fabric.Routes;
import dev.weir.emulator.link.Interconnect;
import dev.weir.emulator.model.EventKeys;
import dev.weir.emulator.model.NetworkConfig;
import dev.weir.emulator.model.ReportedClock;
import dev.weir.emulator.plugin.BoundLoadBalancer;
import dev.weir.spi.BadInputException;
import dev.weir.spi.workload.Application;
import dev.weir.spi.workload.ApplicationBinding;
import dev.weir.spi.workload.QueuePair;
import dev.weir.spi.workload.Workload;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a workload on its hosts. All hosts share the arrays, but each element has one writer: the host that posts the
 * message or flow.
 */
public final class WorkloadDriver {
    /** Receives message and flow events at barriers, in deterministic order. */
    public interface ProgressListener {
        /** Called only if {@link EventKeys#POSTS} is set. */
        void onMessagePosted(int message);

        void onMessageCompleted(int message);

        /** Called when a message is posted on a connection that is not {@linkplain FlowProbe#isTracked tracked}. */
        void onConnectionActivated(Connection connection);

        void onQueuePairFailed(String errorMessage);
    }

    public final Workload workload;
    public final MessageTimes times;
    public final ReportedClock clock = new ReportedClock();

    /** Null unless fast-forward reuses collectives. */
    public @Nullable CollectiveListener collectiveListener;

    /** The routes that avoid the links that have failed so far. */
    Routes routes;

    /** Whether the ideal time is a lower bound on each completion time. Link changes can invalidate that. */
    boolean idealIsLowerBound = true;

    final NetworkConfig networkConfig;
    final NicConfig nicConfig;
    final DependencyTracker dependencyTracker;
    final ProgressListener listener;
    final boolean reportsPosts;

    /** Null under ECMP. */
    final @Nullable BoundLoadBalancer loadBalancer;

    /** The hashes of the QP profiles whose automatic values have been reported. Used only at barriers. */
    final LongSet reportedProfiles = new LongOpenHashSet();

    private final Host[] hosts;
    private final int[] placement;
    private final Map<String, BoundScheme> schemes;
    private final @Nullable Connection[] connections;
    private final @Nullable FlowCounters[] counters;
    private final int[] unpostedCounts;
    private final BitSet flowsWithResponses = new BitSet();

    /**
     * Creates the hosts and schedules the messages that have no dependencies.
     *
     * @param placement the fabric host of each workload host
     * @param schemes the schemes, keyed by the flows' {@code cc} value
     */
    public WorkloadDriver(
            Interconnect interconnect,
            NetworkConfig networkConfig,
            Workload workload,
            int[] placement,
            Map<String, BoundScheme> schemes,
            @Nullable BoundLoadBalancer loadBalancer,
            ProgressListener listener) {
        this.loadBalancer = loadBalancer;
        this.workload = workload;
        this.networkConfig = networkConfig;
        this.placement = placement;
        this.schemes = schemes;
        this.listener = listener;
        reportsPosts = networkConfig.settings().get(EventKeys.POSTS);
        routes = networkConfig.routes();
        nicConfig = NicConfig.of(networkConfig);
        times = new MessageTimes(workload.size());
        dependencyTracker = new DependencyTracker(workload);
        connections = new Connection[workload.flows().size()];
        counters = new FlowCounters[connections.length];
        unpostedCounts = new int[connections.length];
        hosts = new Host[networkConfig.getFabric().getHostCount()];
        for (int host = 0; host < hosts.length; host++)
            hosts[host] = new Host(interconnect, host, this, schemes.size());
        for (QueuePair flow : workload.flows()) requireRoute(flow);
        for (ApplicationBinding binding : workload.getApplications())
            dependencyTracker.applications.add(new ApplicationDriver(this, binding));
        for (int message = 0; message < workload.size(); message++) {
            unpostedCounts[workload.flowIndex(message)]++;
            if (workload.operation(message).hasResponse()) flowsWithResponses.set(workload.flowIndex(message));
            if (workload.waits(message) == 0 && !dependencyTracker.isPostedByApplication(message))
                getHost(workload.flow(message).src()).schedulePost(message, 0);
        }
        for (Host host : hosts) host.executeAt(0, () -> {});
    }

    private void requireRoute(QueuePair flow) {
        int src = placement[flow.src()];
        int dst = placement[flow.dst()];
        if (!networkConfig.routes().hasRoute(src, dst)
                || !networkConfig.routes().hasRoute(dst, src)) {
            throw new BadInputException("Host " + workload.hosts().get(flow.dst()) + " is unreachable from host "
                    + workload.hosts().get(flow.src())
                    + ": no path of links and switches joins them. Add a link to the fabric.");
        }
    }

    /** Sets the routes for connections created from now on. Call only at a barrier. */
    public void reroute(Routes routes) {
        this.routes = routes;
        idealIsLowerBound = false; // The new path can be faster than the one that the ideal time assumes.
    }

    /**
     * Called at a barrier after a link's rate is reduced, which can shorten a cut-through packet's wait for its tail.
     */
    public void onLinkSlowed() {
        if (networkConfig.isCutThrough()) idealIsLowerBound = false;
    }

    /** Returns the path under the current routes or, if those no longer connect the hosts, under the initial routes. */
    Path findPath(Host from, Host to, int entropy) {
        return Path.create(from, to, routes.hasRoute(from.id, to.id) ? routes : networkConfig.routes(), entropy);
    }

    /** Returns the state of each application, in the workload's order. Call only at a barrier. */
    public Stream<Application.Execution> streamExecutions() {
        return dependencyTracker.applications.stream().map(ApplicationDriver::getExecution);
    }

    /** Returns every host of the fabric. */
    public List<Host> getHosts() {
        return Arrays.asList(hosts);
    }

    /** Returns a flow's counters, or null if it has not posted anything. */
    public @Nullable FlowCounters getCounters(int flow) {
        return counters[flow];
    }

    /** Returns a flow's connection, or null before its first post and after its last. Call only at a barrier. */
    public @Nullable Connection findConnection(int flow) {
        return connections[flow];
    }

    Host getHost(int workloadHost) {
        return hosts[placement[workloadHost]];
    }

    /**
     * Returns the connection for a message being posted. The reference is dropped at the flow's last post, to free
     * memory.
     */
    Connection acquireConnection(int message) {
        int flow = workload.flowIndex(message);
        Connection connection = connections[flow];
        if (connection == null) {
            BoundScheme scheme =
                    requireNonNull(schemes.get(workload.flow(message).traits().cc()));
            connection = new Connection(this, flow, scheme, flowsWithResponses.get(flow));
            counters[flow] = connection.counters;
        }
        connections[flow] = --unpostedCounts[flow] > 0 ? connection : null;
        return connection;
    }
}
