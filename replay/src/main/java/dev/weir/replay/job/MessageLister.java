package dev.weir.replay.job;

import dev.weir.replay.nccl.Cluster;
import dev.weir.replay.nccl.Communicator;
import dev.weir.replay.nccl.Lane;
import dev.weir.replay.nccl.Schedule;
import dev.weir.replay.nccl.Slicing;
import dev.weir.spi.workload.ApplicationBinding;
import dev.weir.spi.workload.Operation;
import dev.weir.spi.workload.QueuePair;
import dev.weir.spi.workload.WorkloadBuilder;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Adds a job's QPs and the sizes of its network messages to a workload. The messages of a step are consecutive, in order
 * of lane, output and slice, which lets {@link KernelRunner} compute their indexes.
 */
final class MessageLister {
    private final Job job;
    private final Cluster cluster;
    private final Matching matching;
    private final WorkloadBuilder workload;
    private final List<Integer> hosts;
    private final int firstMessage;
    private final Map<FlowKey, Integer> flowIndexes = new HashMap<>();

    /** {@code communicator} is null for the QP of plain sends. */
    private record FlowKey(@Nullable Communicator communicator, int from, int to, int channel, int qp) {}

    MessageLister(Job job, Cluster cluster, Matching matching, WorkloadBuilder workload, int firstHost) {
        this.job = job;
        this.cluster = cluster;
        this.matching = matching;
        this.workload = workload;
        hosts = IntStream.range(firstHost, firstHost + job.ranks().size())
                .mapToObj(host -> workload.host(Integer.toString(host)))
                .toList();
        firstMessage = workload.size();
    }

    void addApplication() {
        List<@Nullable Schedule> schedules = new ArrayList<>();
        for (Matching.Instance instance : matching.instances())
            schedules.add(
                    instance.communicator().getNodeCount() == 1
                            ? null
                            : Schedule.create(instance.call(), instance.communicator(), cluster));
        List<IntList> firstMessages = new ArrayList<>();
        boolean usesSignals = !schedules.isEmpty() || cluster.server().gpuCount() > 1;
        for (int rank = 0; rank < hosts.size(); rank++) {
            List<Step> steps = job.ranks().get(rank).program().getSteps();
            IntList rankFirstMessages = new IntArrayList(steps.size() + 1);
            firstMessages.add(rankFirstMessages);
            for (int step = 0; step < steps.size(); step++) {
                rankFirstMessages.add(workload.size() - firstMessage);
                if (steps.get(step) instanceof Step.Send send
                        && cluster.getNode(rank) != cluster.getNode(send.destination())) {
                    workload.message(
                            getFlow(new FlowKey(null, rank, send.destination(), 0, 0)),
                            Operation.SEND,
                            send.bytes(),
                            0);
                } else if (steps.get(step) instanceof Step.Collective) {
                    int instance = matching.getPartner(rank, step);
                    Schedule schedule = schedules.get(instance);
                    if (schedule != null)
                        addCollective(rank, matching.instances().get(instance).communicator(), schedule);
                }
            }
            rankFirstMessages.add(workload.size() - firstMessage);
        }
        JobApplication application = new JobApplication(job, cluster, matching, schedules, firstMessages, usesSignals);
        workload.addApplication(
                new ApplicationBinding(application, hosts, firstMessage, workload.size() - firstMessage));
    }

    private void addCollective(int rank, Communicator communicator, Schedule schedule) {
        for (int laneIndex = 0; laneIndex < schedule.getLaneCount(); laneIndex++) {
            Lane lane = schedule.getLane(communicator.findMember(rank), laneIndex);
            for (Lane.Address output : lane.outputs()) {
                int peer = communicator.getRank(output.member());
                if (cluster.getNode(peer) != cluster.getNode(rank)) addConnection(communicator, rank, peer, lane);
            }
        }
    }

    private void addConnection(Communicator communicator, int from, int to, Lane lane) {
        Slicing slicing = lane.slicing();
        int[] flows = new int[(int) Math.min(cluster.qpCount(), slicing.countTransfers())];
        Arrays.setAll(flows, qp -> getFlow(new FlowKey(communicator, from, to, lane.channel(), qp)));
        int sentCount = 0;
        for (long slice = 0; slice < slicing.countSlices(); slice++) {
            if (slicing.isSent(slice))
                workload.message(flows[sentCount++ % flows.length], Operation.WRITE, slicing.getSliceBytes(slice), 0);
        }
    }

    private int getFlow(FlowKey key) {
        return flowIndexes.computeIfAbsent(key, _ -> {
            Communicator communicator = key.communicator;
            int source = communicator == null ? key.from : cluster.findSendingRank(key.from, key.to, hosts.size());
            String name = communicator == null
                    ? "p2p"
                    : communicator.getName() + ".rank" + key.from + ".ch" + key.channel
                            + (cluster.qpCount() > 1 ? ".qp" + key.qp : "");
            return workload.flow(new QueuePair(name, hosts.get(source), hosts.get(key.to), QueuePair.Traits.DEFAULT));
        });
    }
}
