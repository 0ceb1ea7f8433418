package dev.weir.emulator.nic;

import static java.util.Objects.requireNonNull;

import dev.weir.emulator.engine.Timer;
import dev.weir.emulator.fabric.Fabric;
import dev.weir.emulator.link.Descriptor;
import dev.weir.emulator.link.Endpoint;
import dev.weir.emulator.link.Interconnect;
import dev.weir.emulator.link.Node;
import dev.weir.emulator.link.Packet;
import dev.weir.emulator.link.Port;
import dev.weir.emulator.model.NicProfile;
import dev.weir.spi.BadInputException;
import dev.weir.spi.control.Scheme;
import dev.weir.spi.workload.Workload;
import dev.weir.spi.workload.WorkloadBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A host: posts its messages when they are due, and dispatches arriving packets to their endpoints. */
public final class Host extends Node {
    public long dataPacketCount;
    public long requestPacketCount;
    public long ackPacketCount;
    public long notificationCount;

    /** The payload of every packet that arrived, in order or not. */
    public long arrivedPayloadBytes;

    /** The payload that arrived in order. */
    public long deliveredBytes;

    public long lastDeliveryPs;

    /** The number of messages that completed in less than their lower bound, which indicates a bug in the model. */
    public int idealTimeViolationCount;

    boolean muted;

    /** Null under the ideal NIC profile. */
    final @Nullable MessagePipeline pipeline;

    private final WorkloadDriver driver;
    private final NicPort[] ports;
    private final @Nullable Scheme[] localSchemes;
    /** Indexed by {@code scheme * ports.length + port}. */
    private final @Nullable NicReceivers[] nicReceivers;

    private final PostTimer postTimer;
    private final boolean usesCredits;
    private boolean isPrefetched;

    @SuppressWarnings("unused") // Keeps the loads from being eliminated; see LogicalProcess.prefetchState.
    private int prefetchChecksum;

    Host(Interconnect interconnect, int id, WorkloadDriver driver, int schemeCount) {
        super(interconnect, id);
        this.driver = driver;
        List<Fabric.Link> links = driver.networkConfig.getFabric().getLinks(id);
        ports = new NicPort[links.size()];
        for (int i = 0; i < ports.length; i++) ports[i] = new NicPort(this, i, links.get(i), driver.networkConfig);
        usesCredits = driver.networkConfig.credits() != null;
        localSchemes = new Scheme[schemeCount];
        nicReceivers = new NicReceivers[schemeCount * ports.length];
        postTimer = new PostTimer(driver.times.postedPs);
        NicProfile profile = driver.networkConfig.nicProfile();
        pipeline = profile == NicProfile.IDEAL ? null : new MessagePipeline(this, profile);
    }

    @Override
    public Port[] getPorts() {
        return ports;
    }

    /** Stops this host's flows from transmitting; it still receives and acknowledges. Call only at a barrier. */
    public void mute() {
        muted = true;
    }

    NicPort getPort(int index) {
        return ports[index];
    }

    /** Returns this host's instance of the scheme. The first call invokes the plugin. */
    Scheme getLocalScheme(BoundScheme boundScheme) {
        Scheme scheme = localSchemes[boundScheme.index()];
        if (scheme == null)
            localSchemes[boundScheme.index()] = scheme = boundScheme.scheme().onHost(id);
        return scheme;
    }

    /** Returns the factory of the scheme's receivers on {@code port}. The first call invokes the plugin. */
    NicReceivers getReceivers(BoundScheme boundScheme, NicPort port) {
        int index = boundScheme.index() * ports.length + port.index;
        NicReceivers receivers = nicReceivers[index];
        if (receivers == null) {
            receivers = new NicReceivers(
                    port,
                    boundScheme.name(),
                    getLocalScheme(boundScheme),
                    driver.networkConfig.getFabric().getName(id));
            nicReceivers[index] = receivers;
        }
        return receivers;
    }

    @Override
    protected void receivePacket(long nowPs, long header, long reference) {
        if (Descriptor.isLinkControl(header)) {
            ports[Descriptor.getInPort(header)].onLinkControl(nowPs, header);
        } else {
            Packet packet = loadPacket(header, reference);
            if (usesCredits) ports[packet.inPort].drain(nowPs, packet);
            arrivedPayloadBytes += packet.payloadBytes;
            requireNonNull(packet.endpoint).receivePacket(nowPs, packet);
        }
    }

    /** Counts a packet that has just arrived as dropped. */
    void discard(Packet packet) {
        arrivedPayloadBytes -= packet.payloadBytes;
        ports[packet.inPort].dropPacket(packet);
    }

    /** A packet has left the cache while it crossed even a small fabric, and a batch of loads overlaps the misses. */
    @Override
    protected void prepareArrivals() {
        if (!isPrefetched && getInboxSize() > 1) prefetchChecksum = prefetchInbox();
        isPrefetched = false;
    }

    @Override
    protected int prefetchInbox() {
        isPrefetched = true;
        int checksum = 0;
        for (int i = 0; i < getInboxSize(); i++) {
            if (!Descriptor.isLinkControl(getInboxHeader(i)))
                checksum += getPacket(getInboxReference(i)).prefetchFields();
        }
        return checksum;
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Identity is intended: equals would load the endpoint.
    protected int prefetchHandlers() {
        int count = getInboxSize();
        int sum = count == 0 ? 0 : ports[Descriptor.getInPort(getInboxHeader(0))].prefetchState();
        // Typically the data of one flow alternates with the ACKs of another.
        Endpoint previous = null;
        Endpoint secondPrevious = null;
        for (int i = 0; i < count; i++) {
            Endpoint target =
                    Descriptor.isLinkControl(getInboxHeader(i)) ? null : getPacket(getInboxReference(i)).endpoint;
            if (target == null || target == previous || target == secondPrevious) continue;
            sum += target.prefetchState();
            secondPrevious = previous;
            previous = target;
        }
        return sum;
    }

    /** Runs {@code action} once at {@code timePs}. */
    void scheduleAction(long timePs, Runnable action) {
        new Timer(this) {
            @Override
            protected void onTimerExpired(long nowPs) {
                action.run();
            }
        }.scheduleNoLaterThan(timePs);
    }

    /** Schedules the post of {@code message}, whose last dependency was satisfied at {@code readyPs}. */
    void schedulePost(int message, long readyPs) {
        Workload workload = driver.workload;
        long postPs =
                Math.max(workload.startPs(message), driver.clock.toReportedPs(readyPs) + workload.delayPs(message));
        if (postPs > 2 * WorkloadBuilder.MAX_TIME_PS) {
            throw new BadInputException(
                    "The delays before message " + workload.id(message) + " sum to more than the limit of 60 days.");
        }
        driver.times.postedPs[message] = postPs;
        postTimer.queue.add(message);
        postTimer.scheduleNoLaterThan(driver.clock.toEnginePs(postPs));
    }

    /** Returns the engine time of the next scheduled post, or {@link Timer#NEVER}. */
    public long getNextPostPs() {
        return postTimer.queue.isEmpty()
                ? Timer.NEVER
                : driver.clock.toEnginePs(driver.times.postedPs[postTimer.queue.peekFirst()]);
    }

    /** Brings the scheduled posts forward after a skip. Call only at a barrier. */
    public void reschedulePosts(long nowPs) {
        executeAt(nowPs, () -> postTimer.scheduleNoLaterThan(getNextPostPs()));
    }

    /** Posts messages when they are due. */
    private final class PostTimer extends Timer {
        final PostQueue queue;

        PostTimer(long[] postPs) {
            super(Host.this);

            queue = new PostQueue(postPs);
        }

        @Override
        protected void onTimerExpired(long nowPs) {
            while (getNextPostPs() <= nowPs) {
                int message = queue.removeFirst();
                driver.acquireConnection(message).post(nowPs, message);
            }
            scheduleNoLaterThan(getNextPostPs());
        }
    }
}
