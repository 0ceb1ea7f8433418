package dev.weir.replay.recovery;

import java.util.Arrays;
import java.util.OptionalLong;

/**
 * Estimates a sender's link rate from the shortest time in which it sent 4 KiB, 8 KiB and so on. The rate is the slope
 * of bytes over that time. A token bucket's burst and timestamp jitter only shift the line, so they cancel.
 */
final class LinkRateEstimator {
    private static final int MIN_WINDOW_BYTES = 4096;
    private static final int MICROSECOND_NS = 1000;
    private static final int MIN_WINDOW_TICKS = 16;
    private static final int MIN_FALLBACK_TICKS = 3;
    private static final int SCALE_COUNT = 9;
    private static final int MAX_PACKET_COUNT = 200_000;
    private static final double MAX_SLOPE_RATIO = 1.12;

    /** A higher rate results from batched timestamps. */
    private static final double MAX_RATE_BPS = 1.7e12;

    /** For each scale: the position of the open window, and the extent of the fastest closed window. */
    private final long[] startsNs = new long[SCALE_COUNT];

    private final long[] startOffsets = new long[SCALE_COUNT];
    private final int[] firstPacketBytes = new int[SCALE_COUNT];
    private final long[] fastestNs = new long[SCALE_COUNT];
    private final long[] fastestBytes = new long[SCALE_COUNT];

    /** The largest error of a window's duration: a microsecond until a timestamp shows a finer clock. */
    private long resolutionNs = MICROSECOND_NS;

    private int packetCount;
    private long previousNs;
    private int previousBytes;
    private boolean previousEndsMessage = true;

    /** The extent of the current burst, which starts inside a message and ends at a gap between messages. */
    private long burstStartNs;

    private long burstBytes;

    void addPacket(long timeNs, int wireBytes, boolean endsMessage) {
        if (packetCount == MAX_PACKET_COUNT) return;
        packetCount++;
        if (timeNs % MICROSECOND_NS != 0) resolutionNs = 0;
        if (continuesBurst(timeNs - previousNs, wireBytes)) {
            if (burstBytes == 0) openWindows();
            burstBytes += wireBytes;
            for (int scale = 0; scale < SCALE_COUNT; scale++) updateWindow(scale, timeNs, wireBytes);
        } else {
            burstStartNs = timeNs;
            burstBytes = 0;
        }
        previousNs = timeNs;
        previousBytes = wireBytes;
        previousEndsMessage = endsMessage;
    }

    /** Called at a burst's second packet, because most bursts of a capture of small messages have only one. */
    private void openWindows() {
        Arrays.fill(startsNs, previousNs);
        Arrays.fill(startOffsets, 0);
        Arrays.fill(firstPacketBytes, previousBytes);
    }

    /** A gap between messages may be think time, so it counts only if it matches the spacing inside the burst. */
    private boolean continuesBurst(long gapNs, int wireBytes) {
        if (gapNs < 0) return false;
        if (!previousEndsMessage) return true;
        return burstBytes > 0
                && (double) (gapNs - resolutionNs) * burstBytes
                        <= 2.0 * (previousNs - burstStartNs) * Math.max(previousBytes, wireBytes);
    }

    private void updateWindow(int scale, long timeNs, int wireBytes) {
        // A timestamp marks the start or the end of a packet, so only the smaller of the two outer packets counts.
        long bytes = burstBytes - startOffsets[scale] - Math.max(0, wireBytes - firstPacketBytes[scale]);
        long elapsedNs = timeNs - startsNs[scale];
        boolean isFull = bytes >= (long) MIN_WINDOW_BYTES << scale;
        boolean isFirst = fastestBytes[scale] == 0;
        if (isFull && (isFirst || (double) elapsedNs * fastestBytes[scale] < (double) fastestNs[scale] * bytes)) {
            fastestNs[scale] = elapsedNs;
            fastestBytes[scale] = bytes;
        }
        // Restarting a window that is already too slow aligns the next one with a burst.
        if (isFull || (!isFirst && elapsedNs > fastestNs[scale])) {
            startsNs[scale] = timeNs;
            startOffsets[scale] = burstBytes;
            firstPacketBytes[scale] = wireBytes;
        }
    }

    /** Returns the first slope that holds over two doublings, or the rate of the longest window near the fastest. */
    OptionalLong estimateBps() {
        int scaleCount = 0;
        while (scaleCount < SCALE_COUNT && fastestBytes[scaleCount] > 0) scaleCount++;
        for (int first = 0; first + 2 < scaleCount; first++) {
            if (fastestNs[first] < MIN_WINDOW_TICKS * resolutionNs) continue;
            double rateBps = computeSlopeBps(first, first + 1);
            int last = first + 1;
            for (; last + 1 < scaleCount && isNear(rateBps, computeSlopeBps(last, last + 1), last - first); last++)
                rateBps = computeSlopeBps(first, last + 1);
            if (last > first + 1 && rateBps < MAX_RATE_BPS) return OptionalLong.of(Math.round(rateBps));
        }
        double rateBps = 0;
        for (int scale = 0; scale < scaleCount; scale++) {
            double windowBps = 8e9 * fastestBytes[scale] / (fastestNs[scale] + resolutionNs * 0.5);
            if (windowBps < MAX_RATE_BPS
                    && (windowBps * MAX_SLOPE_RATIO >= rateBps
                            || fastestNs[scale - 1] < MIN_FALLBACK_TICKS * resolutionNs)) rateBps = windowBps;
        }
        return rateBps < 1 ? OptionalLong.empty() : OptionalLong.of(Math.round(rateBps));
    }

    /** Once the slope is established, a longer window may refine it but must not add idle time. */
    private static boolean isNear(double rateBps, double nextBps, int doublingCount) {
        double maxRatio = doublingCount == 1 ? MAX_SLOPE_RATIO : 1.03;
        return nextBps >= 1 && nextBps * maxRatio >= rateBps && nextBps <= rateBps * MAX_SLOPE_RATIO;
    }

    private double computeSlopeBps(int fromScale, int toScale) {
        return 8e9 * (fastestBytes[toScale] - fastestBytes[fromScale]) / (fastestNs[toScale] - fastestNs[fromScale]);
    }
}
