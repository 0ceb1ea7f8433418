package dev.weir.replay.causal;

/** Searches sorted timestamps through a table of equal time buckets, which saves most cache misses of a binary search. */
final class TimeIndex {
    private static final int TIMESTAMPS_PER_BUCKET = 4;

    private final long[] sortedNs;
    private final int count;
    private final long firstNs;
    private final int shift;
    /** The index of the last timestamp before each bucket, or -1. */
    private final int[] previousIndexes;

    TimeIndex(long[] sortedNs) {
        this(sortedNs, sortedNs.length);
    }

    /** Indexes the first {@code count} elements of {@code sortedNs}. */
    TimeIndex(long[] sortedNs, int count) {
        this.sortedNs = sortedNs;
        this.count = count;
        firstNs = count == 0 ? 0 : sortedNs[0];
        long spanNs = count == 0 ? 0 : sortedNs[count - 1] - firstNs;
        shift = Long.SIZE - Long.numberOfLeadingZeros(spanNs / (1 + count / TIMESTAMPS_PER_BUCKET));
        previousIndexes = new int[(int) (spanNs >> shift) + 1];
        for (int bucket = 0, index = -1; bucket < previousIndexes.length; bucket++) {
            while (index + 1 < count && (sortedNs[index + 1] - firstNs) >> shift < bucket) index++;
            previousIndexes[bucket] = index;
        }
    }

    /** Returns the index of the last timestamp at or before {@code timeNs}, or -1. */
    int findLatest(long timeNs) {
        if (timeNs < firstNs) return -1;
        int low = previousIndexes[(int) Math.min(previousIndexes.length - 1, (timeNs - firstNs) >>> shift)];
        // A galloping search, since a burst can put most timestamps in one bucket.
        int step = 1;
        for (; low + step < count && sortedNs[low + step] <= timeNs; step *= 2) low += step;
        for (step /= 2; step > 0; step /= 2) {
            if (low + step < count && sortedNs[low + step] <= timeNs) low += step;
        }
        return low;
    }
}
