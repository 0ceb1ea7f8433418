package dev.weir.emulator.measure;

import dev.weir.emulator.engine.BarrierTask;
import dev.weir.emulator.engine.Engine;
import dev.weir.emulator.engine.Timer;
import dev.weir.emulator.link.Node;
import dev.weir.emulator.link.Port;
import dev.weir.emulator.model.ModelKeys;
import dev.weir.emulator.nic.Connection;
import dev.weir.emulator.switching.Switch;
import dev.weir.spi.event.Event;
import dev.weir.spi.param.Settings;
import dev.weir.spi.param.Unit;
import dev.weir.spi.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.stream.Stream;

/**
 * Emits port and flow samples. The automatic interval scales with the switch port count and doubles periodically, which
 * bounds the cost of sampling. Where ports or flows would exceed their {@link EventBudget}, a sample of theirs spans
 * several intervals. Each sample includes its interval's peak.
 */
public final class Sampler {
    private static final long BASE_INTERVAL_PS = 10 * Unit.PS_PER_US;
    private static final long INTERVAL_PER_PORT_PS = 100 * Unit.PS_PER_NS;
    private static final int SAMPLES_PER_DOUBLING = 100;

    /** Finished flows are retained until their last sample, so this many new flows trigger an early sample. */
    private static final int MAX_NEW_FLOW_COUNT = 100_000;

    // With their shares per message and the congestion events, these keep events.jsonl within 20 MB plus 1 KB a
    // message.
    private static final int BASE_PORT_SAMPLE_COUNT = 34_000;
    private static final int BASE_FLOW_SAMPLE_COUNT = 28_000;
    private static final double SAMPLES_PER_MESSAGE = 0.5;

    final List<PortMeter> portMeters = new ArrayList<>();
    final List<Node> nodes;
    final String[] nodeNames;

    private final Workload workload;
    private final Consumer<Event> events;
    private final boolean fixedInterval;
    private final List<FlowMeter> flowMeters = new ArrayList<>();
    private final DoubleSupplier progress;
    private final EventBudget portBudget;
    private final EventBudget flowBudget;
    private long portsSampledPs;
    private long intervalPs;
    private long sampledPs;
    private long sampleCount;
    private int newFlowCount;

    public Sampler(
            Settings settings,
            Workload workload,
            List<Node> nodes,
            String[] nodeNames,
            DoubleSupplier progress,
            Consumer<Event> events) {
        this.progress = progress;
        this.workload = workload;
        this.nodes = nodes;
        this.nodeNames = nodeNames;
        this.events = events;
        long switchPortCount = 0;
        for (Node node : nodes) {
            for (Port port : node.getPorts()) portMeters.add(new PortMeter(port));
            if (node instanceof Switch) switchPortCount += node.getPorts().length;
        }
        fixedInterval = !settings.isAuto(ModelKeys.SAMPLE_INTERVAL);
        long defaultIntervalPs =
                BASE_INTERVAL_PS * Math.max(1, switchPortCount * INTERVAL_PER_PORT_PS / BASE_INTERVAL_PS);
        intervalPs = settings.get(ModelKeys.SAMPLE_INTERVAL, defaultIntervalPs);
        portBudget = createBudget(fixedInterval, BASE_PORT_SAMPLE_COUNT, SAMPLES_PER_MESSAGE);
        flowBudget = createBudget(fixedInterval, BASE_FLOW_SAMPLE_COUNT, SAMPLES_PER_MESSAGE);
    }

    /** Returns a budget for one type of event, which is unlimited if the user has fixed its interval. */
    public EventBudget createBudget(boolean isIntervalFixed, int baseCount, double countPerMessage) {
        return new EventBudget(
                isIntervalFixed ? Double.POSITIVE_INFINITY : baseCount + countPerMessage * workload.size(), progress);
    }

    /** Starts to sample a connection that has become active. */
    public void trackConnection(Connection connection, Engine engine) {
        flowMeters.add(new FlowMeter(connection.probe, sampledPs));
        if (++newFlowCount != MAX_NEW_FLOW_COUNT || fixedInterval) return;
        engine.scheduleTask(engine.getNowPs(), (nowPs, nextEventPs) -> {
            takeSamples(nowPs, false);
            return Timer.NEVER;
        });
    }

    /** Returns the connections that are active or, unless they have finished, have been since the last sample. */
    public Stream<Connection> streamTrackedConnections() {
        return flowMeters.stream().map(meter -> meter.probe.findConnection()).filter(Objects::nonNull);
    }

    /** Adds {@code totals} to the result of a port. {@code portIndex} counts the ports of all nodes in order. */
    public void setSkippedTotals(int portIndex, SkippedPortTotals totals) {
        portMeters.get(portIndex).skipped = totals;
    }

    /** The periodic {@link BarrierTask}. */
    public long runPeriodicSample(long nowPs, long nextEventPs) {
        if (takeSamples(nowPs, false) && !fixedInterval && ++sampleCount % SAMPLES_PER_DOUBLING == 0) intervalPs *= 2;
        // Skip whole intervals while no flow is active.
        if (flowMeters.isEmpty()) {
            sampledPs = Math.max(nowPs, nextEventPs / intervalPs * intervalPs);
            if (portsSampledPs == nowPs) portsSampledPs = sampledPs;
        }
        return (sampledPs / intervalPs + 1) * intervalPs;
    }

    /** Samples every port and flow up to {@code nowPs}, regardless of the budgets. */
    public void flushSamples(long nowPs) {
        takeSamples(nowPs, true);
    }

    /** Emits the samples that end at {@code nowPs}. Returns false if no time has passed since the previous call. */
    private boolean takeSamples(long nowPs, boolean ignoresBudgets) {
        boolean hasElapsed = nowPs > sampledPs;
        sampledPs = Math.max(sampledPs, nowPs);
        if (hasElapsed) newFlowCount = 0;
        if (nowPs > portsSampledPs && (ignoresBudgets || portBudget.getBalance(nowPs) >= 0)) samplePorts(nowPs);
        int activeCount = 0;
        for (FlowMeter flowMeter : flowMeters) {
            flowMeter.isActive = flowMeter.probe.isActive();
            if (flowMeter.isActive) activeCount++;
        }
        sampleFlows(nowPs, ignoresBudgets || flowBudget.getBalance(nowPs) >= activeCount);
        return hasElapsed;
    }

    private void samplePorts(long nowPs) {
        for (PortMeter portMeter : portMeters) {
            Event sample = portMeter.takeSample(nowPs, nowPs - portsSampledPs, nodeNames);
            if (sample == null) continue;
            portBudget.chargeEvent();
            events.accept(sample);
        }
        portsSampledPs = nowPs;
    }

    /** A flow that has become idle always gets its last sample, of which there is at most one per message. */
    private void sampleFlows(long nowPs, boolean includesActive) {
        for (FlowMeter flowMeter : flowMeters) {
            boolean isActive = flowMeter.isActive;
            if (nowPs <= flowMeter.getSampledPs() || (isActive && !includesActive)) continue;
            if (isActive) flowBudget.chargeEvent();
            events.accept(flowMeter.takeSample(nowPs, workload));
            flowMeter.probe.isTracked = isActive;
        }
        flowMeters.removeIf(flowMeter -> !flowMeter.probe.isTracked);
    }
}
