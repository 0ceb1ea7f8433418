package dev.weir.replay.causal;

import it.unimi.dsi.fastutil.longs.LongArrayList;

/** The intervals during which one direction of a host's link carried messages without a gap. */
final class BusyPeriods {
    private static final int MIN_PERIOD_TO_PAUSE_RATIO = 50;

    private final LongArrayList startsNs = new LongArrayList();
    private final LongArrayList endsNs = new LongArrayList();
    private final TimeIndex timeIndex;

    /** The fraction of the messages that started on a busy link and did so just as the previous message ended. */
    final double sequentialFraction;

    BusyPeriods(MessageTimeline timeline, int host, EventStream dataStarts) {
        long lastPacketNs = Long.MIN_VALUE / 2;
        long endNs = lastPacketNs;
        int busyCount = 0;
        int sequentialCount = 0;
        for (int i = 0; i < dataStarts.getCount(); i++) {
            int message = dataStarts.messages[i];
            long startNs = dataStarts.timesNs[i];
            // A timestamp may mark the end of its packet, so the gap may hold either of the two packets.
            long maxStartNs =
                    Math.max(endNs, lastPacketNs + addMargin(timeline, timeline.getFirstPacketNs(message, host)));
            // A brief pause in a long period is jitter of the sender, and does not show that its queue was empty.
            if (i > 0)
                maxStartNs += Math.min(
                        (lastPacketNs - startsNs.topLong()) / MIN_PERIOD_TO_PAUSE_RATIO,
                        HostLink.TOLERANCE_PACKETS * timeline.getFirstPacketNs(message, host));
            if (startNs <= maxStartNs) {
                busyCount++;
                if (startNs >= lastPacketNs) sequentialCount++;
                endNs = Math.max(endNs, startNs);
            } else {
                startsNs.add(startNs);
                endsNs.add(startNs);
            }
            lastPacketNs = Math.max(lastPacketNs, timeline.getDataEndNs(message));
            endNs = Math.max(
                    endNs,
                    timeline.getDataEndNs(message) + addMargin(timeline, timeline.getLastPacketNs(message, host)));
            endsNs.set(endsNs.size() - 1, endNs);
        }
        timeIndex = new TimeIndex(startsNs.elements(), startsNs.size());
        sequentialFraction = (double) sequentialCount / Math.max(1, busyCount);
    }

    private static long addMargin(MessageTimeline timeline, long packetNs) {
        return packetNs * 5 / 4 + timeline.resolutionNs;
    }

    /** Returns the start of the period that contains {@code timeNs}, or {@code timeNs} if the link was idle. */
    long getBusySinceNs(long timeNs) {
        int index = timeIndex.findLatest(timeNs);
        return index >= 0 && timeNs <= endsNs.getLong(index) ? startsNs.getLong(index) : timeNs;
    }

    boolean isBusy(long timeNs) {
        return getBusySinceNs(timeNs) < timeNs;
    }
}
