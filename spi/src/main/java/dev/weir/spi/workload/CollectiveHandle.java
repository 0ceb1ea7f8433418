package dev.weir.spi.workload;

import java.util.stream.IntStream;

/**
 * One collective between servers, whose transfers the emulator can replace by those of an earlier one. The handles of
 * one collective are equal. No member posts a message until a signal latency after the second member's call.
 */
public interface CollectiveHandle {
    /** Returns a value that is equal for the collectives that send the same messages on the same QPs. */
    Object getSignature();

    /** Returns the number of ranks that call the collective. */
    int getMemberCount();

    /** Returns the rank of {@code member}. */
    int getRank(int member);

    /** Returns the collective's messages, in an order that depends only on the signature. */
    IntStream streamMessages();

    /** Stops the members from posting messages and from finishing. Call only while no rank is running. */
    void suppressTransfers();

    /** From an action on its rank, finishes a suppressed collective for {@code member}, unless it has finished. */
    void finishMember(int member);
}
