package dev.weir.emulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.emulator.engine.ExecutionPolicy;
import dev.weir.emulator.fabric.Cable;
import dev.weir.emulator.fabric.Fabric;
import dev.weir.emulator.fabric.FabricBuilder;
import dev.weir.emulator.fabric.Routes;
import dev.weir.emulator.model.ModelKeys;
import dev.weir.emulator.result.PortResult;
import dev.weir.emulator.result.RunResult;
import dev.weir.emulator.result.Status;
import dev.weir.plugins.bolt.Bolt;
import dev.weir.plugins.bolt.BoltMarking;
import dev.weir.plugins.rccc.Rccc;
import dev.weir.plugins.rocc.Rocc;
import dev.weir.plugins.rocc.RoccMarking;
import dev.weir.spi.Network;
import dev.weir.spi.control.CongestionControl;
import dev.weir.spi.control.Controller;
import dev.weir.spi.control.Flow;
import dev.weir.spi.control.Scheme;
import dev.weir.spi.control.Signal;
import dev.weir.spi.event.Event;
import dev.weir.spi.feedback.PayloadFormat;
import dev.weir.spi.marking.MarkerProvider;
import dev.weir.spi.param.Parameter;
import dev.weir.spi.param.Settings;
import dev.weir.spi.param.Unit;
import dev.weir.spi.workload.Operation;
import dev.weir.spi.workload.QueuePair;
import dev.weir.spi.workload.Workload;
import dev.weir.spi.workload.WorkloadBuilder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A run whose windows execute on several threads gives the same results and events as a run on one thread. */
class ParallelDeterminismTest {
    private static final int LEAF_COUNT = 4;
    private static final int SPINE_COUNT = 3;
    private static final int HOSTS_PER_LEAF = 6;
    private static final int HOST_COUNT = LEAF_COUNT * HOSTS_PER_LEAF;
    private static final int MIN_PARALLEL_WINDOW_COUNT = 100;
    private static final Cable CABLE = new Cable(100_000_000_000L, Unit.PS_PER_US);
    private static final Fabric LEAF_SPINE = createLeafSpineBuilder().build();
    private static final Workload WORKLOAD = createWorkload();

    private record RunOutput(RunResult result, List<Event> events) {}

    @ParameterizedTest
    @CsvSource({
        "roce, ecmp, 0",
        "roce, ecmp, 0.002",
        "roce, spray, 0",
        "roce, spray, 0.002",
        "roce, adaptive, 0",
        "ib, ecmp, 0",
        "ib, ecmp, 0.002",
        "ib, spray, 0",
        "ib, spray, 0.002",
        "ib, adaptive, 0"
    })
    void matchesSequentialRun(String linkLayer, String routing, double lossProbability) {
        RunResult result = assertDeterministic(
                LEAF_SPINE,
                Map.of("link", linkLayer, "routing", routing, "link.loss", String.valueOf(lossProbability)));

        assertThat(result.totals().drops() > 0).isEqualTo(lossProbability > 0);
        if (lossProbability > 0)
            assertThat(result.totals().retransmittedPackets()).isPositive();
        if (routing.equals("spray")) assertUplinksBalanced(result);
    }

    @ParameterizedTest
    @ValueSource(strings = {"flowlet:timeout=2us", "oblivious", "reps", "mixed", "plb:rounds=1"})
    void matchesSequentialRunWithLoadBalancer(String routing) {
        assertDeterministic(LEAF_SPINE, Map.of("routing", routing, "link.loss", "0.002"));
    }

    @Test
    void matchesSequentialRunWithCreditsAndTrimming() {
        Map<String, String> options = Map.of(
                "routing",
                "reps",
                "pfc.enabled",
                "false",
                "switch.trimming",
                "true",
                "buffer.queue-limit",
                "60KB",
                "nic.recovery",
                "uet",
                "nic.ack-every",
                "4");

        assertThat(assertDeterministic(LEAF_SPINE, options, new Rccc(), new RandomizedMarker())
                        .totals()
                        .drops())
                .isPositive();
    }

    @ParameterizedTest
    @ValueSource(strings = {"roce", "ib"})
    void matchesSequentialRunWithSwitchFeedback(String linkLayer) {
        Map<String, String> options = Map.of("link", linkLayer);

        assertThat(assertDeterministic(LEAF_SPINE, options, new Bolt(), new BoltMarking())
                        .totals()
                        .notifications())
                .isPositive();
        assertThat(assertDeterministic(LEAF_SPINE, options, new Rocc(), new RoccMarking())
                        .totals()
                        .notifications())
                .isPositive();
    }

    @Test
    void matchesSequentialRunWithPfcPauses() {
        RunResult result = assertDeterministic(LEAF_SPINE, Map.of("pfc.xoff", "20KB"));

        assertThat(result.totals().pauses()).isPositive();
    }

    @Test
    void matchesSequentialRunWithBufferDrops() {
        RunResult result = assertDeterministic(LEAF_SPINE, Map.of("pfc.enabled", "false", "buffer.size", "400KB"));

        assertThat(result.totals().drops()).isPositive();
    }

    @ParameterizedTest
    @ValueSource(strings = {"roce", "ib"})
    void matchesSequentialRunWithLinkFailure(String linkLayer) {
        RunResult result = assertDeterministic(
                LEAF_SPINE, Map.of("link", linkLayer, "routing", "spray", "changes", "at=20us,fail=leaf0,spine1"));

        assertThat(result.totals().drops()).isPositive();
    }

    /** A link between two leaves makes an odd cycle, so every window runs all nodes instead of one color. */
    @ParameterizedTest
    @ValueSource(strings = {"roce", "ib"})
    void matchesSequentialRunOnNonBipartiteFabric(String linkLayer) {
        Fabric fabric = createLeafSpineBuilder().link("leaf0", "leaf3", CABLE).build();

        assertDeterministic(fabric, Map.of("link", linkLayer));
    }

    private static RunResult assertDeterministic(Fabric fabric, Map<String, String> options) {
        RunResult result = assertDeterministic(fabric, options, new RandomizedAimd(), new RandomizedMarker());
        assertThat(result.totals().marks()).isPositive();
        return result;
    }

    /** Compares two parallel runs with the sequential run, and returns the result of the latter. */
    private static RunResult assertDeterministic(
            Fabric fabric, Map<String, String> options, CongestionControl scheme, MarkerProvider marker) {
        RunOutput expected = runEmulator(new Emulator(createSetup(fabric, options, scheme, marker), 1));
        assertThat(expected.result().status()).as(expected.result().problem()).isEqualTo(Status.COMPLETE);

        // The second policy splits leaves between workers, and switches modes as the autotuner does.
        for (ForcedPolicy policy :
                List.of(new ForcedPolicy(LEAF_COUNT, _ -> true), new ForcedPolicy(3, window -> window % 3 != 2))) {
            ConcurrencyProbe probe = new ConcurrencyProbe();
            RunOutput actual = runEmulator(
                    new Emulator(createSetup(fabric, options, new ProbedScheme(scheme, probe), marker), policy));

            assertThat(probe.hasSeenPoolThread()).isTrue();
            assertThat(policy.parallelWindowCount).isGreaterThan(MIN_PARALLEL_WINDOW_COUNT);
            assertThat(actual.result()).usingRecursiveComparison().isEqualTo(expected.result());
            assertThat(actual.result().flows()).isEqualTo(expected.result().flows());
            assertThat(actual.events()).isEqualTo(expected.events());
        }
        return expected.result();
    }

    /** Each leaf sends over 1,000 packets, so spraying gives every uplink close to a third of them. */
    private static void assertUplinksBalanced(RunResult result) {
        for (int leafIndex = 0; leafIndex < LEAF_COUNT; leafIndex++) {
            String leaf = "leaf" + leafIndex;
            long[] sentBytes = result.ports().stream()
                    .filter(port -> port.node().equals(leaf) && port.peer().startsWith("spine"))
                    .mapToLong(PortResult::sentPayloadBytes)
                    .sorted()
                    .toArray();
            assertThat((double) sentBytes[SPINE_COUNT - 1]).isLessThan(1.25 * (double) sentBytes[0]);
        }
    }

    private static RunOutput runEmulator(Emulator emulator) {
        List<Event> events = new ArrayList<>();
        return new RunOutput(emulator.run(events::add), events);
    }

    private static Setup createSetup(
            Fabric fabric, Map<String, String> options, CongestionControl scheme, MarkerProvider marker) {
        Map<String, String> allOptions = new HashMap<>(options);
        for (String eventKind : List.of("marks", "notifications", "pauses", "drops"))
            allOptions.put("events." + eventKind, "true");
        allOptions.put("sample.interval", "20us");
        return new Setup(
                WORKLOAD,
                Routes.shortestPaths(fabric),
                Map.of(),
                Settings.of("the run", ModelKeys.ALL, allOptions),
                Map.of("", Configured.of(scheme, Map.of())),
                Configured.of(marker, Map.of()));
    }

    private static FabricBuilder createLeafSpineBuilder() {
        FabricBuilder builder = new FabricBuilder();
        for (int host = 0; host < HOST_COUNT; host++) builder.addHost("host" + host);
        for (int leaf = 0; leaf < LEAF_COUNT; leaf++) builder.addSwitch("leaf" + leaf);
        for (int host = 0; host < HOST_COUNT; host++)
            builder.link("host" + host, "leaf" + host / HOSTS_PER_LEAF, CABLE);
        for (int spine = 0; spine < SPINE_COUNT; spine++) {
            builder.addSwitch("spine" + spine);
            for (int leaf = 0; leaf < LEAF_COUNT; leaf++) builder.link("leaf" + leaf, "spine" + spine, CABLE);
        }
        return builder;
    }

    /** All hosts start together, so arrivals tie: a permutation of WRITEs with dependent READs, and an incast. */
    private static Workload createWorkload() {
        WorkloadBuilder builder = new WorkloadBuilder();
        for (int host = 0; host < HOST_COUNT; host++) builder.host("host" + host);
        for (int host = 0; host < HOST_COUNT; host++) {
            int peer = (host + HOSTS_PER_LEAF + 1) % HOST_COUNT;
            int flow = builder.flow(new QueuePair("permutation", host, peer, QueuePair.Traits.DEFAULT));
            int write = builder.message(flow, Operation.WRITE, 800_000, 0);
            builder.after(builder.message(flow, Operation.READ, 100_000, 0), write);
            if (host == 0) continue;
            int incastFlow = builder.flow(new QueuePair("incast", host, 0, QueuePair.Traits.DEFAULT));
            builder.message(incastFlow, Operation.SEND, 200_000, 0);
        }
        return builder.build();
    }

    /** Runs {@code probe} on the thread of each host that starts to use the scheme. */
    private record ProbedScheme(CongestionControl plugin, Runnable probe) implements CongestionControl {
        @Override
        public String name() {
            return plugin.name();
        }

        @Override
        public String summary() {
            return plugin.summary();
        }

        @Override
        public List<Parameter<?>> parameters() {
            return plugin.parameters();
        }

        @Override
        public Set<Signal> signals(Settings settings) {
            return plugin.signals(settings);
        }

        @Override
        public PayloadFormat headerFormat(Settings settings) {
            return plugin.headerFormat(settings);
        }

        @Override
        public Scheme create(Settings settings, Network network) {
            Scheme scheme = plugin.create(settings, network);
            return new Scheme() {
                @Override
                public Scheme onHost(int host) {
                    probe.run();
                    return scheme.onHost(host);
                }

                @Override
                public Controller controllerFor(Flow flow) {
                    return scheme.controllerFor(flow);
                }
            };
        }
    }

    /** Selects parallel windows by their index, regardless of the fabric size and the wall clock. */
    private static final class ForcedPolicy implements ExecutionPolicy {
        private final int workerCount;
        private final IntPredicate isParallelWindow;
        private int windowIndex;
        private int parallelWindowCount;

        ForcedPolicy(int workerCount, IntPredicate isParallelWindow) {
            this.workerCount = workerCount;
            this.isParallelWindow = isParallelWindow;
        }

        @Override
        public int computeWorkerCount(int hostCount) {
            return workerCount;
        }

        @Override
        public boolean beginWindow() {
            return isParallelWindow.test(windowIndex);
        }

        @Override
        public void endWindow(int arrivalCount) {
            if (isParallelWindow.test(windowIndex++) && arrivalCount > 0) parallelWindowCount++;
        }
    }

    /**
     * Blocks the engine's thread inside the first window until a pool thread is inside it too. Otherwise the engine's
     * thread could claim every job on a loaded machine, and the run would be sequential.
     */
    private static final class ConcurrencyProbe implements Runnable {
        /** Bounds only a failing run. */
        private static final Duration TIMEOUT = Duration.ofSeconds(60);

        private final Thread engineThread = Thread.currentThread();
        private final CountDownLatch poolThreadLatch = new CountDownLatch(1);

        @Override
        public void run() {
            if (!Thread.currentThread().equals(engineThread)) poolThreadLatch.countDown();
            try {
                assertThat(poolThreadLatch.await(TIMEOUT.toSeconds(), TimeUnit.SECONDS))
                        .as("a pool thread ran a worker")
                        .isTrue();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }

        boolean hasSeenPoolThread() {
            return poolThreadLatch.getCount() == 0;
        }
    }
}
