package dev.weir.replay.causal;

import dev.weir.replay.recovery.Capture;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one host posts and receives, from which the candidate triggers of its series are drawn. */
final class HostView {
    private static final int MAX_STREAMS = 4;
    private static final int MAX_FAN_IN = 64;
    private static final int MAX_LOCKSTEP_STREAMS = 32;
    private static final int SAMPLE_COUNT = 64;

    private final List<Series> outgoing = new ArrayList<>();
    private final List<Series> management = new ArrayList<>();
    private final List<Series> incoming = new ArrayList<>();
    private final Map<Integer, List<Series>> incomingByPeer = new HashMap<>();
    private final Map<List<Integer>, Series> incomingByQp = new HashMap<>();
    private final Map<List<Series>, EventStream> streamCache = new HashMap<>();
    private final int host;
    private final Capture capture;
    private final MessageTimeline timeline;
    private final HostEvents events;
    private final Series[] seriesByFlow;
    private @Nullable EventStream deliveries;
    private @Nullable EventStream dataEvents;
    private @Nullable EventStream allEvents;

    HostView(int host, Capture capture, MessageTimeline timeline, HostEvents events, Series[] seriesByFlow) {
        this.host = host;
        this.capture = capture;
        this.timeline = timeline;
        this.events = events;
        this.seriesByFlow = seriesByFlow;
    }

    void addOutgoing(Series series) {
        (series.isManagement() ? management : outgoing).addAll(series.getParts());
    }

    void addIncoming(Series series) {
        if (series.isManagement()) {
            management.add(series);
            return;
        }
        incoming.add(series);
        incomingByPeer.computeIfAbsent(series.src, _ -> new ArrayList<>()).add(series);
        incomingByQp.put(List.of(series.src, capture.flows().get(series.flow).dstQp()), series);
    }

    List<Series> getPostedSeries() {
        return Stream.concat(outgoing.stream(), management.stream().filter(series -> series.src == host))
                .toList();
    }

    /** Returns every delivery and completion at the host, including those of connection management. */
    EventStream getAllEvents() {
        if (management.isEmpty()) return getDataEvents();
        if (allEvents == null)
            allEvents = mergeEvents(Stream.of(incoming, outgoing, management)
                    .flatMap(List::stream)
                    .toList());
        return allEvents;
    }

    /** Returns the completions of a series' QPs and the deliveries from its peer. */
    EventStream getConnectionEvents(Series series) {
        List<Series> parts = new ArrayList<>(getReplySeries(series));
        parts.addAll(seriesByFlow[series.flow].getParts());
        return getEvents(parts);
    }

    /** Returns the deliveries from a series' peer. */
    EventStream getReplies(Series series) {
        return getEvents(getReplySeries(series));
    }

    EventStream getEvents(List<Series> parts) {
        return streamCache.computeIfAbsent(parts, this::mergeEvents);
    }

    /** Returns the sources that a series may match by counting, starting with its own completions. */
    List<TriggerSource> getCountableSources(Series series) {
        List<TriggerSource> sources = new ArrayList<>();
        sources.add(new TriggerSource(getEvents(List.of(series)), FlowPattern.Kind.WINDOW));
        List<Series> replies = getReplySeries(series);
        Set<Series> streams = new LinkedHashSet<>(replies);
        streams.addAll(incoming.size() <= MAX_STREAMS ? incoming : findFrequentPredecessors(series));
        for (Series stream : streams)
            sources.add(new TriggerSource(
                    getEvents(List.of(stream)),
                    stream.src == series.dst ? FlowPattern.Kind.CHAIN : FlowPattern.Kind.FORWARD));
        List<Series> fanIn = findFanIn(series);
        if (fanIn.size() > 1) sources.add(new TriggerSource(getEvents(fanIn), FlowPattern.Kind.FORWARD));
        if (series.fetches != null)
            sources.add(new TriggerSource(getEvents(List.of(series.fetches)), FlowPattern.Kind.CHAIN));
        if (replies.size() == 1)
            sources.add(new TriggerSource(
                    EventStream.of(replies.getFirst().messages, timeline::getDataEndNs), FlowPattern.Kind.CHAIN, true));
        return sources;
    }

    /** Returns a source for each incoming or outgoing stream with about as many messages as {@code series}, if there are few. */
    List<TriggerSource> getLockstepSources(Series series, boolean isIncoming) {
        List<Series> streams = isIncoming ? incoming : outgoing;
        if (streams.size() > MAX_LOCKSTEP_STREAMS) return List.of();
        return streams.stream()
                .filter(stream -> isSimilar(stream.getSize(), series.getSize()))
                .map(stream -> new TriggerSource(getEvents(List.of(stream)), FlowPattern.Kind.BARRIER))
                .toList();
    }

    /** Returns the sources of which a series may wait for all events since its previous message. */
    List<TriggerSource> getGatherableSources(Series series) {
        List<TriggerSource> sources = new ArrayList<>();
        int replyCount = getReplySeries(series).size();
        int partCount = seriesByFlow[series.flow].getParts().size();
        if (replyCount + partCount > 1)
            sources.add(new TriggerSource(getConnectionEvents(series), FlowPattern.Kind.CHAIN));
        if (incoming.size() > replyCount)
            sources.add(new TriggerSource(
                    getDeliveries(), incoming.size() > 1 ? FlowPattern.Kind.BARRIER : FlowPattern.Kind.FORWARD));
        if (outgoing.size() > partCount) sources.add(new TriggerSource(getDataEvents(), FlowPattern.Kind.BARRIER));
        return sources;
    }

    /** Returns the streams from third hosts that a series may be relaying: together they have its count and volume. */
    List<Series> findFanIn(Series series) {
        if (incoming.size() > MAX_FAN_IN) return List.of();
        List<Series> similar = incoming.stream()
                .filter(stream -> stream.src != series.dst
                        && isSimilar(stream.bytes / stream.getSize(), series.bytes / series.getSize()))
                .toList();
        return isSimilar(similar.stream().mapToInt(Series::getSize).sum(), series.getSize()) ? similar : List.of();
    }

    private static boolean isSimilar(long first, long second) {
        return 10 * Math.abs(first - second) <= Math.max(first, second);
    }

    /** Returns the peer's messages: the opposite direction of the QP, or else the peer's QPs if they are few. */
    List<Series> getReplySeries(Series series) {
        Series opposite = incomingByQp.get(
                List.of(series.dst, capture.flows().get(series.flow).srcQp()));
        if (opposite != null) return List.of(opposite);
        List<Series> fromPeer = incomingByPeer.getOrDefault(series.dst, List.of());
        return fromPeer.size() <= MAX_STREAMS ? fromPeer : List.of();
    }

    /** Trying every stream for every series takes quadratic time, so a sample of the starts selects the streams. */
    private List<Series> findFrequentPredecessors(Series series) {
        Map<Series, Integer> counts = new LinkedHashMap<>();
        EventStream stream = getDeliveries();

        for (int i = 0; i < series.getSize(); i += 1 + series.getSize() / SAMPLE_COUNT) {
            int latest = stream.findLatest(timeline.getStartNs(series.getMessage(i)));
            if (latest >= 0)
                counts.merge(seriesByFlow[timeline.getFlowIndex(stream.messages[latest])], 1, Integer::sum);
        }
        return counts.entrySet().stream()
                .filter(count -> count.getValue() * 8 >= Math.min(series.getSize(), SAMPLE_COUNT))
                .sorted(Map.Entry.<Series, Integer>comparingByValue().reversed())
                .limit(MAX_STREAMS)
                .map(Map.Entry::getKey)
                .toList();
    }

    EventStream getDeliveries() {
        if (deliveries == null) deliveries = mergeEvents(incoming);
        return deliveries;
    }

    private EventStream getDataEvents() {
        if (dataEvents == null)
            dataEvents = mergeEvents(
                    Stream.concat(incoming.stream(), outgoing.stream()).toList());
        return dataEvents;
    }

    private EventStream mergeEvents(List<Series> parts) {
        return events.createStream(Series.mergeMessages(parts, timeline), host);
    }
}
