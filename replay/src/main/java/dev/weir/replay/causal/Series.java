package dev.weir.replay.causal;

import dev.weir.replay.recovery.Capture;
import dev.weir.replay.recovery.RecoveredFlow;
import dev.weir.spi.workload.Operation;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Messages from one host to another that are analyzed together: those of one QP, or of all the QPs that carry only a
 * few. READs and atomics form a separate series, since a server interleaves them with the rest in no fixed order.
 */
final class Series {
    private static final int MIN_MESSAGES_PER_QP = 4;

    final int src;
    final int dst;

    /** The index of its first QP. */
    final int flow;

    final IntArrayList messages = new IntArrayList();
    long bytes;

    /** The READs and atomics of the same QPs. */
    @Nullable
    Series fetches;

    private final MessageTimeline timeline;

    private Series(MessageTimeline timeline, int flow) {
        this.timeline = timeline;
        this.flow = flow;
        src = timeline.workload.flows().get(flow).src();
        dst = timeline.workload.flows().get(flow).dst();
    }

    /** Returns the series of each flow's WRITEs and SENDs, which may be empty. */
    static Series[] groupByFlow(Capture capture, MessageTimeline timeline) {
        Series[] byFlow = new Series[capture.flows().size()];
        Map<List<Object>, Series> shared = new HashMap<>();
        for (int flow = 0; flow < byFlow.length; flow++) {
            RecoveredFlow recovered = capture.flows().get(flow);
            Series series = new Series(timeline, flow);
            byFlow[flow] = recovered.messages().size() >= MIN_MESSAGES_PER_QP
                    ? series
                    : shared.computeIfAbsent(
                            List.of(recovered.src(), recovered.dst(), recovered.transport()), _ -> series);
        }
        for (int rank = 0; rank < timeline.getMessageCount(); rank++) {
            int message = timeline.getMessageOfRank(rank);
            Series series = byFlow[timeline.getFlowIndex(message)];
            if (timeline.isFetch(message)) {
                if (series.fetches == null) series.fetches = new Series(timeline, series.flow);
                series = series.fetches;
            }
            series.messages.add(message);
            series.bytes += timeline.getBytes(message);
        }
        return byFlow;
    }

    /** Returns the messages of {@code parts} in start order, in which their times are nearly sorted. */
    static IntArrayList mergeMessages(List<Series> parts, MessageTimeline timeline) {
        IntArrayList messages =
                new IntArrayList(parts.stream().mapToInt(Series::getSize).sum());
        for (Series series : parts) messages.addAll(series.messages);
        if (parts.size() < 2) return messages;
        messages.replaceAll(timeline::getRank);
        // A host with a large share of all messages, such as a server, is sorted by marking its ranks.
        if (messages.size() > timeline.getMessageCount() / Long.SIZE) {
            BitSet ranks = new BitSet(timeline.getMessageCount());
            messages.forEach(ranks::set);
            messages.clear();
            ranks.stream().forEach(messages::add);
        } else Arrays.sort(messages.elements(), 0, messages.size());
        messages.replaceAll(timeline::getMessageOfRank);
        return messages;
    }

    /** Returns the non-empty ones of this series and {@link #fetches}. */
    List<Series> getParts() {
        if (fetches == null) return List.of(this);
        return messages.isEmpty() ? List.of(fetches) : List.of(this, fetches);
    }

    boolean isManagement() {
        return !messages.isEmpty() && timeline.getOperation(getMessage(0)) == Operation.MAD;
    }

    int getSize() {
        return messages.size();
    }

    int getMessage(int position) {
        return messages.getInt(position);
    }
}
