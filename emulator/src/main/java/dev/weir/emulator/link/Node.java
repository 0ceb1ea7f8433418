package dev.weir.emulator.link;

import dev.weir.emulator.engine.LogicalProcess;
import java.util.Arrays;
import java.util.function.Consumer;

/**
 * A host or a switch: a logical process with ports and an inbox of packets. Its overrides are final, so the scheduler's
 * calls have a single target.
 */
public abstract class Node extends LogicalProcess {
    /** Receives the marks, notifications, pauses and drops of this node's ports. */
    public PortEventListener portEventListener = PortEventListener.NO_OP;

    /** The number of data packets that this node's ports have sent. */
    public long dataPacketHopCount;

    public final StreamTable streamTable;

    final Interconnect interconnect;
    final Outbox outbox;
    final PacketPool packetPool;
    private final PacketStore packetStore;
    private final ArrivalBatch batch;
    /** The {@link Descriptor}s of the packets on their way to this node, in send order. */
    private long[] inbox = new long[4 * Descriptor.LENGTH];

    private int inboxSize;

    protected Node(Interconnect interconnect, int id) {
        super(interconnect.engine, id);
        this.interconnect = interconnect;
        streamTable = interconnect.streamTable;
        Interconnect.WorkerBuffers buffers = interconnect.getWorkerBuffers(id);
        outbox = buffers.outbox();
        packetPool = buffers.packetPool();
        packetStore = interconnect.packetStore;
        batch = buffers.arrivalBatch();
    }

    /** Returns the ports by index. The caller must not modify the array. */
    public abstract Port[] getPorts();

    /** Handles the {@link Descriptor} of a packet or link control frame that has arrived. */
    protected abstract void receivePacket(long nowPs, long header, long reference);

    /** Called at the start of each of the node's windows. */
    protected void prepareArrivals() {}

    /** Returns the header of inbox entry {@code index}, for prefetching. */
    protected final long getInboxHeader(int index) {
        return inbox[Descriptor.LENGTH * index + Descriptor.HEADER];
    }

    protected final long getInboxReference(int index) {
        return inbox[Descriptor.LENGTH * index + Descriptor.REFERENCE];
    }

    public final Packet getPacket(long reference) {
        return packetStore.getPacket(Descriptor.getHandle(reference));
    }

    /** Returns the packet of a descriptor at this node, with its input port set. */
    public final Packet loadPacket(long header, long reference) {
        Packet packet = getPacket(reference);
        packet.inPort = (short) Descriptor.getInPort(header);
        return packet;
    }

    /** Returns a visitor that passes each descriptor's packet to {@code action}, and skips link control frames. */
    public final DescriptorQueue.Visitor createVisitor(Consumer<Packet> action) {
        return (header, reference) -> {
            if (!Descriptor.isLinkControl(header)) action.accept(loadPacket(header, reference));
        };
    }

    final int prefetchForDelivery() {
        return (int) (inbox[Math.min(inbox.length - 1, Descriptor.LENGTH * inboxSize)] + getNextEventPs());
    }

    @Override
    protected final int getInboxSize() {
        return inboxSize;
    }

    /** Returns a pooled packet. The caller must initialize every field . */
    public final Packet allocatePacket() {
        return packetPool.allocatePacket();
    }

    public final void recyclePacket(Packet packet) {
        packetPool.recyclePacket(packet);
    }

    /** Visits every packet that is queued in this node, in its inbox or in one of its delay lines. */
    public void forEachPacket(Consumer<Packet> action) {
        DescriptorQueue.Visitor visitor = createVisitor(action);
        for (int i = 0; i < inboxSize; i++) visitor.visitDescriptor(getInboxHeader(i), getInboxReference(i));
        for (Port port : getPorts()) port.forEachDescriptor(visitor);
    }

    final void deliverPacket(long arrivalPs, long header, long reference) {
        int index = Descriptor.LENGTH * inboxSize++;
        if (index == inbox.length) inbox = Arrays.copyOf(inbox, 2 * index);
        long[] descriptors = inbox;
        descriptors[index + Descriptor.ARRIVAL] = arrivalPs;
        descriptors[index + Descriptor.HEADER] = header;
        descriptors[index + Descriptor.REFERENCE] = reference;
        scheduleEvent(arrivalPs);
    }

    @Override
    protected final long runWindow(long startPs, long endPs) {
        long[] descriptors = inbox;
        prepareArrivals();
        int arrivalCount = batch.sortArrivals(descriptors, inboxSize, startPs, endPs);
        long[] keys = batch.getKeys();
        for (int keyIndex = 0; keyIndex < arrivalCount; keyIndex++) {
            long arrivalPs = startPs + ArrivalBatch.getOffsetPs(keys[keyIndex]);
            // Timers precede arrivals at the same time, so a port whose transmission has just ended is idle.
            advanceTo(arrivalPs);
            int index = Descriptor.LENGTH * ArrivalBatch.getInboxIndex(keys[keyIndex]);
            receivePacket(arrivalPs, descriptors[index + Descriptor.HEADER], descriptors[index + Descriptor.REFERENCE]);
        }
        inboxSize -= arrivalCount;
        return finishWindow(endPs, arrivalCount, batch.retainLatePackets(descriptors));
    }
}
