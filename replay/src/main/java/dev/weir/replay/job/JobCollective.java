package dev.weir.replay.job;

import dev.weir.spi.workload.CollectiveHandle;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.List;
import java.util.stream.IntStream;

/** The handle of the collective instance {@code index} of a running job. */
record JobCollective(JobExecution execution, int index) implements CollectiveHandle {
    private Matching.Instance getInstance() {
        return execution.application.matching().instances().get(index);
    }

    @Override
    public Object getSignature() {
        return List.of(execution, getInstance().communicator(), getInstance().call());
    }

    @Override
    public int getMemberCount() {
        return getInstance().communicator().getSize();
    }

    @Override
    public int getRank(int member) {
        return getInstance().communicator().getRank(member);
    }

    @Override
    public IntStream streamMessages() {
        return IntStream.range(0, getMemberCount()).flatMap(member -> {
            IntList firstMessages = execution.application.firstMessages().get(getRank(member));
            int step = getInstance().steps().getInt(member);
            return IntStream.range(firstMessages.getInt(step), firstMessages.getInt(step + 1));
        });
    }

    @Override
    public void suppressTransfers() {
        execution.suppressedInstances.set(index);
    }

    @Override
    public void finishMember(int member) {
        execution.getRank(getRank(member)).finishIfRunning(getInstance().steps().getInt(member));
    }
}
