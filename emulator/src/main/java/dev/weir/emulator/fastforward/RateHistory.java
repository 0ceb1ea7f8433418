package dev.weir.emulator.fastforward;

import dev.weir.emulator.nic.StreamHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The counters of one set of streams since that set became active. The snapshots are spaced geometrically and cover the
 * second half of the set's age, so they leave the initial transient behind, and come to span an oscillation of any
 * period.
 */
final class RateHistory {
    private static final int SNAPSHOTS_PER_DOUBLING = 4 * RateWindow.PART_COUNT;
    private static final double AGE_FACTOR = StrictMath.pow(2, 1.0 / SNAPSHOTS_PER_DOUBLING);

    /** Shares of a link can drift too slowly to measure, so unless they are constant, a fraction is simulated. */
    private static final double MAX_SKIP_PER_AGE = 30;

    /** A part of the snapshots is a window if it is this many times the minimum. It detects the end of a long transient. */
    private static final int PARTIAL_WINDOW_FACTOR = 5;

    /** Shares that still vary in a window of this many times the minimum follow a random walk, and will not settle. */
    private static final int LONG_WINDOW_FACTOR = 50;

    final List<StreamHandle> streams;
    private final PortTable ports;
    private final long startPs;
    private final long minWindowPs;
    private final List<CounterSnapshot> snapshots = new ArrayList<>();
    private long nextSnapshotPs;
    private long skippedPs;

    RateHistory(List<StreamHandle> streams, PortTable ports, long startPs, long minWindowPs) {
        this.streams = streams;
        this.ports = ports;
        this.startPs = startPs;
        this.minWindowPs = minWindowPs;
        nextSnapshotPs = startPs + minWindowPs;
    }

    boolean isSnapshotDue(long nowPs) {
        return nowPs >= nextSnapshotPs;
    }

    void addSnapshot(CounterSnapshot snapshot) {
        if (snapshots.size() > SNAPSHOTS_PER_DOUBLING) snapshots.removeFirst();
        snapshots.add(snapshot);
        nextSnapshotPs = startPs + (long) (AGE_FACTOR * (snapshot.timePs() - startPs));
    }

    /** Returns the windows that end at the latest snapshot, longest first. */
    List<RateWindow> listWindows() {
        if (snapshots.size() <= SNAPSHOTS_PER_DOUBLING) return List.of();
        return IntStream.iterate(
                        SNAPSHOTS_PER_DOUBLING,
                        stepCount -> stepCount >= RateWindow.PART_COUNT,
                        stepCount -> stepCount / 2)
                .mapToObj(stepCount -> new RateWindow(
                        streams, ports, snapshots.subList(SNAPSHOTS_PER_DOUBLING - stepCount, snapshots.size())))
                .filter(window -> window.snapshots().size() == snapshots.size()
                        || window.getDurationPs() >= PARTIAL_WINDOW_FACTOR * minWindowPs)
                .toList();
    }

    /** Returns whether {@code window} can stand for {@code skipPs}, in addition to the earlier skips of these streams. */
    boolean allowsSkip(RateWindow window, long skipPs) {
        long totalPs = skippedPs + skipPs;
        boolean isOldEnough = totalPs <= MAX_SKIP_PER_AGE * (snapshots.getLast().timePs() - startPs);
        return (isOldEnough || window.isConstant(totalPs))
                && window.hasSteadyLoads(totalPs)
                && (window.getDurationPs() >= LONG_WINDOW_FACTOR * minWindowPs || window.hasSteadyShares());
    }

    void recordSkip(long skipPs) {
        skippedPs += skipPs;
    }
}
