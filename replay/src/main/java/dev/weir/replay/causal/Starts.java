package dev.weir.replay.causal;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;

/** The messages of a series that did not queue behind their predecessor. Rules are fitted to their start times. */
final class Starts {
    final int count;

    /** The position of each in its series. */
    final int[] positions;

    final long[] timesNs;

    /** The time since the series last sent; positive. */
    final long[] idleNs;

    final long resolutionNs;

    private final Map<EventStream, int[]> latestEvents = new HashMap<>();

    Starts(Series series, MessageTimeline timeline, Censoring censoring) {
        resolutionNs = timeline.resolutionNs;
        positions = IntStream.range(0, series.getSize())
                .filter(i -> !censoring.isQueued(series.getMessage(i)))
                .toArray();
        count = positions.length;
        timesNs = new long[count];
        idleNs = new long[count];
        for (int i = 0; i < count; i++) {
            timesNs[i] = timeline.getStartNs(series.getMessage(positions[i]));
            long sinceNs = 0;
            if (positions[i] > 0) {
                int previous = series.getMessage(positions[i] - 1);
                sinceNs = timeline.getSentNs(previous) <= timesNs[i]
                        ? timeline.getSentNs(previous)
                        : timeline.getStartNs(previous);
            }
            idleNs[i] = timesNs[i] - sinceNs + resolutionNs;
        }
    }

    /** Returns the index of the last event before each start. */
    int[] getLatestEvents(EventStream events) {
        return latestEvents.computeIfAbsent(events, this::findLatestEvents);
    }

    private int[] findLatestEvents(EventStream events) {
        int[] latest = new int[count];
        for (int i = 0; i < count; i++) latest[i] = events.findLatest(timesNs[i]);
        return latest;
    }
}
