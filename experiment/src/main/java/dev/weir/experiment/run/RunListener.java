package dev.weir.experiment.run;

import dev.weir.emulator.result.RunResult;
import dev.weir.emulator.tap.TraceRecorder;
import dev.weir.experiment.metrics.RunSummary;
import dev.weir.spi.event.Event;
import java.io.IOException;

/**
 * Observes one run. The methods are called in declaration order, one at a time but not necessarily on the caller's
 * thread; only {@link #onCancel} is concurrent with the others. An exception from a listener ends the run.
 */
public interface RunListener {
    /** Ignores everything: the run stays in memory. */
    RunListener NONE = new RunListener() {};

    /** Validates the listener's output and installs packet taps. It must write nothing, as the run may never start. */
    default void onPrepare(TraceRecorder recorder) throws IOException {}

    /** Receives the number of threads that the run may use, which its output can share. */
    default void onThreadCount(int threadCount) {}

    default void onStart() throws IOException {}

    /** Receives every event, from {@code run_started} to {@code run_finished}. */
    default void onEvent(Event event) {}

    /** Calls {@code emulation} exactly once. An exception thrown here is reported in the {@code run_finished} event. */
    default RunResult wrapEmulation(Emulation emulation) throws IOException {
        return emulation.run();
    }

    /** Receives the results, whatever their status. */
    default void onFinish(FinishedRun run) throws IOException {}

    /** Releases resources. It is called whenever {@link #onStart} was, even after an exception. */
    default void onClose() throws IOException {}

    /** Replaces {@link #onFinish} for a run of {@link RunExecutor#runIsolated} that threw or was never started. */
    default void onAbort(RunSummary summary) {}

    /** Signals that the run is being cancelled, so the listener should stop blocking. Called from any thread. */
    default void onCancel() {}

    /** Returns a listener that calls this listener and then {@code next}. */
    default RunListener andThen(RunListener next) {
        return new CompositeRunListener(this, next);
    }

    /** The execution of the emulator. */
    @FunctionalInterface
    interface Emulation {
        RunResult run() throws IOException;
    }
}
