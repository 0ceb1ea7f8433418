package dev.weir.replay.job;

import static java.util.Objects.requireNonNull;

import dev.weir.replay.nccl.LaneTiming;
import dev.weir.replay.nccl.Schedule;
import org.jspecify.annotations.Nullable;

/** One rank's part of a collective between servers. It exists only while that collective is in progress. */
final class KernelRunner {
    final RankRunner owner;
    final Matching.Instance instance;
    final LaneTiming timing;
    final int member;

    private final int step;
    private final Schedule schedule;

    /** Null before a lane is first needed, and after it has finished. */
    private final @Nullable LaneRunner[] lanes;

    private int createdCount;
    private int nextMessage;
    private int unfinishedCount;

    KernelRunner(RankRunner owner, int step, Matching.Instance instance, Schedule schedule) {
        this.owner = owner;
        this.step = step;
        this.instance = instance;
        this.schedule = schedule;
        timing = schedule.getTiming();
        member = instance.communicator().findMember(owner.rank);
        lanes = new LaneRunner[schedule.getLaneCount()];
        unfinishedCount = lanes.length;
        nextMessage = owner.getFirstMessage(step);
    }

    boolean isSuppressed() {
        return owner.isSuppressed(step);
    }

    void launchKernel() {
        if (isSuppressed()) return;
        long startPs = owner.getNowPs() + timing.launchPs();
        for (int laneIndex = 0; laneIndex < schedule.getConcurrentLaneCount(); laneIndex++)
            getLane(laneIndex).startLane(startPs);
    }

    /** Lanes are created in order, because each takes the next range of message indexes. */
    LaneRunner getLane(int laneIndex) {
        for (; createdCount <= laneIndex; createdCount++)
            lanes[createdCount] = new LaneRunner(this, createdCount, schedule.getLane(member, createdCount));
        return requireNonNull(lanes[laneIndex]);
    }

    /** Returns the first of {@code messageCount} consecutive message indexes. */
    int allocateMessages(int messageCount) {
        nextMessage += messageCount;
        return nextMessage - messageCount;
    }

    void onLaneFinished(int laneIndex) {
        lanes[laneIndex] = null;
        int nextLaneIndex = laneIndex + schedule.getConcurrentLaneCount();
        if (nextLaneIndex < lanes.length) getLane(nextLaneIndex).startLane(owner.getNowPs());
        if (--unfinishedCount == 0) owner.finishCollective(step);
    }
}
