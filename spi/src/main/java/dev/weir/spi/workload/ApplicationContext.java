package dev.weir.spi.workload;

/**
 * The emulator's services to an {@link Application}. Ranks can run on different threads, so an action may access only
 * the state of the rank on which it runs. Ranks and messages are numbered from 0 within the application.
 */
public interface ApplicationContext {
    /** Returns the time of the action that is running on {@code rank}. */
    long getNowPs(int rank);

    /** From an action on {@code fromRank}, schedules {@code action} on {@code toRank} at {@code timePs}. */
    void scheduleAction(int fromRank, int toRank, long timePs, Runnable action);

    /** From an action on its source, posts {@code message}. The callbacks run on its destination and its source. */
    void postMessage(int message, Runnable onDelivered, Runnable onCompleted);

    /** From an action on {@code rank}, reports that it has called {@code collective}. */
    default void reportCall(CollectiveHandle collective, int rank) {}

    /** From an action on its rank, reports that {@code member} has finished {@code collective}. */
    default void reportFinish(CollectiveHandle collective, int member) {}
}
