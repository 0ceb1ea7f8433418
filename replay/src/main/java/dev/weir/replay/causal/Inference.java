package dev.weir.replay.causal;

import static java.util.Objects.requireNonNull;

import dev.weir.replay.recovery.Capture;
import dev.weir.replay.recovery.CapturedWorkload;
import dev.weir.spi.workload.Workload;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** What the messages of a capture were waiting for, inferred from packet timestamps in about linear time. */
public final class Inference {
    /** Below this, the readings are treated as one, which saves two replays. */
    private static final double MIN_UNDECIDED_FRACTION = 0.005;

    private final long capturedRateBps;
    private final long[] pathDelaysNs;
    private final DependencyGraph graph;
    private final List<FlowPattern> patterns;
    private final double undecidedFraction;
    private final Optional<Ambiguity> mainAmbiguity;

    public static Inference of(Capture capture) {
        return of(capture, CapturedWorkload.fromCapture(capture));
    }

    /** The same, for a caller that already has the capture's {@link CapturedWorkload}. */
    public static Inference of(Capture capture, Workload captured) {
        return new Inference(capture, new MessageTimeline(capture, captured));
    }

    private Inference(Capture capture, MessageTimeline timeline) {
        HostEvents events = new HostEvents(timeline);
        Censoring censoring = new Censoring(timeline, events);
        Series[] seriesByFlow = Series.groupByFlow(capture, timeline);
        HostView[] hosts = new HostView[timeline.workload.hosts().size()];
        Arrays.setAll(hosts, host -> new HostView(host, capture, timeline, events, seriesByFlow));
        for (Series series : new LinkedHashSet<>(Arrays.asList(seriesByFlow))) {
            hosts[series.src].addOutgoing(series);
            if (series.getSize() > 0) hosts[series.dst].addIncoming(series);
        }
        PhaseResolver resolver = new PhaseResolver(timeline, censoring);
        for (HostView host : hosts) host.getPostedSeries().forEach(series -> resolver.addSeries(series, host));

        graph = new DependencyGraph(timeline);
        Triggers triggers = new Triggers(timeline.getMessageCount());
        Map<Series, List<Phase>> phasesBySeries = new LinkedHashMap<>();

        for (int host = 0; host < hosts.length; host++) {
            DependencyBuilder builder =
                    new DependencyBuilder(host, hosts[host], timeline, events, censoring, graph, triggers);
            Map<Series, List<Phase>> hostPhases = new LinkedHashMap<>();
            for (Series series : hosts[host].getPostedSeries())
                hostPhases.put(series, resolver.resolvePhases(series, hosts[host]));
            HostLoop.applyBest(hostPhases, hosts[host], timeline, censoring);
            hostPhases.forEach((series, phases) -> phases.forEach(phase -> builder.addPhase(series, phase)));
            phasesBySeries.putAll(hostPhases);
            builder.finishHost();
        }
        graph.sortEdges();

        ThinkTimeEstimator thinkTimes = new ThinkTimeEstimator(timeline, events, censoring, triggers, graph);
        PatternSummarizer summarizer = new PatternSummarizer(censoring, triggers, graph);
        UnseenTransfers unseenTransfers = new UnseenTransfers(timeline, events);
        Map<Series, FlowPattern> patternsBySeries = new HashMap<>();
        phasesBySeries.forEach(thinkTimes::scheduleSeries);
        triggers.shareThinkTimes(graph);
        phasesBySeries.forEach((series, phases) -> {
            unseenTransfers.markSeries(series, phases, graph);
            OpenLoopScheduler.scheduleSeries(series, phases, timeline, censoring, graph);
            patternsBySeries.put(series, summarizer.summarizeSeries(series, phases));
        });
        patterns = Arrays.stream(seriesByFlow)
                .map(series -> Collections.max(series.getParts(), Comparator.comparingInt(Series::getSize)))
                .map(series -> requireNonNull(patternsBySeries.get(series)))
                .toList();
        long undecidedNs =
                graph.computeApplicationNs(Reading.CLOCK_BOUND, 1) - graph.computeApplicationNs(Reading.REACTIVE, 0);
        long durationNs = IntStream.range(0, timeline.getMessageCount())
                .mapToLong(timeline::getDataEndNs)
                .max()
                .orElseThrow();
        undecidedFraction = Math.clamp((double) undecidedNs / Math.max(1, durationNs), 0, 1);
        mainAmbiguity = undecidedFraction < MIN_UNDECIDED_FRACTION ? Optional.empty() : summarizer.getMainAmbiguity();
        capturedRateBps = Collections.max(LinkRates.getByHost(capture).values());
        pathDelaysNs =
                Arrays.stream(events.links).mapToLong(link -> link.pathNs).toArray();
    }

    /** Returns the best estimate: the messages in the order of their first packets, with dependencies and think times. */
    public Workload buildWorkload() {
        return graph.buildWorkload(Reading.BEST, 1);
    }

    /** The same for any reading. Under the reactive one, transfers outside the capture run at {@code replayRateBps}. */
    public Workload buildWorkload(Reading reading, long replayRateBps) {
        return graph.buildWorkload(reading, reading == Reading.REACTIVE ? (double) capturedRateBps / replayRateBps : 1);
    }

    /** Returns the pattern of each of the capture's flows, in its order. */
    public List<FlowPattern> getPatterns() {
        return patterns;
    }

    /** Returns the fraction of the capture's duration that one reading ascribes to the network and another to the application. */
    public double getUndecidedFraction() {
        return undecidedFraction;
    }

    /** Returns the RTT between the capture point and the host with this index in the workload. */
    public long getPathDelayNs(int host) {
        return pathDelaysNs[host];
    }

    /** Returns the cause of most undecided messages, unless {@link #getUndecidedFraction} is negligible. */
    public Optional<Ambiguity> getMainAmbiguity() {
        return mainAmbiguity;
    }
}
