package dev.weir.spi.workload;

/**
 * A parallel program that decides during a run when its messages are posted. Its dependencies are evaluated on demand,
 * so they are never stored per message. It is immutable, and concurrent runs share it.
 */
public interface Application {
    /** Returns one line that says what the application is. */
    String getDescription();

    /** Returns the least delay of an action that one rank schedules on another; {@link Long#MAX_VALUE} if none does. */
    long getSignalLatencyPs();

    /** Returns whether every message belongs to a collective that is {@linkplain ApplicationContext#reportCall reported}. */
    default boolean hasOnlyCollectives() {
        return false;
    }

    /** Schedules the first action of each rank, and returns the state of this run. */
    Execution startExecution(ApplicationContext context);

    /** The state of one run. Its methods are called while no rank is running. */
    interface Execution {
        /** Returns whether every rank has finished. */
        boolean isFinished();

        /** Returns the results so far. */
        ApplicationResult createResult();
    }
}
