package dev.weir.experiment.run;

import dev.weir.emulator.Emulator;
import dev.weir.emulator.Setup;
import dev.weir.emulator.result.RunResult;
import dev.weir.experiment.format.Json;
import dev.weir.experiment.metrics.Distribution;
import dev.weir.experiment.metrics.ResolvedSettings;
import dev.weir.experiment.metrics.RunMetrics;
import dev.weir.experiment.metrics.RunStatus;
import dev.weir.experiment.metrics.RunSummary;
import dev.weir.experiment.metrics.SummaryCalculator;
import dev.weir.experiment.scenario.Plan;
import dev.weir.spi.event.Event;
import dev.weir.spi.event.RunFinished;
import dev.weir.spi.event.RunStarted;
import dev.weir.spi.param.Values;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Runs one plan and calls its listener. The constructor validates the plan and the listener, and writes nothing. */
final class PlanRun implements Job<FinishedRun> {
    private final Plan plan;
    private final RunListener listener;
    private final Emulator emulator;
    private final List<Emulator> alternativeEmulators = new ArrayList<>();
    private final Map<String, Long> countsByType = new TreeMap<>();
    private long eventCount;
    private long lastEventPs;

    PlanRun(RunTask task, int threadCount) throws IOException {
        plan = task.plan();
        listener = task.listener();
        emulator = new Emulator(plan.setup(), threadCount);
        try {
            for (Setup setup : plan.getAlternativeSetups()) alternativeEmulators.add(new Emulator(setup, threadCount));
            listener.onPrepare(emulator.getRecorder());
            listener.onThreadCount(threadCount);
        } catch (IOException | RuntimeException e) {
            discard();
            throw e;
        }
    }

    /** Closes the schemes of the emulators that have not run. */
    void discard() {
        emulator.discard();
        alternativeEmulators.forEach(Emulator::discard);
    }

    @Override
    public FinishedRun execute() throws IOException {
        // These run first, so that a cancellation at any time leaves the main run interrupted.
        List<RunMetrics> alternatives = alternativeEmulators.stream()
                .map(alternative -> SummaryCalculator.computeMetrics(alternative.run(_ -> {})))
                .toList();
        try (Closeable _ = listener::onClose) {
            listener.onStart();
            emitEvent(new RunStarted(plan.portableScenario(), ResolvedSettings.createInitialTree(plan, emulator)));
            TopologyEvents.emitParts(plan.setup(), this::emitEvent);
            RunResult result = runEmulator();
            Distribution slowdown = SummaryCalculator.computeSlowdown(result);
            RunSummary summary = SummaryCalculator.summarize(plan, result, slowdown, alternatives, eventCount + 1);
            emitEvent(new RunFinished(
                    result.endPs(),
                    summary.toJsonTree(),
                    result.totals().warmupPs(),
                    result.totals().measuredPs(),
                    new TreeMap<>(countsByType)));
            FinishedRun run = new FinishedRun(plan, result, summary, slowdown);
            listener.onFinish(run);
            return run;
        } finally {
            discard();
        }
    }

    private RunResult runEmulator() throws IOException {
        try {
            return listener.wrapEmulation(() -> emulator.run(this::emitEvent));
        } catch (IOException | RuntimeException | Error e) {
            emitFailure(e);
            throw e;
        }
    }

    private void emitEvent(Event event) {
        eventCount++;
        countsByType.merge(event.type(), 1L, Long::sum);
        lastEventPs = event.timePs();
        listener.onEvent(event);
    }

    /** Terminates the event stream after {@code cause}, with only the summary members that the event schema requires. */
    private void emitFailure(Throwable cause) {
        try {
            emitEvent(new RunFinished(
                    lastEventPs,
                    Json.createObject(
                            "run", plan.id(),
                            "status", Values.label(RunStatus.FAILED),
                            "problem", Failures.formatMessage(cause),
                            "events", eventCount + 1)));
        } catch (RuntimeException e) {
            // A listener may throw the same exception again, and an exception cannot suppress itself.
            if (!e.equals(cause)) cause.addSuppressed(e);
        }
    }

    @Override
    public double getProgress() {
        return (emulator.getProgress()
                        + alternativeEmulators.stream()
                                .mapToDouble(Emulator::getProgress)
                                .sum())
                / (1 + alternativeEmulators.size());
    }

    @Override
    public void cancel() {
        alternativeEmulators.forEach(Emulator::cancel);
        emulator.cancel();
        listener.onCancel();
    }

    @Override
    public Plan getPlan() {
        return plan;
    }
}
