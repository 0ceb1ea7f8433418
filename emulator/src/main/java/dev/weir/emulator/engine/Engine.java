package dev.weir.emulator.engine;

import dev.weir.emulator.fabric.Fabric;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * A conservative parallel discrete-event scheduler. Time advances in windows bounded by the lookahead (the minimum link
 * delay), so the nodes of a window are independent. Window boundaries do not depend on the thread count.
 *
 * <p>If the fabric has a {@link BipartitePartition}, the two colors alternate, each running to one lookahead past the
 * other. A window is then twice the lookahead, which halves how often a node's state is loaded into the CPU cache.
 */
public final class Engine {
    /** The maximum length of a window, so that a time offset within one fits in 23 bits. */
    public static final long MAX_WINDOW_PS = 1L << 23;

    private static final Comparator<Worker.DeferredAction> DEFERRED_ACTION_ORDER = (a, b) ->
            a.timePs() != b.timePs() ? Long.compare(a.timePs(), b.timePs()) : Integer.compare(a.nodeId(), b.nodeId());

    private final long lookaheadPs;
    private final long seed;
    private final int[] workerIndexByNode;
    private final int[] colorIndexByNode;
    private final long[] nextEventPsByColor;
    private final Worker[] workers;
    private final List<Worker.DeferredAction> deferredActions = new ArrayList<>();
    private final List<BarrierTask> tasks = new ArrayList<>();
    private final LongArrayList taskTimesPs = new LongArrayList();
    private final ExecutionPolicy policy;
    private int colorIndex;
    private long startPs;
    private long endPs;
    private long nowPs;
    private boolean isStopRequested;

    public Engine(Fabric fabric, ExecutionPolicy policy, long seed) {
        this(fabric, policy, seed, Timer.NEVER);
    }

    /** {@code maxLookaheadPs} bounds the lookahead for nodes that also interact outside the fabric's links. */
    public Engine(Fabric fabric, ExecutionPolicy policy, long seed, long maxLookaheadPs) {
        this.policy = policy;
        this.seed = seed;
        lookaheadPs = Math.min(Math.min(fabric.getMinDelayPs(), maxLookaheadPs), MAX_WINDOW_PS / 2);
        workers = new Worker[policy.computeWorkerCount(fabric.getHostCount())];
        workerIndexByNode = WorkerPartition.assignWorkers(fabric, workers.length);
        colorIndexByNode = BipartitePartition.colorNodes(fabric);
        nextEventPsByColor = new long[Arrays.stream(colorIndexByNode).max().orElse(0) + 1];
        int[][] nodeCounts = new int[workers.length][nextEventPsByColor.length];
        for (int node = 0; node < fabric.getNodeCount(); node++)
            nodeCounts[workerIndexByNode[node]][colorIndexByNode[node]]++;
        Arrays.setAll(workers, index -> new Worker(nodeCounts[index]));
    }

    public int getWorkerCount() {
        return workers.length;
    }

    /** Returns 2 if the fabric is bipartite, and otherwise 1. */
    public int getColorCount() {
        return nextEventPsByColor.length;
    }

    public int getWorkerIndex(int nodeId) {
        return workerIndexByNode[nodeId];
    }

    public int getColorIndex(int nodeId) {
        return colorIndexByNode[nodeId];
    }

    Worker getWorker(int nodeId) {
        return workers[getWorkerIndex(nodeId)];
    }

    long getSeed() {
        return seed;
    }

    public long getLookaheadPs() {
        return lookaheadPs;
    }

    /** Schedules {@code task} at {@code timePs}. Ties run in insertion order. Tasks do not keep the engine running. */
    public void scheduleTask(long timePs, BarrierTask task) {
        tasks.add(task);
        taskTimesPs.add(timePs);
    }

    /** Returns the next run time of {@code task}, or {@link Timer#NEVER} if it is not scheduled. */
    public long getTaskTimePs(BarrierTask task) {
        int index = tasks.indexOf(task);
        return index < 0 ? Timer.NEVER : taskTimesPs.getLong(index);
    }

    /** Moves the next run of {@code task}, which must be scheduled, to {@code timePs}. Call only between windows. */
    public void rescheduleTask(BarrierTask task, long timePs) {
        taskTimesPs.set(tasks.indexOf(task), timePs);
    }

    /** Ends the run. Call only between windows. */
    public void requestStop() {
        isStopRequested = true;
    }

    /**
     * Returns the time that no node has passed, which is the earliest time for a new task. During a task all earlier
     * events have been handled; after a window, one color may lag by up to the lookahead.
     */
    public long getNowPs() {
        return nowPs;
    }

    /** Runs until no event remains or {@link #requestStop} is called. Calls {@code afterWindow} after each window. */
    public void runWindows(MessageExchange exchange, Runnable afterWindow) {
        try (WorkerThreadPool threadPool = new WorkerThreadPool(workers.length, index -> runWorker(exchange, index))) {
            while (!isStopRequested) {
                exchange.swapMailboxes();
                long nextPs = selectColor(exchange);
                // A deferred action can schedule an earlier event.
                if (runDeferredActions(nextPs)) nextPs = selectColor(exchange);
                afterWindow.run();
                if (isStopRequested || nextPs == Timer.NEVER) break;
                int taskIndex = findEarliestTask();
                long taskPs = taskIndex < 0 ? Timer.NEVER : taskTimesPs.getLong(taskIndex);
                if (taskPs <= nextPs) {
                    nowPs = Math.max(nowPs, taskPs);
                    drainAllMailboxes(exchange);
                    runTask(taskIndex, nextPs);
                    continue;
                }
                startPs = nextPs;
                // A color can run until the other color's next event, or its reply to this window, crosses a link.
                long otherColorPs =
                        Math.min(nextEventPsByColor[nextEventPsByColor.length - 1 - colorIndex], nextPs + lookaheadPs);
                endPs = Math.min(otherColorPs + lookaheadPs, taskPs);
                nowPs = Math.max(nowPs, endPs);
                runWindow(threadPool);
            }
            runDeferredActions(Timer.NEVER);
        } finally {
            // Drain the cross-worker mailboxes so that the packet-conservation check counts every in-flight packet.
            drainAllMailboxes(exchange);
            exchange.swapMailboxes();
            drainAllMailboxes(exchange);
        }
    }

    /** Selects the color with the earliest event, and returns that event's time. */
    private long selectColor(MessageExchange exchange) {
        colorIndex = 0;
        for (int color = 0; color < nextEventPsByColor.length; color++) {
            nextEventPsByColor[color] = exchange.getEarliestArrivalPs(color);
            for (Worker worker : workers)
                nextEventPsByColor[color] =
                        Math.min(nextEventPsByColor[color], worker.schedulers[color].getNextEventPs());
            if (nextEventPsByColor[color] < nextEventPsByColor[colorIndex]) colorIndex = color;
        }
        return nextEventPsByColor[colorIndex];
    }

    private void runTask(int taskIndex, long nextEventPs) {
        long nextRunPs = tasks.get(taskIndex).runTask(nowPs, nextEventPs);
        if (nextRunPs == Timer.NEVER) {
            tasks.remove(taskIndex);
            taskTimesPs.removeLong(taskIndex);
        } else {
            taskTimesPs.set(taskIndex, nextRunPs);
        }
    }

    private void runWindow(WorkerThreadPool threadPool) {
        if (workers.length == 1) {
            threadPool.runJobsSequentially();
            return;
        }
        if (policy.beginWindow()) threadPool.runJobsInParallel();
        else threadPool.runJobsSequentially();
        int arrivalCount = 0;
        for (Worker worker : workers) arrivalCount += worker.arrivalCount;
        policy.endWindow(arrivalCount);
    }

    private void runWorker(MessageExchange exchange, int workerIndex) {
        exchange.drainMailboxes(workerIndex);
        workers[workerIndex].runWindow(colorIndex, startPs, endPs);
    }

    private void drainAllMailboxes(MessageExchange exchange) {
        for (int workerIndex = 0; workerIndex < workers.length; workerIndex++) exchange.drainMailboxes(workerIndex);
    }

    private int findEarliestTask() {
        int earliestIndex = -1;
        for (int i = 0; i < tasks.size(); i++) {
            if (earliestIndex < 0 || taskTimesPs.getLong(i) < taskTimesPs.getLong(earliestIndex)) earliestIndex = i;
        }
        return earliestIndex;
    }

    /**
     * Runs the actions deferred before {@code beforePs}. The lagging color may still add actions ahead of later ones.
     * Returns whether any action ran.
     */
    private boolean runDeferredActions(long beforePs) {
        for (Worker worker : workers) {
            if (worker.deferredActions.isEmpty()) continue;
            deferredActions.addAll(worker.deferredActions);
            worker.deferredActions.clear();
        }
        if (deferredActions.isEmpty()) return false;
        deferredActions.sort(DEFERRED_ACTION_ORDER);
        int dueCount = 0;
        for (;
                dueCount < deferredActions.size()
                        && deferredActions.get(dueCount).timePs() < beforePs;
                dueCount++) deferredActions.get(dueCount).action().run();
        if (dueCount > 0) deferredActions.subList(0, dueCount).clear();
        return dueCount > 0;
    }
}
