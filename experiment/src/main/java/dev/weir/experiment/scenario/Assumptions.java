package dev.weir.experiment.scenario;

import dev.weir.emulator.Configured;
import dev.weir.emulator.fabric.Fabric;
import dev.weir.emulator.model.LossKeys;
import dev.weir.emulator.model.ModelKeys;
import dev.weir.emulator.model.NetworkConfig;
import dev.weir.experiment.format.Format;
import dev.weir.replay.Extrapolation;
import dev.weir.replay.Timing;
import dev.weir.replay.recovery.Capture;
import dev.weir.spi.LinkLayer;
import dev.weir.spi.marking.MarkerProvider;
import dev.weir.spi.param.Settings;
import dev.weir.spi.param.Spec;
import dev.weir.spi.param.Values;
import dev.weir.spi.workload.ApplicationBinding;
import dev.weir.spi.workload.QueuePair;
import dev.weir.spi.workload.Segmentation;
import dev.weir.spi.workload.Workload;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.function.LongFunction;
import java.util.stream.IntStream;

/** Describes the inputs and model settings of a run, one line per topic. */
public final class Assumptions {
    private Assumptions() {}

    /** Returns the lines that do not depend on the scheme. */
    public static List<String> describeTraffic(Plan plan) {
        Workload workload = plan.setup().workload();
        Settings settings = plan.setup().settings();
        List<String> lines = new ArrayList<>();
        lines.add("Demand:  " + Format.formatCount(workload.size(), "message") + ", "
                + Format.formatBytes(workload.totalBytes())
                + ", " + Format.formatCount(workload.flows().size(), "flow") + ", "
                + Format.formatCount(workload.hosts().size(), "host") + "; " + describeTiming(plan)
                + describeLoopAndWarmup(settings));
        for (ApplicationBinding job : workload.getApplications())
            lines.add("Job:     " + describeJob(job, workload, settings));
        Capture capture = plan.input().capture();
        if (capture != null) describeCaptureView(capture).ifPresent(view -> lines.add("View:    " + view));
        Extrapolation extrapolation = Extrapolation.of(plan.keys());
        if (extrapolation.addsTraffic())
            lines.add("Added:   "
                    + describeExtrapolation(extrapolation, plan.input().workload()));
        lines.add("Fabric:  " + describeFabric(plan));
        lines.add("Link:    " + describeLinkLayer(settings) + ", MTU " + describeMtu(settings, workload)
                + describeLoss(settings));
        if (settings.get(ModelKeys.FAST_FORWARD))
            lines.add(
                    "Method:  fast-forward; results are approximate where steady periods or repeated collectives are skipped");
        return lines;
    }

    /** Returns the lines for plans that differ only in their scheme, each run with {@code seedCount} seeds. */
    public static List<String> describePlans(List<Plan> plans, int seedCount) {
        List<String> lines = describeTraffic(plans.getFirst());
        long seed = plans.getFirst().keys().get(ModelKeys.SEED);
        Set<String> schemes = new LinkedHashSet<>();
        for (Plan plan : plans) {
            Configured<MarkerProvider> marker = plan.setup().marker();
            schemes.add(plan.label()
                    + (marker == null
                            ? ""
                            : " with the marker " + marker.plugin().name()));
        }
        lines.add((schemes.size() == 1 ? "Scheme:  " : "Schemes: ")
                + String.join("; ", schemes)
                + (seedCount == 1 ? "; seed " + seed : "; seeds " + seed + " to " + (seed + seedCount - 1)));
        return lines;
    }

    /** Returns a note on the missing traffic if all flows of the capture share one host. */
    public static Optional<String> describeCaptureView(Capture capture) {
        return capture.findCommonHost()
                .map(host ->
                        (capture.getHosts().size() == 2 ? "two hosts alone" : "every flow has " + host + " at one end")
                                + "; any traffic between other hosts is absent");
    }

    private static String describeExtrapolation(Extrapolation extrapolation, Workload input) {
        StringJoiner parts = new StringJoiner(" and ", "by extrapolation, ", "");
        if (extrapolation.copyCount() > 1)
            parts.add(Format.formatCount(extrapolation.copyCount() - 1, "more host") + " like "
                    + input.hosts().get(extrapolation.findPatternHost(input)));
        if (extrapolation.backgroundLoad() > 0)
            parts.add("random load of " + Format.formatFixed(100 * extrapolation.backgroundLoad(), 0)
                    + "% into each host");
        return parts.toString();
    }

    private static String describeJob(ApplicationBinding job, Workload workload, Settings settings) {
        int mtuBytes = settings.get(ModelKeys.MTU, (long) NetworkConfig.DEFAULT_MTU_BYTES)
                .intValue();
        long packetCount = IntStream.range(job.firstMessage(), job.firstMessage() + job.messageCount())
                .mapToLong(message -> Segmentation.countPackets(workload.bytes(message), mtuBytes))
                .sum();
        return job.application().getDescription() + "; on "
                + Format.formatCount(job.hosts().size(), "rank") + ", " + Format.formatCount(packetCount, "data packet")
                + " to simulate";
    }

    private static String describeLoopAndWarmup(Settings settings) {
        long loopCount = settings.get(ScenarioKeys.LOOP);
        long warmupPs = settings.get(ModelKeys.WARMUP);
        return (loopCount == 1 ? "" : "; the input " + loopCount + " times in a row")
                + (warmupPs == 0
                        ? ""
                        : "; rates, fairness, slowdowns, queues and counts leave out the first "
                                + Format.formatTime((double) warmupPs));
    }

    private static String describeTiming(Plan plan) {
        if (plan.keys().get(ScenarioKeys.TIMING) == Timing.SATURATE) return "all posted at once (--timing saturate)";
        double speedup = plan.keys().get(ScenarioKeys.SPEEDUP);
        return (plan.input().capture() == null
                        ? plan.setup().workload().getApplications().isEmpty()
                                ? "posted as listed"
                                : "posted as the job runs"
                        : plan.keys().get(ScenarioKeys.TIMING) == Timing.CAUSAL
                                ? "posted after what they waited for in the capture (--timing causal)"
                                : "posted at their captured times")
                + (speedup == 1 ? "" : ", " + Values.format(speedup) + " times as fast");
    }

    private static String describeFabric(Plan plan) {
        Fabric fabric = plan.setup().routes().getFabric();
        TreeSet<Long> ratesBps = new TreeSet<>();
        TreeSet<Long> delaysPs = new TreeSet<>();
        for (int node = 0; node < fabric.getNodeCount(); node++) {
            for (Fabric.Link link : fabric.getLinks(node)) {
                ratesBps.add(link.cable().rateBps());
                delaysPs.add(link.cable().delayPs());
            }
        }
        return (fabric.isGenerated() ? plan.keys().get(ScenarioKeys.FABRIC, "") + ", " : "")
                + Format.formatCount(fabric.getHostCount(), "host") + ", "
                + Format.formatCount(fabric.getSwitchCount(), "switch") + ", links of "
                + formatRange(ratesBps, rateBps -> Format.formatRate((double) rateBps)) + " and "
                + formatRange(delaysPs, delayPs -> Format.formatTime((double) delayPs))
                + (fabric.getSwitchCount() > 1
                        ? "; routed by " + RouteRule.of(plan.keys()).getDescription()
                                + describeLoadBalancing(plan.keys())
                        : "");
    }

    private static String describeLinkLayer(Settings settings) {
        if (settings.get(ModelKeys.LINK) == LinkLayer.IB) return "InfiniBand with credits";
        return "RoCEv2 " + (settings.get(ModelKeys.PFC_ENABLED) ? "with" : "without") + " PFC";
    }

    private static String describeLoadBalancing(Settings settings) {
        return LossKeys.usesPerPacketRouting(settings)
                ? ", balanced by " + Spec.parse(settings.get(LossKeys.ROUTING)).name()
                : "";
    }

    private static String describeLoss(Settings settings) {
        double loss = settings.get(ModelKeys.LINK_LOSS);
        String text = loss > 0 ? "; each link loses " + Values.format(loss) + " of its packets" : "";
        if (settings.get(LossKeys.TRIMMING)) text += "; packet trimming";
        if (LossKeys.usesSelectiveRepeat(settings)) return text + "; selective repeat";
        return loss > 0 || !settings.get(ModelKeys.PFC_ENABLED) || LossKeys.usesPerPacketRouting(settings)
                ? text + "; go-back-N"
                : text;
    }

    private static String describeMtu(Settings settings, Workload workload) {
        if (!settings.isAuto(ModelKeys.MTU)) return settings.get(ModelKeys.MTU).toString();
        TreeSet<Long> mtus = new TreeSet<>();
        for (QueuePair flow : workload.flows()) mtus.add((long) NetworkConfig.getFlowMtuBytes(flow));
        return mtus.isEmpty() ? Integer.toString(NetworkConfig.DEFAULT_MTU_BYTES) : formatRange(mtus, Long::toString);
    }

    private static String formatRange(SortedSet<Long> values, LongFunction<String> format) {
        return format.apply(values.first()) + (values.size() == 1 ? "" : " to " + format.apply(values.last()));
    }
}
