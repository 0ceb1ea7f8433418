package dev.weir.emulator.link;

import dev.weir.emulator.engine.Timer;
import dev.weir.emulator.fabric.Cable;
import dev.weir.emulator.fabric.Fabric;
import dev.weir.emulator.model.CreditConfig;
import dev.weir.emulator.model.NetworkConfig;
import org.jspecify.annotations.Nullable;

/**
 * The transmit side of a link, with its PFC or credit state. A packet is delivered to the peer's inbox when its
 * transmission starts, so an idle port needs no end-of-transmission event: the timer is set only while packets are
 * queued.
 */
public abstract class Port extends Timer {
    private static final int DELAY_LINE_MIN_LOOKAHEADS = 16;
    private static final int LOCAL = -1;

    public final Node node;
    public final int index;
    public final Fabric.Link link;

    /** The time at which the current transmission ends. */
    protected long busyUntilPs;

    /** A bit mask of the lanes that the peer has paused, or that lack the credits for a maximum-size packet. */
    protected int pausedLanes;

    public long sentBytes;
    public long sentPacketCount;
    public long sentPayloadBytes;

    /** Receives the transmitted frames if the run is being recorded. */
    public @Nullable TransmitListener tap;

    private LinkParameters linkParameters;

    /** The {@link CreditAccounts}; null on a link without credit-based flow control. */
    private final int @Nullable [] credits;

    private int resumedLanes;
    private final short peerPort;
    private Node peer;

    /** The peer's mailbox address, or {@link #LOCAL} if the same worker runs both nodes. */
    private int peerAddress;

    private @Nullable DelayLine delayLine;
    private long blockedSincePs = NEVER;
    private @Nullable PortCounters counters;

    protected Port(Node node, int index, Fabric.Link link, NetworkConfig config) {
        super(node);
        this.node = node;
        this.index = index;
        this.link = link;
        linkParameters = node.interconnect.internParameters(LinkParameters.of(link, config));
        peer = node;
        peerPort = (short) link.peerPort();
        CreditConfig creditConfig = config.credits();
        credits = creditConfig == null
                ? null
                : CreditAccounts.createAccounts(
                        config.lanes().getDataLaneCount(), creditConfig.getCapacityBlocks(link.cable()));
    }

    /** Connects the port to {@code peer}. Call once, after all nodes have been created. */
    public final void connectPeer(Node peer) {
        this.peer = peer;
        peerAddress = peer.outbox == node.outbox ? LOCAL : node.interconnect.getMailboxAddress(peer.id);
        long lookaheadPs = node.interconnect.engine.getLookaheadPs();
        if (linkParameters.latencyPs() > DELAY_LINE_MIN_LOOKAHEADS * lookaheadPs)
            delayLine = new DelayLine(this, lookaheadPs);
    }

    public final PortCounters getCounters() {
        if (counters == null) counters = new PortCounters();
        return counters;
    }

    public final void setRateBps(long rateBps) {
        linkParameters = linkParameters.withRate(rateBps);
        onRateChanged();
    }

    /** Called between windows, at the node's current time, after the rate has changed. */
    protected void onRateChanged() {}

    /** Returns the current rate, which is the cable's unless a change has reduced it. */
    public final long getRateBps() {
        return linkParameters.rateBps();
    }

    /** Marks the link as failed: from {@code nowPs} the port drops every packet and ignores flow control. */
    public final void failLink(long nowPs) {
        linkParameters = linkParameters.withFailure();
        while (pausedLanes != 0) setPaused(nowPs, Integer.numberOfTrailingZeros(pausedLanes), false);
        setBlocked(nowPs, NEVER);
        onTimerExpired(nowPs);
    }

    public final boolean hasFailed() {
        return linkParameters.hasFailed();
    }

    /** Loads one field per cache line, the credits and, if the same worker runs it, the peer's inbox. */
    @Override
    public int prefetchState() {
        return super.prefetchState()
                + (int) blockedSincePs
                + (peerAddress == LOCAL ? peer.prefetchForDelivery() : 0)
                + (credits == null ? 0 : credits[0]);
    }

    /** Returns a bit mask of the lanes that are paused or lack credits. */
    public final int getPausedLanes() {
        return pausedLanes;
    }

    /** Returns a bit mask of the lanes that have been resumed since the previous call. */
    public final int getAndClearResumedLanes() {
        int lanes = resumedLanes;
        resumedLanes = 0;
        return lanes;
    }

    /** Transmits a packet if one is eligible, and sets the timer if more are queued. May be called at any time. */
    @Override
    protected abstract void onTimerExpired(long nowPs);

    /** Called when {@code lane} is paused or resumed, before the next transmission. */
    protected void onPauseChanged(long nowPs, int lane, boolean isPaused) {}

    public final long getSerializationPs(int wireBytes) {
        return Cable.computeSerializationPs(linkParameters.byteTime(), wireBytes);
    }

    /** Starts transmitting the packet of a {@link Descriptor} that has waited since {@code arrivalPs}. The port must be idle. */
    protected final void transmitPacket(long nowPs, long arrivalPs, long header, long reference) {
        LinkParameters parameters = linkParameters;
        int wireBytes = Descriptor.getWireBytes(header);
        busyUntilPs = nowPs + Cable.computeSerializationPs(parameters.byteTime(), wireBytes);
        sentBytes += wireBytes;
        sentPacketCount++;
        sentPayloadBytes += Descriptor.getPayloadBytes(header);
        node.dataPacketHopCount += Descriptor.getKind(header) == Packet.DATA ? 1 : 0;
        if (Descriptor.isTimed(header) && nowPs > arrivalPs)
            node.getPacket(reference).recordWait(peer.id, nowPs - arrivalPs);
        if (tap != null) tap.onTransmit(nowPs, header, reference);
        if (parameters.lossProbability() > 0 && node.getRandom().nextDouble() < parameters.lossProbability()) {
            // Consumes no credits: real links recover them with the next flow-control packet.
            dropPacket(node.getPacket(reference));
            return;
        }
        int lane = Descriptor.getLane(header);
        if (credits != null && CreditAccounts.hasAccount(credits, lane))
            updateCredits(nowPs, credits, lane, -CreditConfig.countBlocks(wireBytes));
        scheduleArrival(
                (parameters.peerCutsThrough() ? nowPs : busyUntilPs) + parameters.latencyPs(), header, reference);
    }

    /** Sets the timer to the end of the current transmission if any of {@code backloggedLanes} is not paused. */
    protected final void scheduleTransmit(long nowPs, int backloggedLanes) {
        long freePs = Math.max(nowPs, busyUntilPs);
        boolean isReady = (backloggedLanes & ~pausedLanes) != 0;
        if (isReady) scheduleNoLaterThan(freePs);
        // A lack of credits is normal, and counts as blocked time only while the link is idle.
        if (credits != null) setBlocked(nowPs, backloggedLanes != 0 && !isReady ? freePs : NEVER);
    }

    /** Returns the credits of a packet that arrived on this port and leaves the input buffer at {@code freedPs}. */
    public final void returnCredits(long freedPs, int lane, int wireBytes) {
        if (credits == null || !CreditAccounts.hasAccount(credits, lane)) return;
        int blockCount = CreditAccounts.releaseBlocks(
                credits, lane, CreditConfig.countBlocks(wireBytes), linkParameters.batchBlocks());
        if (blockCount == 0) return;
        if (tap != null) tap.onControlFrame(freedPs, Packet.CREDIT, lane, blockCount);
        sendControlFrame(freedPs + linkParameters.delayPs(), Packet.CREDIT, lane, blockCount);
    }

    private void sendControlFrame(long arrivalPs, byte kind, int lane, int blockCount) {
        node.packetPool.controlFrameCount++;
        scheduleArrival(arrivalPs, Descriptor.createControlHeader(kind, lane, blockCount), 0);
    }

    public final void dropPacket(Packet packet) {
        recordDrop(packet);
        node.recyclePacket(packet);
    }

    /** Counts the loss of the payload of {@code packet}. */
    protected final void recordDrop(Packet packet) {
        getCounters().dropCount++;
        getCounters().droppedPayloadBytes += packet.payloadBytes;
        node.portEventListener.onDrop(this, packet);
        if (packet.kind == Packet.DATA && packet.endpoint != null) packet.endpoint.onPacketDropped(packet);
    }

    /** Sends a pause or resume frame after the current transmission, ahead of all queued packets. */
    public final void sendPause(long nowPs, int lane, boolean isPause, int wireBytes, long reactionPs) {
        byte kind = isPause ? Packet.PAUSE : Packet.RESUME;
        if (tap != null) tap.onControlFrame(Math.max(nowPs, busyUntilPs), kind, lane, 0);
        busyUntilPs = Math.max(nowPs, busyUntilPs) + getSerializationPs(wireBytes);
        if (isPause) getCounters().sentPauseCount++;
        node.portEventListener.onPause(this, lane, isPause);
        sendControlFrame(busyUntilPs + linkParameters.delayPs() + reactionPs, kind, lane, 0);
    }

    /** Handles a pause, resume or credit frame that arrived on this port. */
    public final void onLinkControl(long nowPs, long header) {
        boolean isPaused = Descriptor.getKind(header) == Packet.PAUSE;
        int lane = Descriptor.getLane(header);
        int blockCount = Descriptor.getControlValue(header);
        int previousPausedLanes = pausedLanes;
        node.packetPool.controlFrameCount--;
        if (hasFailed()) return;
        if (credits != null) {
            updateCredits(nowPs, credits, lane, blockCount);
        } else {
            if (isPaused) getCounters().receivedPauseCount++;
            setPaused(nowPs, lane, isPaused);
            setBlocked(nowPs, pausedLanes != 0 ? nowPs : NEVER);
        }
        if ((previousPausedLanes & ~pausedLanes) != 0) onTimerExpired(nowPs);
    }

    private void updateCredits(long nowPs, int[] accounts, int lane, int blockCount) {
        setPaused(
                nowPs, lane, CreditAccounts.addCredits(accounts, lane, blockCount) < linkParameters.maxPacketBlocks());
    }

    private void setPaused(long nowPs, int lane, boolean isPaused) {
        if (isPaused == ((pausedLanes >> lane & 1) != 0)) return;
        pausedLanes ^= 1 << lane;
        if (!isPaused) resumedLanes |= 1 << lane;
        onPauseChanged(nowPs, lane, isPaused);
    }

    private void setBlocked(long nowPs, long fromPs) {
        if (nowPs > blockedSincePs) getCounters().blockedPs += nowPs - blockedSincePs;
        blockedSincePs = fromPs;
    }

    /** Returns the total time up to {@code nowPs} during which flow control blocked at least one lane. */
    public final long getBlockedPs(long nowPs) {
        return getCounters().blockedPs + Math.max(0, nowPs - blockedSincePs);
    }

    private void scheduleArrival(long arrivalPs, long header, long reference) {
        long peerHeader = Descriptor.withInPort(header, peerPort);
        if (delayLine == null) deliverToPeer(arrivalPs, peerHeader, reference);
        else delayLine.addPacket(arrivalPs, peerHeader, reference);
    }

    final void deliverToPeer(long arrivalPs, long header, long reference) {
        if (peerAddress == LOCAL) peer.deliverPacket(arrivalPs, header, reference);
        else node.outbox.sendRemote(peerAddress, peer, arrivalPs, header, reference);
    }

    /** Visits the descriptors in this port's queues and delay line. */
    protected void forEachDescriptor(DescriptorQueue.Visitor visitor) {
        if (delayLine != null) delayLine.forEachDescriptor(visitor);
    }
}
