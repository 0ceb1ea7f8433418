package dev.weir.emulator.nic;

import dev.weir.spi.workload.CollectiveHandle;

/** Receives the calls and the ends of the collectives between servers, at barriers and in time order. */
public interface CollectiveListener {
    /** Called once for each member. */
    void onCalled(long timePs, ApplicationDriver application, CollectiveHandle collective);

    void onFinished(long timePs, CollectiveHandle collective, int member);
}
