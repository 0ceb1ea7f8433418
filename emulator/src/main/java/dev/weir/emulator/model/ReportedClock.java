package dev.weir.emulator.model;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Converts between the engine's time, which plugins see, and the time of the workload and the results. They differ by
 * the periods that fast-forward has skipped. It changes only between windows.
 */
public final class ReportedClock {
    /** By the engine time of each skip, the total skipped from the start of the run through that skip. */
    private final NavigableMap<Long, Long> skippedTotalsPs = new TreeMap<>();

    private long skippedPs;

    /** Inserts {@code skipPs} of reported time before the events at engine time {@code nowPs}. */
    public void addSkip(long nowPs, long skipPs) {
        skippedPs += skipPs;
        skippedTotalsPs.put(nowPs, skippedPs);
    }

    public long getSkippedPs() {
        return skippedPs;
    }

    /** Converts a past or current engine time. */
    public long toReportedPs(long enginePs) {
        if (skippedPs == 0) return enginePs;
        Map.Entry<Long, Long> skip = skippedTotalsPs.floorEntry(enginePs);
        return skip == null ? enginePs : enginePs + skip.getValue();
    }

    /** Converts a current or future reported time, assuming no further skip. */
    public long toEnginePs(long reportedPs) {
        return reportedPs - skippedPs;
    }
}
