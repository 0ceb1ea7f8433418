package dev.weir.replay.causal;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import java.util.function.IntToLongFunction;

/** One timestamp for each of some messages, sorted by time. */
final class EventStream {
    /** Bounds a backward search for a usable event, which is otherwise quadratic where many timestamps are equal. */
    static final int MAX_SKIPPED_EVENTS = 64;

    final long[] timesNs;
    final int[] messages;
    private final TimeIndex timeIndex;

    private EventStream(long[] timesNs, int[] messages) {
        this.timesNs = timesNs;
        this.messages = messages;
        timeIndex = new TimeIndex(timesNs);
    }

    /** Creates the stream of those {@code messages} whose time is not {@link MessageTimeline#NEVER}. */
    static EventStream of(IntArrayList messages, IntToLongFunction timeNs) {
        long[] timesNs = new long[messages.size()];
        int[] retained = new int[timesNs.length];
        int size = 0;
        boolean isSorted = true;
        for (int i = 0; i < timesNs.length; i++) {
            retained[size] = messages.getInt(i);
            timesNs[size] = timeNs.applyAsLong(retained[size]);
            if (timesNs[size] == MessageTimeline.NEVER) continue;
            isSorted &= size == 0 || timesNs[size - 1] <= timesNs[size];
            size++;
        }
        long[] sortedNs = Arrays.copyOf(timesNs, size);
        if (isSorted) return new EventStream(sortedNs, Arrays.copyOf(retained, size));
        int[] order = new int[size];
        Arrays.setAll(order, i -> i);
        IntArrays.mergeSort(order, (a, b) -> Long.compare(timesNs[a], timesNs[b]));
        Arrays.setAll(sortedNs, i -> timesNs[order[i]]);
        Arrays.setAll(order, i -> retained[order[i]]);
        return new EventStream(sortedNs, order);
    }

    int getCount() {
        return messages.length;
    }

    /** Returns the index of the last event at or before {@code timeNs}, or -1. */
    int findLatest(long timeNs) {
        return timeIndex.findLatest(timeNs);
    }
}
