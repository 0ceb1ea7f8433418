package dev.weir.emulator.link;

import dev.weir.emulator.engine.Engine;
import dev.weir.emulator.engine.Timer;
import java.util.Arrays;

/**
 * The packets that arrive at one node in one window, sorted by arrival time, input port and send order. The order is
 * independent of thread scheduling.
 */
final class ArrivalBatch {
    /** A key holds, from its low bits: the inbox index, the input port, and the time offset within the window. */
    private static final int INDEX_BITS = 25;

    private static final int TIME_SHIFT = Long.numberOfLeadingZeros(Engine.MAX_WINDOW_PS);
    private static final int INSERTION_SORT_LIMIT = 8;
    private static final int BUCKET_SORT_LIMIT = 4096;

    private long[] keys = new long[64];
    private long[] scratchKeys = new long[64];
    private final int[] bucketStarts = new int[2 * BUCKET_SORT_LIMIT + 1];

    /** The inbox indexes of the packets that arrive after the window. */
    private int[] lateIndexes = new int[64];

    private int lateCount;

    /** Sorts the inbox packets that arrive before {@code endPs}, and returns their count. */
    int sortArrivals(long[] inbox, int packetCount, long startPs, long endPs) {
        if (packetCount > keys.length) growBuffers(packetCount);
        long[] arrivalKeys = keys;
        int keyCount = 0;
        long lastKey = 0;
        long descents = 0;
        for (int i = 0; i < packetCount; i++) {
            long arrivalPs = inbox[Descriptor.LENGTH * i + Descriptor.ARRIVAL];
            if (arrivalPs < endPs) {
                long inPort = Descriptor.getInPort(inbox[Descriptor.LENGTH * i + Descriptor.HEADER]);
                long key = (arrivalPs - startPs) << TIME_SHIFT | inPort << INDEX_BITS | i;
                arrivalKeys[keyCount++] = key;
                descents |= key - lastKey;
                lastKey = key;
            } else {
                lateIndexes[i - keyCount] = i;
            }
        }
        lateCount = packetCount - keyCount;
        // Arrivals from a single link are already sorted.
        if (descents < 0) sortKeys(keyCount, endPs - startPs);
        return keyCount;
    }

    private void growBuffers(int packetCount) {
        keys = new long[2 * packetCount];
        scratchKeys = new long[2 * packetCount];
        lateIndexes = new int[2 * packetCount];
    }

    /**
     * Moves the packets that arrive after the window to the front of {@code inbox}, and returns their earliest time.
     */
    long retainLatePackets(long[] inbox) {
        long earliestPs = Timer.NEVER;
        for (int i = 0; i < lateCount; i++) {
            int from = Descriptor.LENGTH * lateIndexes[i];
            earliestPs = Math.min(earliestPs, inbox[from + Descriptor.ARRIVAL]);
            for (int field = 0; field < Descriptor.LENGTH; field++)
                inbox[Descriptor.LENGTH * i + field] = inbox[from + field];
        }
        return earliestPs;
    }

    private void sortKeys(int keyCount, long windowLengthPs) {
        if (keyCount > BUCKET_SORT_LIMIT) {
            Arrays.sort(keys, 0, keyCount);
            return;
        }
        if (keyCount > INSERTION_SORT_LIMIT) bucketByTime(keyCount, windowLengthPs);
        long[] sorted = keys;
        for (int i = 1; i < keyCount; i++) {
            long key = sorted[i];
            int insertionIndex = i;
            for (; insertionIndex > 0 && sorted[insertionIndex - 1] > key; insertionIndex--)
                sorted[insertionIndex] = sorted[insertionIndex - 1];
            sorted[insertionIndex] = key;
        }
    }

    /** One counting-sort pass almost sorts the keys, which avoids branch mispredictions in the insertion sort. */
    private void bucketByTime(int keyCount, long windowLengthPs) {
        int bucketBits = 33 - Integer.numberOfLeadingZeros(keyCount - 1);
        int shift = TIME_SHIFT + Math.max(0, 64 - Long.numberOfLeadingZeros(windowLengthPs - 1) - bucketBits);
        int bucketCount = 1 << bucketBits;
        int[] starts = bucketStarts;
        long[] source = keys;
        long[] destination = scratchKeys;
        Arrays.fill(starts, 0, bucketCount + 1, 0);
        for (int i = 0; i < keyCount; i++) starts[(int) (source[i] >>> shift) + 1]++;
        for (int bucket = 1, sum = 0; bucket < bucketCount; bucket++) starts[bucket] = sum += starts[bucket];
        for (int i = 0; i < keyCount; i++) destination[starts[(int) (source[i] >>> shift)]++] = source[i];
        keys = destination;
        scratchKeys = source;
    }

    /** Returns the sorted keys, valid until the next call to {@link #sortArrivals}. */
    long[] getKeys() {
        return keys;
    }

    static long getOffsetPs(long key) {
        return key >>> TIME_SHIFT;
    }

    static int getInboxIndex(long key) {
        return (int) key & (1 << INDEX_BITS) - 1;
    }
}
