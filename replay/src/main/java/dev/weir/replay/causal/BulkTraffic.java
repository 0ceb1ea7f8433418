package dev.weir.replay.causal;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.stream.IntStream;

/** When any host of the capture was sending a message large enough to build a queue. */
final class BulkTraffic {
    private static final int MIN_BYTES = 1024;

    private final EventStream starts;
    private final EventStream ends;

    BulkTraffic(MessageTimeline timeline) {
        IntArrayList messages = IntArrayList.toList(IntStream.range(0, timeline.getMessageCount())
                .map(timeline::getMessageOfRank)
                .filter(message -> timeline.getBytes(message) >= MIN_BYTES));
        starts = EventStream.of(messages, timeline::getDataStartNs);
        ends = EventStream.of(messages, timeline::getDataEndNs);
    }

    boolean isActive(long fromNs, long toNs) {
        return starts.findLatest(toNs) > ends.findLatest(fromNs - 1);
    }
}
