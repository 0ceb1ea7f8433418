package dev.weir.emulator.switching;

import static java.util.Objects.requireNonNull;

import dev.weir.emulator.fabric.Cable;
import dev.weir.emulator.fabric.Fabric;
import dev.weir.emulator.fabric.Routes;
import dev.weir.emulator.link.Descriptor;
import dev.weir.emulator.link.Interconnect;
import dev.weir.emulator.link.Node;
import dev.weir.emulator.link.Packet;
import dev.weir.emulator.link.SourceRoute;
import dev.weir.emulator.model.NetworkConfig;
import dev.weir.emulator.plugin.BoundLoadBalancer;
import dev.weir.emulator.plugin.PluginException;
import dev.weir.emulator.plugin.PluginTimer;
import dev.weir.spi.control.ControlRules;
import dev.weir.spi.marking.Marker;
import dev.weir.spi.marking.MarkerProvider;
import dev.weir.spi.marking.Marks;
import dev.weir.spi.marking.SwitchInfo;
import dev.weir.spi.param.Settings;
import dev.weir.spi.routing.RoutingSwitch;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** The logic common to all switches: routing and ECN marking. */
public abstract class Switch extends Node {
    private Routes routes;
    private boolean isRerouted;
    private @Nullable PortSelectorAdapter portSelector;

    @SuppressWarnings("this-escape") // The view only stores the reference.
    private final PacketView packetView = new PacketView(this);

    private @Nullable Marker marker;
    private String markerName = "";

    /** Null until the marker sets a timer. */
    @Nullable
    PluginTimer markerTimer;

    protected Switch(Interconnect interconnect, int id, NetworkConfig config) {
        super(interconnect, id);
        routes = config.routes();
    }

    /** Replaces the routing tables. Call only between windows. */
    public final void setRoutes(Routes routes) {
        this.routes = routes;
        isRerouted = true;
    }

    @Override
    public abstract SwitchPort[] getPorts();

    /** Returns the bytes that one lane of input {@code port} can buffer before flow control stops its sender. */
    public abstract long getInputBufferBytes(int port);

    /** Returns a message if the buffer accounts differ from the queues or exceed the buffer size; otherwise null. */
    public abstract @Nullable String findInvariantViolation();

    /** Creates this switch's marker from {@code provider}. */
    public final void installMarker(MarkerProvider provider, Settings settings, NetworkConfig config) {
        List<SwitchInfo.PortInfo> portInfos = new ArrayList<>();
        for (SwitchPort port : getPorts()) {
            Fabric.Link link = port.link;
            portInfos.add(new SwitchInfo.PortInfo(
                    link.number(), link.cable().rateBps(), port.facesHost, getInputBufferBytes(port.index)));
        }
        int fullPacketWireBytes = config.framing().getFullPacketBytes(config.mtuBytes());
        markerName = provider.name();
        SwitchInfo info = new SwitchInfo(
                List.copyOf(portInfos),
                config.lanes().getDataLaneCount(),
                fullPacketWireBytes,
                getRandom().split());
        Marker instance = PluginException.callPlugin(markerName, () -> requireNonNull(provider.create(settings, info)));
        for (SwitchPort port : getPorts())
            port.markerThresholdBytes =
                    PluginException.callPlugin(markerName, () -> instance.watchesFromBytes(port.index));
        marker = instance;
        MarkerContext context = new MarkerContext(this, config, markerName, instance);
        packetView.context = context;
        executeAt(0, () -> PluginException.runPlugin(markerName, () -> instance.onStart(context)));
    }

    /** Creates this switch's port selector, if {@code loadBalancer} has a switch side. */
    public final void installLoadBalancer(BoundLoadBalancer loadBalancer, NetworkConfig config) {
        long maxPacketTimePs = Cable.computeSerializationPs(
                Cable.computeByteTime(config.getFabric().getMinHostRateBps()), config.maxWireBytes());
        RoutingSwitch info = new RoutingSwitch(getPorts().length, maxPacketTimePs, getRandom());
        PluginException.callPlugin(
                        loadBalancer.name(),
                        () -> Optional.ofNullable(loadBalancer.instance().createPortSelector(info)))
                .ifPresent(selector -> portSelector = new PortSelectorAdapter(this, loadBalancer.name(), selector));
    }

    /** Passes the new rate of {@code port} to the marker, whose threshold can depend on it. */
    final void onPortRateChanged(SwitchPort port) {
        if (marker == null) return;
        try {
            marker.onRateChanged(getNowPs(), port.index, port.getRateBps());
            port.markerThresholdBytes = marker.watchesFromBytes(port.index);
        } catch (Throwable e) {
            throw wrapMarkerException(e);
        }
    }

    /** Returns the switch's name, for error messages. */
    final String describe() {
        return "switch " + routes.getFabric().getName(id);
    }

    @Override
    protected final int prefetchInbox() {
        int checksum = 0;
        // Every second descriptor covers all cache lines.
        for (int i = 0; i < getInboxSize(); i += 2) checksum += (int) getInboxHeader(i);
        return checksum;
    }

    @Override
    protected final int prefetchHandlers() {
        SwitchPort[] ports = getPorts();
        int packetCount = getInboxSize();
        int checksum = packetView.output();
        if (packetCount >= ports.length / 2) {
            for (SwitchPort port : ports) checksum += port.prefetchState();
            for (SwitchPort port : ports) checksum += port.prefetchQueuedPackets();
            return checksum;
        }
        for (int i = 0; i < packetCount; i++) {
            long header = getInboxHeader(i);
            int outputIndex = Descriptor.allowsAnyPath(header)
                    ? SourceRoute.UNKNOWN
                    : SourceRoute.peekNextPort(Descriptor.getRoute(getInboxReference(i)));
            checksum += ports[Descriptor.getInPort(header)].prefetchState()
                    + (outputIndex >= 0 && outputIndex < ports.length ? ports[outputIndex].prefetchState() : 0);
        }
        return checksum;
    }

    /** Returns the index of the packet's output port, or -1 if there is no route. */
    final int selectOutputPort(long header, long reference) {
        int route = Descriptor.getRoute(reference);
        if (Descriptor.allowsAnyPath(header)) {
            int[] candidates = routes.getPorts(id, streamTable.getDestination(route));
            if (candidates.length <= 1) return candidates.length == 0 ? -1 : candidates[0];
            return portSelector != null
                    ? portSelector.selectPort(header, reference, candidates)
                    : Routes.selectBySeededHash(id, candidates, getPacket(reference).entropy);
        }
        int port = SourceRoute.peekNextPort(route);
        if (port != SourceRoute.UNKNOWN && !isRerouted) return port;
        Packet packet = getPacket(reference);
        return routes.selectPort(id, packet.destination, packet.entropy);
    }

    /** Returns the reference that the next switch needs. */
    static long advanceRoute(long header, long reference) {
        return Descriptor.allowsAnyPath(header)
                ? reference
                : Descriptor.withRoute(reference, SourceRoute.advance(Descriptor.getRoute(reference)));
    }

    /**
     * Visits this switch's candidate output ports for the first {@code maxPacketCount} packets queued at {@code
     * upstreamPort}. Call only between windows.
     */
    public final void forEachDownstreamPort(SwitchPort upstreamPort, int maxPacketCount, IntConsumer action) {
        int[] visitedCount = {0};
        upstreamPort.forEachQueuedPacket(packet -> {
            if (visitedCount[0]++ >= maxPacketCount) return;
            for (int port : routes.getPorts(id, packet.destination)) action.accept(port);
        });
    }

    /** Calls the marker for a packet that was enqueued or is departing, and sets the marks that it returns. */
    final void invokeMarker(
            boolean isDeparture,
            long arrivalPs,
            long header,
            long reference,
            SwitchPort outputPort,
            long inputBytes,
            long outputBytes) {
        Marker installedMarker = requireNonNull(marker);
        packetView.bindPacket(arrivalPs, header, reference, outputPort, inputBytes, outputBytes);
        if (markerTimer != null) markerTimer.onPacket(getNowPs());
        int marks;
        try {
            marks = isDeparture
                    ? installedMarker.onDeparture(getNowPs(), packetView)
                    : installedMarker.onArrival(getNowPs(), packetView);
        } catch (Throwable e) {
            throw wrapMarkerException(e);
        }
        if (marks == Marks.NONE) return;
        String violation = ControlRules.findMarksViolation(marks);
        if (violation != null) throw PluginException.create(markerName, describe(), getNowPs(), violation, null);
        if (Descriptor.getKind(header) != Packet.DATA) return;
        Packet packet = getPacket(reference);
        if (Marks.congested(marks & ~packet.marks)) {
            outputPort.getCounters().markCount++;
            portEventListener.onMark(outputPort, packet);
        }
        packet.marks |= (byte) marks;
    }

    private PluginException wrapMarkerException(Throwable thrown) {
        return PluginException.wrapThrowable(markerName, describe(), getNowPs(), thrown);
    }
}
