package dev.weir.emulator.switching;

import static java.util.Objects.requireNonNull;

import dev.weir.emulator.engine.Timer;
import dev.weir.emulator.fabric.Fabric;
import dev.weir.emulator.link.Descriptor;
import dev.weir.emulator.link.DescriptorQueue;
import dev.weir.emulator.link.Interconnect;
import dev.weir.emulator.model.CreditConfig;
import dev.weir.emulator.model.CreditKeys;
import dev.weir.emulator.model.LaneArbiter;
import dev.weir.emulator.model.NetworkConfig;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A cut-through InfiniBand switch. Packets are buffered per input port and lane, in one virtual output queue (VOQ) per
 * output. The VOQs of a buffer share its credits, which is how congestion spreads.
 */
final class CreditSwitch extends Switch {
    private final CreditPort[] ports;
    private final int controlLaneIndex;
    private final boolean isOldestFirst;
    private boolean hasOverrun;

    /**
     * One lane of one port: its output queue and its input buffer occupancy. The queue holds the head of each input's
     * VOQ, so inputs are served round-robin; the other packets wait in {@code voqs}.
     */
    private static final class VirtualLane extends DescriptorQueue {
        /** By input, the length of its VOQ and the packets after its head. Empty until the first packet queues. */
        int[] voqLengths = {};

        @Nullable
        DescriptorQueue[] voqs = {};

        long queuedBytes;
        long inputBytes;
        int inputBlocks;

        void addToVoq(long nowPs, long header, long reference, int inputCount) {
            if (voqLengths.length == 0) {
                voqLengths = new int[inputCount];
                voqs = new DescriptorQueue[inputCount];
            }
            int input = Descriptor.getInPort(header);
            DescriptorQueue queue = voqLengths[input]++ == 0 ? this : voqs[input];
            if (queue == null) {
                queue = new DescriptorQueue();
                voqs[input] = queue;
            }
            queue.addLast(nowPs, header, reference);
        }

        /** Removes the first packet, and appends the next one from its input. */
        void removeRoundRobin() {
            int input = Descriptor.getInPort(getFirstHeader());
            removeFirst();
            if (voqLengths.length == 0 || --voqLengths[input] == 0) return;
            DescriptorQueue voq = requireNonNull(voqs[input]);
            addLast(voq.getFirstArrivalPs(), voq.getFirstHeader(), voq.getFirstReference());
            voq.removeFirst();
        }
    }

    CreditSwitch(Interconnect interconnect, int id, NetworkConfig config, boolean isOldestFirst) {
        super(interconnect, id, config);
        this.isOldestFirst = isOldestFirst;
        controlLaneIndex = config.lanes().getControlLaneIndex();
        List<Fabric.Link> links = config.getFabric().getLinks(id);
        ports = new CreditPort[links.size()];
        for (int i = 0; i < ports.length; i++) ports[i] = new CreditPort(i, links.get(i), config);
        // Control lanes are rarely used, so allocate them last, away from the hot objects.
        for (CreditPort port : ports) port.lanes[controlLaneIndex] = new VirtualLane();
    }

    @Override
    public SwitchPort[] getPorts() {
        return ports;
    }

    @Override
    public long getInputBufferBytes(int port) {
        return (long) ports[port].capacityBlocks * CreditConfig.BLOCK_BYTES;
    }

    /** Called when the packet's header has crossed the switch; its tail may still be arriving. */
    @Override
    protected void receivePacket(long nowPs, long header, long reference) {
        CreditPort inputPort = ports[Descriptor.getInPort(header)];
        if (Descriptor.isLinkControl(header)) {
            inputPort.onLinkControl(nowPs, header);
            return;
        }
        // A packet can arrive while its predecessor is still delayed only just after a link rate reduction.
        if (inputPort.cutThroughTimer != null) inputPort.cutThroughTimer.onTimerExpired(nowPs);
        int outputIndex = selectOutputPort(header, reference);
        int wireBytes = Descriptor.getWireBytes(header);
        if (outputIndex < 0) {
            inputPort.returnCredits(nowPs, Descriptor.getLane(header), wireBytes);
            inputPort.dropPacket(getPacket(reference));
            return;
        }
        CreditPort outputPort = ports[outputIndex];
        // A faster output would underrun, so enqueuing is delayed by the difference in serialization time.
        long leadPs = inputPort.getSerializationPs(wireBytes) - outputPort.getSerializationPs(wireBytes);
        long nextReference = advanceRoute(header, reference);
        if (leadPs > 0) inputPort.delayEnqueue(nowPs + leadPs, header, nextReference, outputPort);
        else outputPort.enqueuePacket(nowPs, header, nextReference);
    }

    @Override
    public @Nullable String findInvariantViolation() {
        return hasOverrun ? "an input buffer was overrun" : null;
    }

    /** Delays one packet of an input until its faster output can transmit it without an underrun. */
    private final class CutThroughTimer extends Timer {
        private long header;
        private long reference;
        /** Null unless a packet is being delayed. */
        private @Nullable CreditPort outputPort;

        CutThroughTimer() {
            super(CreditSwitch.this);
        }

        @Override
        protected void onTimerExpired(long nowPs) {
            CreditPort port = outputPort;
            if (port == null) return;
            cancelTimer();
            outputPort = null;
            port.enqueuePacket(nowPs, header, reference);
        }
    }

    private final class CreditPort extends SwitchPort {
        private final VirtualLane[] lanes = new VirtualLane[controlLaneIndex + 1];
        private final LaneArbiter arbiter;
        private final int capacityBlocks;
        private @Nullable CutThroughTimer cutThroughTimer;
        private int backloggedLanes;

        CreditPort(int index, Fabric.Link link, NetworkConfig config) {
            super(CreditSwitch.this, index, link, config);
            capacityBlocks = requireNonNull(config.credits()).getCapacityBlocks(link.cable());
            config.settings().reportAuto(CreditKeys.BUFFER, (long) capacityBlocks * CreditConfig.BLOCK_BYTES);
            if (facesHost)
                config.settings().reportAuto(CreditKeys.HOST_RATE, link.cable().rateBps());
            arbiter = config.lanes().createArbiter();
            for (int i = 0; i < controlLaneIndex; i++) lanes[i] = new VirtualLane();
        }

        void delayEnqueue(long untilPs, long header, long reference, CreditPort outputPort) {
            if (cutThroughTimer == null) cutThroughTimer = new CutThroughTimer();
            cutThroughTimer.header = header;
            cutThroughTimer.reference = reference;
            cutThroughTimer.outputPort = outputPort;
            cutThroughTimer.scheduleNoLaterThan(untilPs);
        }

        @Override
        long getLaneBytes(int lane) {
            return lanes[lane].queuedBytes;
        }

        @Override
        void enqueuePacket(long nowPs, long header, long reference) {
            int lane = Descriptor.getLane(header);
            int wireBytes = Descriptor.getWireBytes(header);
            updateInputOccupancy(header, 1);
            if (nowPs >= busyUntilPs && (backloggedLanes | pausedLanes) == 0) {
                applyMarker(false, nowPs, header, reference, wireBytes);
                forwardPacket(nowPs, nowPs, header, reference);
                return;
            }
            if (isOldestFirst) lanes[lane].addLast(nowPs, header, reference);
            else lanes[lane].addToVoq(nowPs, header, reference, ports.length);
            lanes[lane].queuedBytes += wireBytes;
            backloggedLanes |= 1 << lane;
            updateQueueBytes(nowPs, wireBytes);
            applyMarker(false, nowPs, header, reference, 0);
            scheduleTransmit(nowPs, backloggedLanes);
        }

        @Override
        protected void onTimerExpired(long nowPs) {
            int ready = backloggedLanes & ~pausedLanes;
            if (ready != 0 && nowPs >= busyUntilPs) {
                int lane = ready >> controlLaneIndex != 0 ? controlLaneIndex : arbiter.selectLane(ready);
                VirtualLane queue = lanes[lane];
                long arrivalPs = queue.getFirstArrivalPs();
                long header = queue.getFirstHeader();
                long reference = queue.getFirstReference();
                int wireBytes = Descriptor.getWireBytes(header);
                queue.removeRoundRobin();
                queue.queuedBytes -= wireBytes;
                if (queue.isEmpty()) backloggedLanes &= ~(1 << lane);
                if (lane != controlLaneIndex) arbiter.recordTransmission(wireBytes);
                updateQueueBytes(nowPs, -wireBytes);
                forwardPacket(nowPs, arrivalPs, header, reference);
            }
            scheduleTransmit(nowPs, backloggedLanes);
        }

        @Override
        public int prefetchState() {
            VirtualLane lane = lanes[0];
            return super.prefetchState()
                    + (int) (getQueueBytes() + lane.inputBytes)
                    + (lane.isEmpty() ? 0 : (int) lane.getFirstHeader() + lane.voqLengths.length);
        }

        private void forwardPacket(long nowPs, long arrivalPs, long header, long reference) {
            updateInputOccupancy(header, -1);
            applyMarker(true, arrivalPs, header, reference, 0);
            sendPacket(nowPs, arrivalPs, header, reference);
            ports[Descriptor.getInPort(header)].returnCredits(
                    busyUntilPs, Descriptor.getLane(header), Descriptor.getWireBytes(header));
        }

        private void updateInputOccupancy(long header, int sign) {
            int lane = Descriptor.getLane(header);
            if (lane == controlLaneIndex) return;
            int wireBytes = Descriptor.getWireBytes(header);
            CreditPort inputPort = ports[Descriptor.getInPort(header)];
            VirtualLane inputLane = inputPort.lanes[lane];
            inputLane.inputBytes += (long) sign * wireBytes;
            inputLane.inputBlocks += sign * CreditConfig.countBlocks(wireBytes);
            if (inputLane.inputBlocks > inputPort.capacityBlocks) hasOverrun = true;
        }

        private void applyMarker(boolean isDeparture, long arrivalPs, long header, long reference, int bypassBytes) {
            int lane = Descriptor.getLane(header);
            if (getQueueBytes() + bypassBytes < markerThresholdBytes || lane == controlLaneIndex) return;
            invokeMarker(
                    isDeparture,
                    arrivalPs,
                    header,
                    reference,
                    this,
                    ports[Descriptor.getInPort(header)].lanes[lane].inputBytes,
                    lanes[lane].queuedBytes + bypassBytes);
        }

        @Override
        protected void onPauseChanged(long nowPs, int lane, boolean isPaused) {
            // Credits that arrive before the current transmission ends have not blocked the lane.
            if (!isPaused && nowPs > busyUntilPs && !lanes[lane].isEmpty()) lanesBlockedSinceDeparture |= 1 << lane;
        }

        @Override
        protected void forEachDescriptor(DescriptorQueue.Visitor visitor) {
            super.forEachDescriptor(visitor);
            if (cutThroughTimer != null && cutThroughTimer.outputPort != null)
                visitor.visitDescriptor(cutThroughTimer.header, cutThroughTimer.reference);
        }

        @Override
        public void forEachQueuedDescriptor(DescriptorQueue.Visitor visitor) {
            for (VirtualLane lane : lanes) {
                lane.forEachDescriptor((header, reference) -> {
                    visitor.visitDescriptor(header, reference);
                    DescriptorQueue voq = lane.voqs.length == 0 ? null : lane.voqs[Descriptor.getInPort(header)];
                    if (voq != null) voq.forEachDescriptor(visitor);
                });
            }
        }
    }
}
