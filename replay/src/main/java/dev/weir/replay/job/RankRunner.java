package dev.weir.replay.job;

import static java.util.Objects.requireNonNull;

import dev.weir.replay.nccl.Cluster;
import dev.weir.replay.nccl.Communicator;
import dev.weir.replay.nccl.Schedule;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;

/** One rank on the emulator. Only actions on this rank access its state; other ranks reach it by {@link #sendSignal}. */
final class RankRunner extends ProgramRunner {
    final JobExecution execution;
    final Cluster cluster;

    private final JobApplication application;

    /** By step, the collectives that this rank or one of its peers has started and this rank has not finished. */
    private final Int2ObjectMap<KernelRunner> kernels = new Int2ObjectOpenHashMap<>();

    /** By step, how many parties have reached a receive or a local collective that this rank coordinates. */
    private final Int2IntOpenHashMap arrivalCounts = new Int2IntOpenHashMap();

    private long nvlinkFreePs;
    private long nicFreePs;

    RankRunner(JobExecution execution, int rank, Program program) {
        super(rank, program);
        this.execution = execution;
        application = execution.application;
        cluster = application.cluster();
    }

    @Override
    long getNowPs() {
        return execution.context.getNowPs(rank);
    }

    @Override
    void scheduleAction(long timePs, Runnable action) {
        sendSignal(rank, timePs, action);
    }

    /** Runs {@code action} on {@code toRank}. For another rank, {@code timePs} must be an NVLink latency from now. */
    void sendSignal(int toRank, long timePs, Runnable action) {
        execution.context.scheduleAction(rank, toRank, timePs, action);
    }

    @Override
    void startCommunication(int step) {
        switch (program.getSteps().get(step)) {
            case Step.Send send -> startSend(step, send);
            case Step.Receive _ -> arriveAtReceive(step);
            default -> startCollective(step);
        }
    }

    private void startSend(int step, Step.Send send) {
        RankRunner receiver = execution.getRank(send.destination());
        Runnable onDelivered =
                () -> receiver.arriveAtReceive(application.matching().getPartner(rank, step));
        if (cluster.getNode(rank) != cluster.getNode(receiver.rank)) {
            execution.context.postMessage(getFirstMessage(step), onDelivered, () -> finishStep(step));
            return;
        }
        long arrivalPs = receiver.rank == rank ? getNowPs() : reserveNvlink(send.bytes()) + Cluster.NVLINK_LATENCY_PS;
        sendSignal(receiver.rank, arrivalPs, onDelivered);
        scheduleAction(arrivalPs, () -> finishStep(step));
    }

    /** A receive finishes when it has been posted and its message has arrived, in either order. */
    private void arriveAtReceive(int step) {
        if (countArrival(step, 2)) finishStep(step);
    }

    /** Returns whether this is the last of {@code expectedCount} arrivals at {@code step}. */
    private boolean countArrival(int step, int expectedCount) {
        if (arrivalCounts.addTo(step, 1) + 1 < expectedCount) return false;
        arrivalCounts.remove(step);
        return true;
    }

    private void startCollective(int step) {
        int index = application.matching().getPartner(rank, step);
        Matching.Instance instance = application.matching().instances().get(index);
        execution.recordStart(index, getNowPs());
        if (instance.communicator().getSize() == 1) {
            finishCollective(step);
        } else if (application.schedules().get(index) != null) {
            execution.context.reportCall(new JobCollective(execution, index), rank);
            getKernel(step).launchKernel();
        } else {
            RankRunner coordinator = execution.getRank(instance.communicator().getRank(0));
            sendSignal(
                    coordinator.rank,
                    getNowPs() + Cluster.NVLINK_LATENCY_PS,
                    () -> coordinator.arriveAtLocalCollective(instance));
        }
    }

    /** The two signals fit within the collective's launch latency, so they add nothing to it. */
    private void arriveAtLocalCollective(Matching.Instance instance) {
        Communicator communicator = instance.communicator();
        if (!countArrival(instance.steps().getInt(0), communicator.getSize())) return;
        long endPs = getNowPs()
                - Cluster.NVLINK_LATENCY_PS
                + Schedule.computeLocalPs(instance.call(), communicator, cluster);
        for (int member = 0; member < communicator.getSize(); member++) {
            RankRunner peer = execution.getRank(communicator.getRank(member));
            int peerStep = instance.steps().getInt(member);
            sendSignal(peer.rank, endPs, () -> peer.finishCollective(peerStep));
        }
    }

    KernelRunner getKernel(int step) {
        KernelRunner kernel = kernels.get(step);
        if (kernel == null) {
            int index = application.matching().getPartner(rank, step);
            kernel = new KernelRunner(
                    this,
                    step,
                    application.matching().instances().get(index),
                    requireNonNull(application.schedules().get(index)));
            kernels.put(step, kernel);
        }
        return kernel;
    }

    void finishCollective(int step) {
        int index = application.matching().getPartner(rank, step);
        KernelRunner kernel = kernels.remove(step);
        if (kernel != null) execution.context.reportFinish(new JobCollective(execution, index), kernel.member);
        execution.recordFinish(index, getNowPs());
        finishStep(step);
    }

    /** A rank whose lanes are all idle can finish before its collective is suppressed. */
    void finishIfRunning(int step) {
        if (kernels.containsKey(step)) finishCollective(step);
    }

    boolean isSuppressed(int step) {
        return execution.suppressedInstances.get(application.matching().getPartner(rank, step));
    }

    int getFirstMessage(int step) {
        return application.firstMessages().get(rank).getInt(step);
    }

    /** Returns the rank whose NIC carries this rank's collective traffic to {@code toRank}. */
    RankRunner findSender(int toRank) {
        return execution.getRank(
                cluster.findSendingRank(rank, toRank, application.job().ranks().size()));
    }

    /** Queues {@code bytes} on this GPU's NVLink, and returns when they will have left. */
    long reserveNvlink(long bytes) {
        nvlinkFreePs = Math.max(nvlinkFreePs, getNowPs()) + Cluster.computeTransferPs(bytes, cluster.getNvlinkGbPerS());
        return nvlinkFreePs;
    }

    /** Posts a slice after the time that its protocol's overhead takes on the NIC, so that its size stays its payload. */
    void postSlice(int message, long bytes, double nicShare, Runnable onDelivered, Runnable onCompleted) {
        long postPs = getNowPs();
        if (nicShare < 1) {
            nicFreePs =
                    Math.max(nicFreePs, postPs) + Cluster.computeTransferPs(bytes, nicShare * cluster.getNicGbPerS());
            postPs = nicFreePs - Cluster.computeTransferPs(bytes, cluster.getNicGbPerS());
        }
        scheduleAction(postPs, () -> execution.context.postMessage(message, onDelivered, onCompleted));
    }
}
