package dev.weir.experiment.output;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/**
 * Runs a run's output tasks one at a time: beside the caller if the run has a spare thread, and otherwise on the caller's.
 * A task's exception is thrown by the next call.
 */
final class BackgroundWriter implements Closeable {
    @FunctionalInterface
    interface Task {
        void write() throws IOException;
    }

    private final @Nullable ExecutorService executor;
    private CompletableFuture<?> pendingTask = CompletableFuture.completedFuture(null);

    BackgroundWriter(boolean hasSpareThread) {
        executor = hasSpareThread
                ? Executors.newSingleThreadExecutor(
                        Thread.ofPlatform().name("weir-output").daemon().factory())
                : null;
    }

    /** Waits for the previous task, and starts {@code task}. */
    void submitTask(Task task) throws IOException {
        awaitTask();
        if (executor == null) {
            task.write();
            return;
        }
        pendingTask = CompletableFuture.runAsync(
                () -> {
                    try {
                        task.write();
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                },
                executor);
    }

    void awaitTask() throws IOException {
        try {
            pendingTask.join();
        } catch (CompletionException e) {
            pendingTask = CompletableFuture.completedFuture(null);
            if (e.getCause() instanceof UncheckedIOException io) throw requireNonNull(io.getCause());
            if (e.getCause() instanceof RuntimeException unchecked) throw unchecked;
            if (e.getCause() instanceof Error error) throw error;
            throw e;
        }
    }

    @Override
    public void close() throws IOException {
        try (ExecutorService _ = executor) {
            awaitTask();
        }
    }
}
