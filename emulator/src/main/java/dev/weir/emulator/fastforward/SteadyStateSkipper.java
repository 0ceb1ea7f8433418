package dev.weir.emulator.fastforward;

import dev.weir.emulator.nic.Connection;
import dev.weir.emulator.nic.Host;
import dev.weir.emulator.nic.StreamHandle;
import dev.weir.spi.param.Unit;
import dev.weir.spi.workload.Application;
import dev.weir.spi.workload.WorkloadBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides when the active streams are steady, and skips to just before the next completion, post, change or stop. */
final class SteadyStateSkipper {
    /** A window spans several control periods: NIC timers are hundreds of microseconds, regardless of the RTT. */
    private static final long MIN_WINDOW_PS = 1_000 * Unit.PS_PER_US;

    private static final int MIN_WINDOW_RTT_COUNT = 100;

    /** A shorter skip saves too little to give up the exact result. */
    private static final long MIN_SKIP_PS = MIN_WINDOW_PS / 2;

    private final RunParts run;
    private final PortTable ports;
    private final SkipExecutor executor;
    private final RatePredictor predictor = new RatePredictor();
    private final long minWindowPs;
    private @Nullable RateHistory history;
    private long nextTimedTaskPs;

    /** False from a rejection of the windows until the next snapshot. */
    private boolean isDecisionDue;

    SteadyStateSkipper(RunParts run, PortTable ports, SkipExecutor executor) {
        this.run = run;
        this.ports = ports;
        this.executor = executor;
        minWindowPs = Math.max(
                MIN_WINDOW_PS, MIN_WINDOW_RTT_COUNT * run.config().toNetwork().maxBaseRttPs());
    }

    /** Observes the active streams, and skips if they are steady. Call only from a barrier task. */
    void checkStreams(long nowPs) {
        // The timers of a running application cannot be brought forward.
        if (!run.driver().streamExecutions().allMatch(Application.Execution::isFinished)) return;
        List<Connection> connections = run.sampler()
                .streamTrackedConnections()
                .filter(Connection::isActive)
                .toList();
        List<StreamHandle> streams = connections.stream()
                .flatMap(connection -> connection.getStreamHandles().stream())
                .filter(stream -> stream.hasUndeliveredPackets() && !stream.isMuted())
                .toList();
        if (history == null || !history.streams.equals(streams) || nextTimedTaskPs != run.getNextTimedTaskPs()) {
            history = new RateHistory(streams, ports, nowPs, minWindowPs);
            nextTimedTaskPs = run.getNextTimedTaskPs();
        }
        if (streams.isEmpty()) return;
        if (history.isSnapshotDue(nowPs)) {
            history.addSnapshot(CounterSnapshot.takeSnapshot(
                    nowPs, streams, ports, run.driver().getHosts()));
            isDecisionDue = true;
        }
        if (isDecisionDue && !run.isInWarmup(nowPs) && connections.stream().noneMatch(SteadyStateSkipper::isCompleting))
            isDecisionDue = trySkip(nowPs, history, connections);
    }

    /** Returns whether an active connection waits only for an ACK or for its NIC's pipeline. */
    private static boolean isCompleting(Connection connection) {
        return connection.getStreamHandles().stream().noneMatch(StreamHandle::hasUndeliveredPackets);
    }

    /** Returns false if no window is steady. Otherwise the same windows can serve again, after the next event. */
    private boolean trySkip(long nowPs, RateHistory rateHistory, List<Connection> connections) {
        for (RateWindow window : rateHistory.listWindows()) {
            if (!window.hasProgress()) continue;
            List<RateCurve> curves = predictor.predictRates(nowPs, window);
            long skipPs = computeHorizonPs(nowPs, window.streams(), curves);
            if (!rateHistory.allowsSkip(window, skipPs)) continue;
            if (skipPs < MIN_SKIP_PS) return true;
            rateHistory.recordSkip(skipPs);
            predictor.recordSkip(nowPs, skipPs, window, curves);
            executor.skipPeriod(nowPs, skipPs, window, curves, connections);
            return true;
        }
        return false;
    }

    /** Returns the time to the next event that can change the rates. */
    private long computeHorizonPs(long nowPs, List<StreamHandle> streams, List<RateCurve> curves) {
        long horizonPs =
                Math.min(WorkloadBuilder.MAX_TIME_PS, run.driver().clock.toEnginePs(nextTimedTaskPs) - nowPs);
        for (Host host : run.driver().getHosts()) horizonPs = Math.min(horizonPs, host.getNextPostPs() - nowPs);
        for (int index = 0; index < streams.size(); index++) {
            StreamHandle stream = streams.get(index);
            horizonPs = curves.get(index).findTimePs(stream.countSkippablePackets() * stream.getMtuBytes(), horizonPs);
        }
        return horizonPs;
    }
}
