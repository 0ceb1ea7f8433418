package dev.weir.emulator.switching;

import static java.util.Objects.requireNonNull;

import dev.weir.emulator.engine.Timer;
import dev.weir.emulator.link.Descriptor;
import dev.weir.emulator.link.DescriptorQueue;
import dev.weir.emulator.link.Endpoint;
import dev.weir.emulator.link.Packet;
import dev.weir.emulator.model.NetworkConfig;
import dev.weir.spi.feedback.Payload;
import dev.weir.spi.feedback.PayloadFormat;
import it.unimi.dsi.fastutil.objects.ObjectOpenHashSet;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.Set;

/**
 * Sends a marker's feedback packets from its switch. They are enqueued by a timer without delay, because the marker is
 * called while a port is in the middle of an enqueue or a dequeue.
 */
final class FeedbackSender extends Timer {
    private final Switch switchNode;
    private final NetworkConfig config;
    private final Queue<Packet> pendingPackets = new ArrayDeque<>();

    // The arguments and state of sendToQueuedFlows, as fields so that a call allocates nothing.
    private final Set<Endpoint> visitedEndpoints = new ObjectOpenHashSet<>();
    private final Payload broadcastFeedback = new Payload(PayloadFormat.EMPTY);
    private final DescriptorQueue.Visitor queuedPacketVisitor;
    private int broadcastLane;

    FeedbackSender(Switch switchNode, NetworkConfig config) {
        super(switchNode);
        this.switchNode = switchNode;
        this.config = config;
        queuedPacketVisitor = switchNode.createVisitor(this::visitQueuedPacket);
    }

    void sendToSource(Packet data, Payload feedback) {
        Packet packet = switchNode.allocatePacket();
        packet.initializeFeedback(requireNonNull(data.endpoint), feedback, config);
        packet.route = 0; // The stream's source route starts at the receiver, not at this switch.
        packet.inPort = data.inPort;
        pendingPackets.add(packet);
        scheduleNoLaterThan(switchNode.getNowPs());
    }

    void sendToQueuedFlows(SwitchPort port, int lane, Payload feedback) {
        broadcastLane = lane;
        broadcastFeedback.copyFrom(feedback);
        port.forEachQueuedDescriptor(queuedPacketVisitor);
        visitedEndpoints.clear();
    }

    private void visitQueuedPacket(Packet packet) {
        if (packet.kind == Packet.DATA
                && packet.lane == broadcastLane
                && visitedEndpoints.add(requireNonNull(packet.endpoint))) sendToSource(packet, broadcastFeedback);
    }

    @Override
    protected void onTimerExpired(long nowPs) {
        SwitchPort[] ports = switchNode.getPorts();
        while (!pendingPackets.isEmpty()) {
            Packet packet = pendingPackets.remove();
            long header = Descriptor.withInPort(Descriptor.createHeader(packet), packet.inPort);
            long reference = Descriptor.createReference(packet);
            int outputIndex = switchNode.selectOutputPort(header, reference);
            if (outputIndex < 0) {
                ports[packet.inPort].dropPacket(packet);
            } else {
                switchNode.portEventListener.onNotification(ports[outputIndex], packet);
                ports[outputIndex].enqueuePacket(nowPs, header, reference);
            }
        }
    }
}
