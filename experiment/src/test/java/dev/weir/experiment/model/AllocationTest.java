package dev.weir.experiment.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.emulator.Emulator;
import dev.weir.emulator.result.Status;
import dev.weir.experiment.plugin.Plugins;
import dev.weir.experiment.scenario.Planner;
import dev.weir.experiment.scenario.Scenario;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AllocationTest {
    private static long measureAllocatedBytes(long messageBytes, String link, String scheme, String routing) {
        Scenario scenario = Scenario.of(List.of("permutation:bytes=" + messageBytes))
                .with("fabric", "fat-tree:k=4")
                .with("link", link)
                .with("cc", scheme)
                .with("routing", routing)
                .with("mtu", "1000")
                .with("sample.interval", "10s")
                .with("trees.interval", "10s");
        Emulator emulator =
                new Emulator(new Planner(new Plugins()).createPlan(scenario).setup(), 1);
        com.sun.management.ThreadMXBean threads =
                (com.sun.management.ThreadMXBean) java.lang.management.ManagementFactory.getThreadMXBean();
        long initialBytes = threads.getCurrentThreadAllocatedBytes();
        assertThat(emulator.run(_ -> {}).status()).isEqualTo(Status.COMPLETE);
        return threads.getCurrentThreadAllocatedBytes() - initialBytes;
    }

    /** The smallest object takes 16 bytes, so under one byte per additional packet implies no per-packet allocation. */
    @ParameterizedTest
    @CsvSource({
        "roce, none, ecmp",
        "roce, dcqcn, ecmp",
        "ib, none, ecmp",
        "roce, nscc:uet, reps",
        "roce, rccc, ecmp",
        "roce, bolt, flowlet",
        "roce, rocc, plb"
    })
    void allocatesNothingPerPacket(String link, String scheme, String routing) {
        // Even the short run fills the buffers, so the queues of both grow to the same size.
        long shortRunBytes = measureAllocatedBytes(10_000_000, link, scheme, routing);
        long longRunBytes = measureAllocatedBytes(30_000_000, link, scheme, routing);
        assertThat(longRunBytes - shortRunBytes).isLessThan(16 * 20_000);
    }
}
