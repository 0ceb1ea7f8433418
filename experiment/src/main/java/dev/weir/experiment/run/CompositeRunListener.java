package dev.weir.experiment.run;

import dev.weir.emulator.result.RunResult;
import dev.weir.emulator.tap.TraceRecorder;
import dev.weir.experiment.metrics.RunSummary;
import dev.weir.spi.event.Event;
import java.io.Closeable;
import java.io.IOException;

/** Forwards every call to two listeners. */
record CompositeRunListener(RunListener first, RunListener second) implements RunListener {
    @Override
    public void onPrepare(TraceRecorder recorder) throws IOException {
        first.onPrepare(recorder);
        second.onPrepare(recorder);
    }

    @Override
    public void onThreadCount(int threadCount) {
        first.onThreadCount(threadCount);
        second.onThreadCount(threadCount);
    }

    @Override
    public void onStart() throws IOException {
        first.onStart();
        second.onStart();
    }

    @Override
    public void onEvent(Event event) {
        first.onEvent(event);
        second.onEvent(event);
    }

    @Override
    public RunResult wrapEmulation(Emulation emulation) throws IOException {
        return first.wrapEmulation(() -> second.wrapEmulation(emulation));
    }

    @Override
    public void onFinish(FinishedRun run) throws IOException {
        first.onFinish(run);
        second.onFinish(run);
    }

    @Override
    public void onClose() throws IOException {
        try (Closeable _ = second::onClose) {
            first.onClose();
        }
    }

    @Override
    public void onAbort(RunSummary summary) {
        first.onAbort(summary);
        second.onAbort(summary);
    }

    @Override
    public void onCancel() {
        first.onCancel();
        second.onCancel();
    }
}
