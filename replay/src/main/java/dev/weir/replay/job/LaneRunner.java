package dev.weir.replay.job;

import dev.weir.replay.nccl.Cluster;
import dev.weir.replay.nccl.Lane;
import dev.weir.replay.nccl.LaneTiming;
import dev.weir.replay.nccl.Slicing;

/**
 * Runs one {@link Lane}. A slot of a connection's buffer is reused when the receiver has consumed its slice and, over
 * the network, the sender has the ACK. The receiver's clear-to-send record is a signal, not a packet.
 */
final class LaneRunner {
    private static final int OVER_NVLINK = -1;

    private final KernelRunner kernel;
    private final RankRunner owner;
    private final Lane lane;
    private final Lane.Address address;
    private final Slicing slicing;
    private final LaneTiming timing;

    /** By input, a bit for each slot that holds a slice. Several QPs can fill slots out of order. */
    private final int[] filledSlotMasks;

    /** By output: the slices that the receiver has allowed so far, those not yet acknowledged, and the first message. */
    private final long[] creditCounts;

    private final int[] unackedCounts;
    private final int[] firstMessages;

    private long slice;
    private long receivedCount;
    private long sentCount;

    /** Whether the lane has not started, is processing a slice, or has finished. */
    private boolean isBusy = true;

    LaneRunner(KernelRunner kernel, int laneIndex, Lane lane) {
        this.kernel = kernel;
        this.lane = lane;
        owner = kernel.owner;
        timing = kernel.timing;
        address = new Lane.Address(kernel.member, laneIndex);
        slicing = lane.slicing();
        filledSlotMasks = new int[lane.inputs().size()];
        creditCounts = new long[lane.outputs().size()];
        unackedCounts = new int[creditCounts.length];
        firstMessages = new int[creditCounts.length];
        for (int output = 0; output < firstMessages.length; output++) {
            boolean isLocal =
                    owner.cluster.getNode(getRank(lane.outputs().get(output))) == owner.cluster.getNode(owner.rank);
            firstMessages[output] = isLocal ? OVER_NVLINK : kernel.allocateMessages((int) slicing.countTransfers());
        }
    }

    private int getRank(Lane.Address peer) {
        return kernel.instance.communicator().getRank(peer.member());
    }

    /** Call only from an action on the rank of {@code peer}. */
    private LaneRunner getPeerLane(Lane.Address peer) {
        return owner.execution
                .getRank(getRank(peer))
                .getKernel(kernel.instance.steps().getInt(peer.member()))
                .getLane(peer.laneIndex());
    }

    void startLane(long startPs) {
        grantCredits(timing.slotCount());
        owner.scheduleAction(startPs, this::resumeLane);
    }

    private void grantCredits(int creditCount) {
        for (Lane.Address input : lane.inputs()) {
            owner.sendSignal(
                    getRank(input),
                    owner.getNowPs() + Cluster.NVLINK_LATENCY_PS,
                    () -> getPeerLane(input).onCredits(address, creditCount));
        }
    }

    private void onCredits(Lane.Address receiver, int creditCount) {
        creditCounts[lane.outputs().indexOf(receiver)] += creditCount;
        startSliceIfReady();
    }

    private void onSliceArrived(Lane.Address sender, int slotMask) {
        filledSlotMasks[lane.inputs().indexOf(sender)] |= slotMask;
        startSliceIfReady();
    }

    private void onAcknowledged(int output) {
        unackedCounts[output]--;
        startSliceIfReady();
    }

    private int getSlotMask(long transferIndex) {
        return 1 << (transferIndex % timing.slotCount());
    }

    private void resumeLane() {
        if (kernel.isSuppressed()) return;
        if (lane.isIdle() || slice == slicing.countSlices()) {
            kernel.onLaneFinished(address.laneIndex());
        } else {
            isBusy = false;
            startSliceIfReady();
        }
    }

    private void startSliceIfReady() {
        if (isBusy || kernel.isSuppressed()) return;
        int inputCount = slicing.isReceived(slice) ? filledSlotMasks.length : 0;
        int outputCount = slicing.isSent(slice) ? creditCounts.length : 0;
        for (int input = 0; input < inputCount; input++) {
            if ((filledSlotMasks[input] & getSlotMask(receivedCount)) == 0) return;
        }
        for (int output = 0; output < outputCount; output++) {
            if (sentCount >= creditCounts[output] || unackedCounts[output] == timing.slotCount()) return;
        }
        isBusy = true;
        long bytes = slicing.getSliceBytes(slice);
        long endPs = owner.getNowPs() + Cluster.computeTransferPs(bytes, timing.laneGbPerS());
        for (int output = 0; output < outputCount; output++) {
            if (firstMessages[output] == OVER_NVLINK
                    || owner.findSender(getRank(lane.outputs().get(output))).rank != owner.rank)
                endPs = Math.max(endPs, owner.reserveNvlink(bytes));
        }
        owner.scheduleAction(endPs + timing.sliceOverheadPs(), () -> finishSlice(bytes));
    }

    private void finishSlice(long bytes) {
        if (slicing.isReceived(slice)) {
            for (int input = 0; input < filledSlotMasks.length; input++)
                filledSlotMasks[input] &= ~getSlotMask(receivedCount);
            // A credit that the sender does not need could arrive after its lane is gone.
            if (receivedCount++ + timing.slotCount() < slicing.countTransfers()) grantCredits(1);
        }
        if (slicing.isSent(slice)) {
            for (int output = 0; output < creditCounts.length; output++) sendSlice(output, bytes);
            sentCount++;
        }
        slice++;
        resumeLane();
    }

    private void sendSlice(int output, long bytes) {
        Lane.Address receiver = lane.outputs().get(output);
        int slotMask = getSlotMask(sentCount);
        Runnable onDelivered = () -> getPeerLane(receiver).onSliceArrived(address, slotMask);
        if (firstMessages[output] == OVER_NVLINK) {
            owner.sendSignal(getRank(receiver), owner.getNowPs() + Cluster.NVLINK_LATENCY_PS, onDelivered);
            return;
        }
        unackedCounts[output]++;
        int message = firstMessages[output] + (int) sentCount;
        RankRunner sender = owner.findSender(getRank(receiver));
        Runnable onCompleted = () -> sender.sendSignal(
                owner.rank, sender.getNowPs() + Cluster.NVLINK_LATENCY_PS, () -> onAcknowledged(output));
        owner.sendSignal(
                sender.rank,
                owner.getNowPs() + timing.proxyPs(),
                () -> sender.postSlice(message, bytes, timing.nicShare(), onDelivered, onCompleted));
    }
}
