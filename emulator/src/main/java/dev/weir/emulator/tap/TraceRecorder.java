package dev.weir.emulator.tap;

import static java.util.Objects.requireNonNull;

import dev.weir.emulator.fabric.Fabric;
import dev.weir.emulator.link.Node;
import dev.weir.emulator.link.Packet;
import dev.weir.emulator.link.Port;
import dev.weir.emulator.link.TransmitListener;
import dev.weir.emulator.model.CreditConfig;
import dev.weir.emulator.model.ModelKeys;
import dev.weir.emulator.model.NetworkConfig;
import dev.weir.emulator.nic.SentPacket;
import dev.weir.spi.BadInputException;
import dev.weir.spi.LinkLayer;
import dev.weir.spi.param.Unit;
import dev.weir.spi.trace.PacketRecord;
import dev.weir.spi.trace.TraceListener;
import dev.weir.spi.workload.QueuePair;
import dev.weir.spi.workload.Workload;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Taps ports, and passes their frames to a {@link TraceListener} in time order, on the engine's thread. */
public final class TraceRecorder {
    private static final int MAX_PAUSE_QUANTA = 0xffff;
    private static final int BLOCK_COUNT_MASK = 0xfff;
    private static final long LOCAL_MAC = 0x02L << 40;
    private static final String LINK_SEPARATOR = "..";

    private final NetworkConfig networkConfig;
    private final Workload workload;
    private final int[] placement;
    private final List<Node> nodes;
    private final List<String> nodeNames;
    private final boolean infiniband;
    private final int[] priorityOfLane;
    private final PacketRecord record = new PacketRecord();
    /**
     * Link control frames are scheduled ahead of their transmission, and are held here to keep the output in time
     * order.
     */
    private final PriorityQueue<PendingFrame> pendingFrames = new PriorityQueue<>(
            Comparator.comparingLong(PendingFrame::timePs).thenComparingLong(PendingFrame::sequenceNumber));

    private @Nullable TraceListener listener;
    private long controlFrameCount;

    private record PendingFrame(long timePs, long sequenceNumber, Runnable emitAction) {}

    /** Creates a recorder for a network that has not started. {@link #installTaps} attaches it to ports. */
    public TraceRecorder(
            NetworkConfig networkConfig, Workload workload, int[] placement, List<Node> nodes, String[] nodeNames) {
        this.networkConfig = networkConfig;
        this.workload = workload;
        this.placement = placement;
        this.nodes = nodes;
        this.nodeNames = Arrays.asList(nodeNames);
        infiniband = getLinkLayer() == LinkLayer.IB;
        priorityOfLane = new int[networkConfig.lanes().getDataLaneCount()];
    }

    public LinkLayer getLinkLayer() {
        return networkConfig.settings().get(ModelKeys.LINK);
    }

    /**
     * Selects the links to record.
     *
     * @param links each a node name, for all its links, or "A..B", for the links between two nodes; if empty, the
     * egress of every NIC
     */
    public void installTaps(List<String> links) {
        HeaderEncoder headers = new HeaderEncoder(
                workload, HostAddresses.assignAddresses(workload.hosts(), placement, getLinkLayer()), getLinkLayer());
        for (QueuePair flow : workload.flows())
            priorityOfLane[networkConfig.lanes().getLaneIndex(flow.traits().priority())] =
                    flow.traits().priority();
        Map<Port, Integer> channels = new HashMap<>();
        for (String name : links) assignChannels(name, channels);
        for (Node node : nodes) {
            boolean host = networkConfig.getFabric().isHost(node.id);
            for (Port port : node.getPorts()) {
                Integer channel = channels.get(port);
                if (host || channel != null)
                    port.tap = new PortTap(port, headers, host, links.isEmpty() || channel != null, channel);
            }
        }
    }

    /** Sets the listener for the tapped frames. Call before the run starts. */
    public void setListener(TraceListener listener) {
        this.listener = listener;
    }

    private void assignChannels(String name, Map<Port, Integer> channels) {
        int separatorIndex = nodeNames.contains(name) ? -1 : name.indexOf(LINK_SEPARATOR);
        int firstNode = findNode(separatorIndex < 0 ? name : name.substring(0, separatorIndex));
        int secondNode = separatorIndex < 0 ? -1 : findNode(name.substring(separatorIndex + LINK_SEPARATOR.length()));
        boolean found = false;
        for (Port port : nodes.get(firstNode).getPorts()) {
            if (secondNode >= 0 && port.link.peer() != secondNode) continue;
            found = true;
            channels.putIfAbsent(port, channels.size());
            channels.putIfAbsent(nodes.get(port.link.peer()).getPorts()[port.link.peerPort()], channels.size());
        }
        if (!found) throw new BadInputException("There is no link " + BadInputException.quote(name) + " to tap.");
    }

    private int findNode(String name) {
        Fabric fabric = networkConfig.getFabric();
        for (int node = 0; node < fabric.getNodeCount(); node++) {
            if (nodeNames.get(node).equalsIgnoreCase(name.strip())) return node;
        }
        for (int node = 0; node < fabric.getNodeCount(); node++) {
            if (fabric.getName(node).equalsIgnoreCase(name.strip())) return node;
        }
        for (int host = 0; host < fabric.getHostCount(); host++) {
            if (Integer.toString(host).equals(name.strip())) return host;
        }
        throw new BadInputException("There is no host or switch " + BadInputException.quote(name)
                + " to tap. Name one as ports.csv does, such as " + nodeNames.getFirst() + " or "
                + nodeNames.getLast() + ", or a link as A..B.");
    }

    /** Emits the pending link control frames up to {@code timePs}. */
    public void flush(long timePs) {
        while (!pendingFrames.isEmpty() && pendingFrames.element().timePs <= timePs)
            pendingFrames.remove().emitAction.run();
    }

    private static long computeMacAddress(int node, int port) {
        return LOCAL_MAC | (long) node << 16 | port;
    }

    private final class PortTap implements TransmitListener {
        private final Port port;
        private final HeaderEncoder headers;
        private final boolean atHost;
        private final boolean recorded;
        /** The channel index of this link direction, or null if the link is not tapped. */
        private final @Nullable Integer channel;

        private final int[] blocksSent = new int[priorityOfLane.length + 1];
        private final int[] creditLimits = new int[priorityOfLane.length];
        private final boolean[] creditsReported = new boolean[priorityOfLane.length];

        PortTap(Port port, HeaderEncoder headers, boolean atHost, boolean recorded, @Nullable Integer channel) {
            this.port = port;
            this.headers = headers;
            this.atHost = atHost;
            this.recorded = recorded;
            this.channel = channel;
            CreditConfig credits = networkConfig.credits();
            if (credits != null) Arrays.fill(creditLimits, credits.getCapacityBlocks(port.link.cable()));
        }

        @Override
        public void onTransmit(long startPs, long header, long reference) {
            Packet packet = port.node.getPacket(reference);

            // A real port sends flow control packets periodically; a reader needs an initial one to track the credit
            // balance.
            if (infiniband && channel != null && packet.lane < creditsReported.length && !creditsReported[packet.lane])
                scheduleEmission(startPs, createCreditUpdate(startPs / Unit.PS_PER_NS, channel, packet.lane));
            blocksSent[packet.lane] += CreditConfig.countBlocks(packet.wireBytes);
            SentPacket copy = SentPacket.of(packet);
            port.node.deferToBarrier(() -> emitPacket(startPs, copy));
        }

        private void emitPacket(long startPs, SentPacket packet) {
            if (atHost) headers.recordTransmission(packet);
            if (!recorded) return;
            flush(startPs);
            record.clear();
            record.timeNs = startPs / Unit.PS_PER_NS;
            record.channel = !infiniband
                    ? computeMacAddress(port.link.peer(), port.link.peerPort())
                    : channel == null ? 0 : channel;
            record.vlanTagged = networkConfig.settings().get(ModelKeys.FRAME_VLAN);
            headers.encode(packet, record);
            requireNonNull(listener).packet(record);
        }

        @Override
        public void onControlFrame(long startPs, byte kind, int lane, int blockCount) {
            if (channel == null) return;
            long timeNs = startPs / Unit.PS_PER_NS;

            Runnable emitAction;
            if (kind == Packet.CREDIT) {
                creditLimits[lane] += blockCount;
                emitAction = createCreditUpdate(timeNs, channel, lane);
            } else {
                int quanta = kind == Packet.PAUSE ? MAX_PAUSE_QUANTA : 0;
                emitAction = () -> requireNonNull(listener)
                        .pause(timeNs, computeMacAddress(port.node.id, port.index), priorityOfLane[lane], quanta);
            }
            scheduleEmission(startPs, emitAction);
        }

        private Runnable createCreditUpdate(long timeNs, int direction, int lane) {
            creditsReported[lane] = true;
            int sent = blocksSent[lane] & BLOCK_COUNT_MASK;
            int limit = creditLimits[lane] & BLOCK_COUNT_MASK;
            return () -> requireNonNull(listener).credit(timeNs, direction, lane, sent, limit);
        }

        private void scheduleEmission(long startPs, Runnable emitAction) {
            port.node.deferToBarrier(
                    () -> pendingFrames.add(new PendingFrame(startPs, controlFrameCount++, emitAction)));
        }
    }
}
