package dev.weir.emulator;

import dev.weir.emulator.change.ChangeScheduler;
import dev.weir.emulator.engine.AdaptiveExecutionPolicy;
import dev.weir.emulator.engine.BarrierTask;
import dev.weir.emulator.engine.Engine;
import dev.weir.emulator.engine.ExecutionPolicy;
import dev.weir.emulator.engine.Timer;
import dev.weir.emulator.fabric.Fabric;
import dev.weir.emulator.fabric.Placement;
import dev.weir.emulator.fastforward.FastForward;
import dev.weir.emulator.fastforward.RunParts;
import dev.weir.emulator.link.Interconnect;
import dev.weir.emulator.link.Node;
import dev.weir.emulator.link.Port;
import dev.weir.emulator.measure.ContentionMeter;
import dev.weir.emulator.measure.InvariantChecker;
import dev.weir.emulator.measure.PortEventEmitter;
import dev.weir.emulator.measure.PortStatisticsReader;
import dev.weir.emulator.measure.ResultAggregator;
import dev.weir.emulator.measure.Sampler;
import dev.weir.emulator.model.LossKeys;
import dev.weir.emulator.model.ModelKeys;
import dev.weir.emulator.model.NetworkConfig;
import dev.weir.emulator.nic.ApplicationDriver;
import dev.weir.emulator.nic.BoundScheme;
import dev.weir.emulator.nic.Connection;
import dev.weir.emulator.nic.MessageTimes;
import dev.weir.emulator.nic.WorkloadDriver;
import dev.weir.emulator.plugin.BoundLoadBalancer;
import dev.weir.emulator.plugin.PluginException;
import dev.weir.emulator.result.CongestionTree;
import dev.weir.emulator.result.ModelSummary;
import dev.weir.emulator.result.ResolvedValue;
import dev.weir.emulator.result.ResolvedValueCollector;
import dev.weir.emulator.result.RunResult;
import dev.weir.emulator.result.Status;
import dev.weir.emulator.switching.DeadlockDetector;
import dev.weir.emulator.switching.Switch;
import dev.weir.emulator.switching.SwitchFactory;
import dev.weir.emulator.tap.TraceRecorder;
import dev.weir.emulator.tree.CongestionTreeTracker;
import dev.weir.spi.BadInputException;
import dev.weir.spi.Network;
import dev.weir.spi.event.Event;
import dev.weir.spi.event.MessageCompleted;
import dev.weir.spi.event.MessagePosted;
import dev.weir.spi.marking.MarkerProvider;
import dev.weir.spi.param.Settings;
import dev.weir.spi.param.Unit;
import dev.weir.spi.workload.Application;
import dev.weir.spi.workload.QueuePair;
import dev.weir.spi.workload.Workload;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One simulation run. The constructor validates the setup and builds the network; {@link #run} may then be called once.
 * The same setup gives the same results and events for any thread count.
 */
public final class Emulator {
    private final ResolvedValueCollector resolved = new ResolvedValueCollector();
    private final Settings settings;
    private final NetworkConfig config;
    private final Fabric fabric;
    private final Engine engine;
    private final Interconnect interconnect;
    private final WorkloadDriver workloadDriver;
    private final Collection<BoundScheme> schemes;
    private final List<Node> nodes = new ArrayList<>();
    private final Sampler sampler;
    private final ContentionMeter contentionMeter;
    private final ResultAggregator resultAggregator;
    private final CongestionTreeTracker treeTracker;
    private final ChangeScheduler changeScheduler;
    /** Null if the PFC watchdog is enabled, because it breaks deadlocks. */
    private final @Nullable DeadlockDetector deadlockDetector;

    /** Null unless the key {@code fast-forward} is set. */
    private final @Nullable FastForward fastForward;

    private final BarrierTask stopTask = createOneShotTask(() -> endRun(Status.STOPPED, ""));
    private final TraceRecorder recorder;
    private final OpenSchemes openSchemes = new OpenSchemes();

    private Consumer<Event> eventConsumer = event -> {};
    private int completedMessageCount;
    private boolean hasCoordinator;
    private @Nullable Status terminationStatus;
    private String errorMessage = "";
    private volatile boolean isCancelled;

    /**
     * Prepares a run that uses up to {@code threadCount} threads.
     *
     * @throws BadInputException if {@code setup} is invalid
     * @throws PluginException if a plugin fails during initialization
     */
    public Emulator(Setup setup, int threadCount) {
        this(setup, new AdaptiveExecutionPolicy(threadCount));
    }

    Emulator(Setup setup, ExecutionPolicy policy) {
        settings = resolved.observe("", setup.settings());
        fabric = setup.routes().getFabric();
        Workload workload = setup.workload();
        int[] placement = Placement.placeHosts(workload.hosts(), fabric, setup.hostMapping());
        config = NetworkConfig.of(
                settings,
                setup.routes(),
                workload,
                setup.hostMapping(),
                SchemeFactory.requiresTelemetry(setup),
                SchemeFactory.computeMaxHeaderBytes(setup));
        Network network = config.toNetwork();
        BoundLoadBalancer loadBalancer = LoadBalancerFactory.createLoadBalancer(setup, network);
        try {
            Map<String, BoundScheme> boundSchemes = SchemeFactory.createSchemes(setup, network, resolved, openSchemes);
            schemes = boundSchemes.values();
            engine = new Engine(
                    fabric, policy, settings.get(ModelKeys.SEED), ApplicationDriver.computeMaxLookaheadPs(workload));
            interconnect = new Interconnect(
                    engine,
                    LossKeys.usesPerPacketRouting(settings) ? workload.flows().size() : 0);
            TrafficListener trafficListener = new TrafficListener();
            workloadDriver = new WorkloadDriver(
                    interconnect, config, workload, placement, boundSchemes, loadBalancer, trafficListener);
            nodes.addAll(workloadDriver.getHosts());
            for (Switch switchNode : SwitchFactory.createSwitches(interconnect, config)) {
                Configured<MarkerProvider> marker = setup.findMarker(switchNode.id);
                if (marker != null)
                    switchNode.installMarker(marker.plugin(), resolved.observe("marker.", marker.settings()), config);
                if (loadBalancer != null) switchNode.installLoadBalancer(loadBalancer, config);
                nodes.add(switchNode);
            }

            for (Node node : nodes) {
                for (Port port : node.getPorts()) port.connectPeer(nodes.get(port.link.peer()));
            }
            String[] nodeNames = new String[fabric.getNodeCount()];
            Arrays.setAll(nodeNames, fabric::getName);
            for (int host = 0; host < placement.length; host++)
                nodeNames[placement[host]] = workload.hosts().get(host);
            sampler = new Sampler(
                    settings, workload, nodes, nodeNames, this::getProgress, event -> eventConsumer.accept(event));
            treeTracker = new CongestionTreeTracker(
                    engine, config, nodes, nodeNames, sampler, event -> eventConsumer.accept(event));
            contentionMeter = new ContentionMeter(config, workload, nodes);
            resultAggregator = new ResultAggregator(
                    workloadDriver, fabric, sampler, contentionMeter, settings.get(ModelKeys.WARMUP));
            PortEventEmitter.install(config, nodes, nodeNames, event -> eventConsumer.accept(event));
            changeScheduler = new ChangeScheduler(config, nodes, nodeNames, workloadDriver);
            deadlockDetector = settings.get(LossKeys.WATCHDOG) > 0
                    ? null
                    : new DeadlockDetector(config, nodes, description -> endRun(Status.DEADLOCK, description));
            recorder = new TraceRecorder(config, workload, placement, nodes, nodeNames);
            fastForward = settings.get(ModelKeys.FAST_FORWARD)
                    ? new FastForward(new RunParts(
                            config,
                            engine,
                            workloadDriver,
                            nodes,
                            List.of(nodeNames),
                            sampler,
                            contentionMeter,
                            List.of(stopTask, changeScheduler),
                            trafficListener))
                    : null;
            scheduleTasks(new PortStatisticsReader(engine, nodes, nodeNames));
        } catch (RuntimeException | Error e) {
            openSchemes.closeAll();
            throw e;
        }
    }

    private void scheduleTasks(PortStatisticsReader ports) {
        long warmupPs = settings.get(ModelKeys.WARMUP);
        long stopPs = getStopPs();
        if (warmupPs >= stopPs)
            throw new BadInputException("warmup (" + Unit.TIME.format(warmupPs) + ") must be less than stop ("
                    + Unit.TIME.format(stopPs) + ").");
        engine.scheduleTask(stopPs, stopTask);
        engine.scheduleTask(0, sampler::runPeriodicSample);
        engine.scheduleTask(0, fastForward == null ? contentionMeter : fastForward);
        engine.scheduleTask(0, changeScheduler);
        engine.scheduleTask(0, new StallDetector(workloadDriver, sampler));
        if (deadlockDetector != null) engine.scheduleTask(0, deadlockDetector);
        if (warmupPs > 0) engine.scheduleTask(warmupPs, createOneShotTask(resultAggregator::endWarmup));
        for (BoundScheme scheme : schemes) {
            PluginException.callPlugin(
                            scheme.name(),
                            () -> Optional.ofNullable(scheme.scheme().coordinator()))
                    .ifPresent(coordinator -> {
                        hasCoordinator |=
                                scheme.index() == 0; // The default scheme has the empty key, which sorts first.
                        engine.scheduleTask(0, new CoordinatorTask(scheme, coordinator, sampler, ports, config));
                    });
        }
    }

    private long getStopPs() {
        return settings.findExplicit(ModelKeys.STOP).orElse(Timer.NEVER);
    }

    private static BarrierTask createOneShotTask(Runnable action) {
        return (nowPs, nextEventPs) -> {
            action.run();
            return Timer.NEVER;
        };
    }

    /** Returns the values of the {@code auto} settings so far. Those of the QPs are added as the run creates them. */
    public SortedMap<String, ResolvedValue> getResolvedValues() {
        return resolved.getValues();
    }

    /** Returns the packet recorder, which is inactive until a tap is added. */
    public TraceRecorder getRecorder() {
        return recorder;
    }

    /** Runs the simulation to its end. {@code eventConsumer} is called on this thread, in time order. */
    public RunResult run(Consumer<Event> eventConsumer) {
        this.eventConsumer = fastForward == null ? eventConsumer : fastForward.connectEvents(eventConsumer);
        try {
            return runToEnd();
        } finally {
            discard();
        }
    }

    /** Closes the schemes of a run that will not start. {@link #run} closes them itself. */
    public void discard() {
        openSchemes.closeAll(); // The caller has another failure to report.
    }

    private RunResult runToEnd() {
        boolean countersConsistent = true;
        try {
            engine.runWindows(interconnect, this::checkTermination);
        } catch (PluginException exception) {
            countersConsistent = false; // The exception aborted a window.
            endRun(Status.FAILED, String.valueOf(exception.getMessage()));
        }
        recorder.flush(Timer.NEVER);
        if (terminationStatus == null && deadlockDetector != null) deadlockDetector.checkFinalState(engine.getNowPs());
        if (terminationStatus == null
                && changeScheduler.hasMutedHost()
                && completedMessageCount < workloadDriver.workload.size()) endRun(Status.STOPPED, "");
        Status status = terminationStatus != null
                ? terminationStatus
                : completedMessageCount == workloadDriver.workload.size() ? Status.COMPLETE : Status.FAILED;
        if (status == Status.FAILED && errorMessage.isEmpty()) {
            errorMessage = (workloadDriver.workload.size() - completedMessageCount)
                    + " messages never completed: they or their dependencies"
                    + " were dropped and not retransmitted.";
        }
        List<String> remarks = new ArrayList<>();
        for (BoundScheme scheme : schemes)
            remarks.addAll(PluginException.callPlugin(scheme.name(), scheme.scheme()::remarks));
        settings.reportAuto(ModelKeys.STOP, workloadDriver.clock.toReportedPs(engine.getNowPs()));
        PluginException closeFailure = openSchemes.closeAll();
        if (closeFailure != null && status.isSuccess()) {
            status = Status.FAILED;
            errorMessage = String.valueOf(closeFailure.getMessage());
        }
        resultAggregator.endMeasurement(engine.getNowPs());
        List<CongestionTree> trees = treeTracker.summarizeTrees();
        if (fastForward != null) trees = fastForward.extrapolateResults(trees);
        RunResult result = resultAggregator.createResult(
                status,
                errorMessage,
                engine.getNowPs(),
                fastForward == null ? 0 : fastForward.getSkippedPs(),
                trees,
                remarks,
                new ModelSummary(resolved.getValues(), hasCoordinator));
        List<String> violations =
                countersConsistent ? InvariantChecker.findViolations(workloadDriver, nodes, fabric, result) : List.of();
        if (!violations.isEmpty())
            throw new IllegalStateException("Invariant check failed: " + String.join("; ", violations));
        return result;
    }

    private void checkTermination() {
        if (isCancelled) endRun(Status.INTERRUPTED, "The run was interrupted.");
        else if (completedMessageCount == workloadDriver.workload.size()
                && interconnect.countPacketsInFlight() == 0
                && workloadDriver.streamExecutions().allMatch(Application.Execution::isFinished)) engine.requestStop();
    }

    private void endRun(Status status, String description) {
        // Reaching the stop time does not clear an earlier QP failure.
        terminationStatus = status == Status.STOPPED && !errorMessage.isEmpty() ? Status.FAILED : status;
        if (!description.isEmpty()) errorMessage = description;
        engine.requestStop();
    }

    /** Ends the run after the current window, with partial results. Thread-safe. */
    public void cancel() {
        isCancelled = true;
    }

    /** Returns the approximate completed fraction of the run, from 0 to 1. Thread-safe. */
    public double getProgress() {
        long deliveredBytes = workloadDriver.getHosts().stream()
                .mapToLong(host -> host.deliveredBytes)
                .sum();
        double timeFraction = (double) (engine.getNowPs() + workloadDriver.clock.getSkippedPs()) / getStopPs();
        return Math.max(timeFraction, (double) deliveredBytes / Math.max(1, workloadDriver.workload.totalBytes()));
    }

    private final class TrafficListener implements WorkloadDriver.ProgressListener {
        @Override
        public void onMessageCompleted(int message) {
            completedMessageCount++;
            Workload workload = workloadDriver.workload;
            QueuePair flow = workload.flow(message);
            MessageTimes times = workloadDriver.times;
            eventConsumer.accept(new MessageCompleted(
                    times.completedPs[message],
                    workload.id(message),
                    workload.hosts().get(flow.src()),
                    workload.hosts().get(flow.dst()),
                    flow.name(),
                    workload.operation(message),
                    workload.bytes(message),
                    times.postedPs[message],
                    times.idealPs[message],
                    workload.flowIndex(message)));
        }

        @Override
        public void onMessagePosted(int message) {
            Workload workload = workloadDriver.workload;
            QueuePair flow = workload.flow(message);
            eventConsumer.accept(new MessagePosted(
                    workloadDriver.times.postedPs[message],
                    workload.id(message),
                    workload.flowIndex(message),
                    workload.hosts().get(flow.src()),
                    workload.hosts().get(flow.dst()),
                    flow.name(),
                    workload.operation(message),
                    workload.bytes(message)));
        }

        @Override
        public void onConnectionActivated(Connection connection) {
            sampler.trackConnection(connection, engine);
            contentionMeter.trackConnection(connection);
            connection.reportAutoValues(settings);
        }

        @Override
        public void onQueuePairFailed(String description) {
            if (errorMessage.isEmpty()) errorMessage = description;
        }
    }
}
