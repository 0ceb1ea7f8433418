package dev.weir.replay.job;

import dev.weir.replay.nccl.Cluster;
import dev.weir.replay.nccl.Schedule;
import dev.weir.spi.workload.Application;
import dev.weir.spi.workload.ApplicationContext;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job that is ready to run.
 *
 * @param schedules by collective instance; null for one that stays within a server
 * @param firstMessages by rank and step, the index of the step's first message; a last element ends the rank's messages
 * @param usesSignals whether ranks interact other than through messages
 */
record JobApplication(
        Job job,
        Cluster cluster,
        Matching matching,
        List<@Nullable Schedule> schedules,
        List<IntList> firstMessages,
        boolean usesSignals)
        implements Application {
    @Override
    public String getDescription() {
        return job.description();
    }

    @Override
    public long getSignalLatencyPs() {
        return usesSignals ? Cluster.NVLINK_LATENCY_PS : Long.MAX_VALUE;
    }

    @Override
    public boolean hasOnlyCollectives() {
        return job.ranks().stream()
                .map(Job.Rank::program)
                .distinct()
                .flatMap(program -> program.getSteps().stream())
                .noneMatch(Step.Send.class::isInstance);
    }

    @Override
    public Application.Execution startExecution(ApplicationContext context) {
        JobExecution execution = new JobExecution(this, context);
        execution.startRanks();
        return execution;
    }
}
