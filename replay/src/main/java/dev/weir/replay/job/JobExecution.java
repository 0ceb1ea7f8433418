package dev.weir.replay.job;

import dev.weir.replay.nccl.CollectiveOp;
import dev.weir.spi.param.Values;
import dev.weir.spi.workload.Application;
import dev.weir.spi.workload.ApplicationContext;
import dev.weir.spi.workload.ApplicationResult;
import dev.weir.spi.workload.CollectiveResult;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLongArray;

/** One run of a job: its ranks, and the times of its collectives. */
final class JobExecution implements Application.Execution {
    final JobApplication application;
    final ApplicationContext context;

    /** The collective instances whose transfers the emulator replaces. It changes only while no rank is running. */
    final BitSet suppressedInstances = new BitSet();

    private final List<RankRunner> ranks = new ArrayList<>();

    /** By collective instance. Maxima and sums do not depend on the order in which the ranks' threads update them. */
    private final AtomicLongArray startsPs;

    private final AtomicLongArray endsPs;
    private final AtomicIntegerArray finishCounts;
    private int firstUnfinishedRank;

    JobExecution(JobApplication application, ApplicationContext context) {
        this.application = application;
        this.context = context;
        int instanceCount = application.matching().instances().size();
        startsPs = new AtomicLongArray(instanceCount);
        endsPs = new AtomicLongArray(instanceCount);
        finishCounts = new AtomicIntegerArray(instanceCount);
    }

    void startRanks() {
        for (Job.Rank rank : application.job().ranks()) ranks.add(new RankRunner(this, ranks.size(), rank.program()));
        for (RankRunner rank : ranks) rank.scheduleAction(0, rank::startProgram);
    }

    RankRunner getRank(int rank) {
        return ranks.get(rank);
    }

    void recordStart(int instance, long nowPs) {
        startsPs.accumulateAndGet(instance, nowPs, Math::max);
    }

    void recordFinish(int instance, long nowPs) {
        endsPs.accumulateAndGet(instance, nowPs, Math::max);
        finishCounts.incrementAndGet(instance);
    }

    @Override
    public boolean isFinished() {
        while (firstUnfinishedRank < ranks.size()
                && ranks.get(firstUnfinishedRank).isFinished()) firstUnfinishedRank++;
        return firstUnfinishedRank == ranks.size();
    }

    @Override
    public ApplicationResult createResult() {
        List<CollectiveResult> collectives = new ArrayList<>();
        for (int index = 0; index < finishCounts.length(); index++) {
            Matching.Instance instance = application.matching().instances().get(index);
            CollectiveOp op = instance.call().op();
            int size = instance.communicator().getSize();
            if (size == 1 || finishCounts.get(index) < size) continue;
            collectives.add(new CollectiveResult(
                    Values.label(op).intern(),
                    size,
                    instance.call().bytes(),
                    op.getBusFactor(size),
                    startsPs.get(index),
                    endsPs.get(index) - startsPs.get(index)));
        }
        collectives.sort(Comparator.comparingLong(CollectiveResult::startPs));
        long endPs = isFinished()
                ? ranks.stream().mapToLong(RankRunner::getLastFinishPs).max().orElse(0)
                : -1;
        return new ApplicationResult(
                application.job().iterationCount(),
                endPs,
                application.matching().computeOnlyPs(),
                List.copyOf(collectives));
    }
}
