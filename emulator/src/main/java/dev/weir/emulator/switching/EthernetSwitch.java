package dev.weir.emulator.switching;

import dev.weir.emulator.fabric.Fabric;
import dev.weir.emulator.link.Descriptor;
import dev.weir.emulator.link.DescriptorQueue;
import dev.weir.emulator.link.Interconnect;
import dev.weir.emulator.link.Packet;
import dev.weir.emulator.model.Framing;
import dev.weir.emulator.model.LaneArbiter;
import dev.weir.emulator.model.LossKeys;
import dev.weir.emulator.model.NetworkConfig;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A store-and-forward switch with a queue for each output port and priority, in one {@link SharedBuffer}. */
final class EthernetSwitch extends Switch {
    private static final int HEADER_QUEUE_FACTOR = 2;

    private final SharedBuffer buffer;
    private final EthernetPort[] ports;
    /** Indexed by {@code lane * ports.length + port}. */
    private final SharedBuffer.Account[] accounts;
    /** Indexed likewise, and also for the control lane. */
    private final TrafficClassQueue[] queues;

    private final boolean isPfcEnabled;

    private final long reactionPs;
    private final int controlLaneIndex;

    /** The output queue of one priority of one port. */
    private static final class TrafficClassQueue extends DescriptorQueue {

        long queuedBytes;

        @Nullable
        PfcWatchdog watchdog;

        /** The packets that have contended for the last slot, and the arrival time of the one that holds it. */
        int contenderCount;

        long holderArrivalPs = -1;
    }

    EthernetSwitch(
            Interconnect interconnect,
            int id,
            NetworkConfig config,
            SharedBuffer.BufferConfig bufferConfig,
            List<SharedBuffer.BufferConfig> portConfigs) {
        super(interconnect, id, config);

        List<Fabric.Link> links = config.getFabric().getLinks(id);
        buffer = new SharedBuffer(bufferConfig, portConfigs, config.getFabric().getName(id), links);
        isPfcEnabled = bufferConfig.isPfcEnabled();
        reactionPs = bufferConfig.reactionPs();
        controlLaneIndex = config.lanes().getControlLaneIndex();
        ports = new EthernetPort[links.size()];
        queues = new TrafficClassQueue[(controlLaneIndex + 1) * ports.length];
        Arrays.setAll(queues, _ -> new TrafficClassQueue());
        for (int i = 0; i < ports.length; i++) ports[i] = new EthernetPort(i, links.get(i), config);

        accounts = new SharedBuffer.Account[controlLaneIndex * ports.length];
        Arrays.setAll(
                accounts,
                i -> buffer.createAccount(
                        i % ports.length, links.get(i % ports.length).cable()));
        for (int port = 0; port < ports.length; port++) {
            // A port with the cable of the previous one has its values too.
            if (port == 0 || !links.get(port).cable().equals(links.get(port - 1).cable()))
                buffer.reportAutoValues(config.settings(), getAccount(port, 0));
        }
    }

    @Override
    public SwitchPort[] getPorts() {
        return ports;
    }

    @Override
    public long getInputBufferBytes(int port) {
        return buffer.getLimitBytes(getAccount(port, 0));
    }

    private SharedBuffer.Account getAccount(int port, int lane) {
        return accounts[lane * ports.length + port];
    }

    private void resumeIfDrained(long nowPs, SharedBuffer.Account account, int lane) {
        if (account.isPausing && buffer.canResume(account)) {
            account.isPausing = false;
            ports[account.port].sendPause(nowPs, lane, false, Framing.PAUSE_BYTES, reactionPs);
        }
    }

    @Override
    protected void receivePacket(long nowPs, long header, long reference) {
        if (Descriptor.isLinkControl(header)) {
            ports[Descriptor.getInPort(header)].onLinkControl(nowPs, header);
            return;
        }
        int outputIndex = selectOutputPort(header, reference);
        if (outputIndex < 0) ports[Descriptor.getInPort(header)].dropPacket(getPacket(reference));
        else ports[outputIndex].enqueuePacket(nowPs, header, advanceRoute(header, reference));
    }

    @Override
    public @Nullable String findInvariantViolation() {
        long unaccountedBytes = 0;
        for (EthernetPort port : ports) {
            for (int lane = 0; lane < controlLaneIndex; lane++) {
                unaccountedBytes += port.getQueue(lane).queuedBytes
                        - getAccount(port.index, lane).getTotalBytes();
            }
        }
        if (buffer.isOverrun()) return "the shared buffer is overrun";
        return unaccountedBytes == 0 ? null : unaccountedBytes + " queued bytes are in no buffer account";
    }

    private final class EthernetPort extends SwitchPort {

        private int backloggedLanes;
        private final LaneArbiter arbiter;

        EthernetPort(int index, Fabric.Link link, NetworkConfig config) {
            super(EthernetSwitch.this, index, link, config);
            arbiter = config.lanes().createArbiter();

            long watchdogPs = facesHost ? 0 : config.settings().get(LossKeys.WATCHDOG);
            for (int i = 0; watchdogPs > 0 && i < controlLaneIndex; i++) {
                int lane = i;
                getQueue(i).watchdog =
                        new PfcWatchdog(EthernetSwitch.this, watchdogPs, nowPs -> flushLane(nowPs, lane));
            }
        }

        private TrafficClassQueue getQueue(int lane) {
            return queues[lane * ports.length + index];
        }

        @Override
        long getLaneBytes(int lane) {
            return getQueue(lane).queuedBytes;
        }

        @Override
        void enqueuePacket(long nowPs, long header, long reference) {
            int lane = Descriptor.getLane(header);
            int wireBytes = Descriptor.getWireBytes(header);
            if (nowPs >= busyUntilPs && (backloggedLanes | pausedLanes) == 0) {
                // The port is idle, so the packet bypasses the buffer.
                applyMarker(false, nowPs, header, reference, wireBytes);
                applyMarker(true, nowPs, header, reference, 0);
                sendPacket(nowPs, nowPs, header, reference);
            } else if (lane == controlLaneIndex || admitPacket(nowPs, header)) {
                TrafficClassQueue queue = getQueue(lane);
                queue.addLast(nowPs, header, reference);
                queue.queuedBytes += wireBytes;
                backloggedLanes |= 1 << lane;
                updateQueueBytes(nowPs, wireBytes);
                applyMarker(false, nowPs, header, reference, 0);
                scheduleTransmit(nowPs, backloggedLanes);
            } else if (isPfcEnabled) {
                dropOrTrim(nowPs, header, reference);
            } else {
                contendForLastSlot(nowPs, header, reference);
            }
        }

        /**
         * Gives each packet that arrives at a full queue the same chance of its last slot, by reservoir sampling, and drops
         * the loser. With plain tail drop, the input whose packets arrive first after each departure would never lose one.
         */
        private void contendForLastSlot(long nowPs, long header, long reference) {
            TrafficClassQueue queue = getQueue(Descriptor.getLane(header));
            // Packets of different sizes do not stay in phase.
            if (queue.isEmpty()
                    || Descriptor.getWireBytes(queue.getLastHeader()) != Descriptor.getWireBytes(header)
                    || !winsLastSlot(nowPs, header, queue)) {
                dropOrTrim(nowPs, header, reference);
                return;
            }
            long holderHeader = queue.getLastHeader();
            long holderReference = queue.getLastReference();
            queue.replaceLast(nowPs, header, reference);
            applyMarker(false, nowPs, header, reference, 0);
            dropOrTrim(nowPs, holderHeader, holderReference);
        }

        private boolean winsLastSlot(long nowPs, long header, TrafficClassQueue queue) {
            queue.contenderCount = queue.getLastArrivalPs() == queue.holderArrivalPs ? queue.contenderCount + 1 : 2;
            boolean wins = Descriptor.getInPort(queue.getLastHeader()) != Descriptor.getInPort(header)
                    && getRandom().nextInt(queue.contenderCount) == 0;
            queue.holderArrivalPs = wins ? nowPs : queue.getLastArrivalPs();
            return wins;
        }

        /** Trimmed packets wait in the control lane, up to a multiple of the data queue's limit. */
        private void dropOrTrim(long nowPs, long header, long reference) {
            Packet packet = getPacket(reference);
            if (packet.kind != Packet.DATA
                    || !packet.hasFlag(Packet.TRIMMABLE)
                    || getQueue(controlLaneIndex).queuedBytes
                            > HEADER_QUEUE_FACTOR * buffer.getLimitBytes(getChargedAccount(header))) {
                dropPacket(packet);
                return;
            }
            trimPacket(packet, controlLaneIndex);
            enqueuePacket(
                    nowPs,
                    Descriptor.withInPort(Descriptor.createHeader(packet), Descriptor.getInPort(header)),
                    reference);
        }

        @Override
        protected void onRateChanged() {
            super.onRateChanged();
            for (int lane = 0; lane < controlLaneIndex; lane++)
                buffer.setPortRate(getAccount(index, lane), getRateBps());
        }

        @Override
        protected void onTimerExpired(long nowPs) {
            int readyLanes = backloggedLanes & ~pausedLanes;
            if (readyLanes != 0 && nowPs >= busyUntilPs) {
                int lane = readyLanes >> controlLaneIndex != 0 ? controlLaneIndex : arbiter.selectLane(readyLanes);
                TrafficClassQueue queue = getQueue(lane);
                long arrivalPs = queue.getFirstArrivalPs();
                long reference = queue.getFirstReference();
                long header = dequeuePacket(nowPs, queue);
                SharedBuffer.Account account = lane == controlLaneIndex ? null : releaseBuffer(header);
                applyMarker(true, arrivalPs, header, reference, 0);
                sendPacket(nowPs, arrivalPs, header, reference);
                if (account != null) resumeIfDrained(nowPs, account, lane);
            }
            scheduleTransmit(nowPs, backloggedLanes);
        }

        @Override
        public int prefetchState() {
            return super.prefetchState()
                    + (int) (getQueueBytes() + accounts[index].bytes)
                    + (getQueue(0).isEmpty() ? 0 : 1);
        }

        @Override
        int prefetchQueuedPackets() {
            return getQueue(0).prefetchEnds();
        }

        /** Returns the header of the removed packet. */
        private long dequeuePacket(long nowPs, TrafficClassQueue queue) {
            long header = queue.getFirstHeader();
            int wireBytes = Descriptor.getWireBytes(header);
            queue.removeFirst();
            queue.queuedBytes -= wireBytes;
            if (queue.isEmpty()) backloggedLanes &= ~(1 << Descriptor.getLane(header));
            updateQueueBytes(nowPs, -wireBytes);
            return header;
        }

        private SharedBuffer.Account releaseBuffer(long header) {
            SharedBuffer.Account account = getChargedAccount(header);
            buffer.releaseBytes(account, Descriptor.getWireBytes(header));
            return account;
        }

        private void flushLane(long nowPs, int lane) {
            while (!getQueue(lane).isEmpty()) {
                Packet packet = getPacket(getQueue(lane).getFirstReference());
                resumeIfDrained(nowPs, releaseBuffer(dequeuePacket(nowPs, getQueue(lane))), lane);
                dropPacket(packet);
            }
        }

        private SharedBuffer.Account getChargedAccount(long header) {
            return getAccount(isPfcEnabled ? Descriptor.getInPort(header) : index, Descriptor.getLane(header));
        }

        private boolean admitPacket(long nowPs, long header) {
            SharedBuffer.Account account = getChargedAccount(header);
            boolean isAdmitted = buffer.tryAdmit(account, Descriptor.getWireBytes(header));
            // Only a departure sends a resume frame, so an empty account must not send a pause frame.
            boolean isFull = account.headroomBytes > 0 || (!isAdmitted && account.bytes > 0);
            if (isPfcEnabled && isFull && !account.isPausing) {
                account.isPausing = true;
                ports[account.port].sendPause(nowPs, Descriptor.getLane(header), true, Framing.PAUSE_BYTES, reactionPs);
            }
            return isAdmitted;
        }

        private void applyMarker(boolean isDeparture, long arrivalPs, long header, long reference, int bypassBytes) {
            int lane = Descriptor.getLane(header);
            if (getQueueBytes() + bypassBytes < markerThresholdBytes || lane == controlLaneIndex) return;
            long inputBytes = isPfcEnabled ? getChargedAccount(header).getTotalBytes() : 0;
            invokeMarker(
                    isDeparture,
                    arrivalPs,
                    header,
                    reference,
                    this,
                    inputBytes + bypassBytes,
                    getQueue(lane).queuedBytes + bypassBytes);
        }

        @Override
        protected void onPauseChanged(long nowPs, int lane, boolean isPaused) {
            if (!getQueue(lane).isEmpty()) lanesBlockedSinceDeparture |= 1 << lane;
            PfcWatchdog watchdog = getQueue(lane).watchdog;
            if (watchdog != null) watchdog.onPauseChanged(nowPs, isPaused);
        }

        @Override
        public void forEachQueuedDescriptor(DescriptorQueue.Visitor visitor) {
            for (int lane = 0; lane <= controlLaneIndex; lane++) getQueue(lane).forEachDescriptor(visitor);
        }
    }
}
