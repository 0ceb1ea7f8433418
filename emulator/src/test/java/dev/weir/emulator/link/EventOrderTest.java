package dev.weir.emulator.link;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.emulator.engine.AdaptiveExecutionPolicy;
import dev.weir.emulator.engine.Engine;
import dev.weir.emulator.engine.Timer;
import dev.weir.emulator.fabric.Cable;
import dev.weir.emulator.fabric.Fabric;
import dev.weir.emulator.fabric.FabricBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A node handles its events in time order, regardless of the order in which they were scheduled or delivered. */
class EventOrderTest {
    private static final long WINDOW_PS = 2_000_000;
    private static final Fabric FABRIC = new FabricBuilder()
            .addHost("a")
            .addHost("b")
            .link("a", "b", new Cable(Cable.MIN_RATE_BPS, WINDOW_PS / 2))
            .build();

    private final Engine engine = new Engine(FABRIC, new AdaptiveExecutionPolicy(1), 1);
    private final Interconnect interconnect = new Interconnect(engine, 0);
    private final List<Arrival> received = new ArrayList<>();

    private record Arrival(long timePs, int inPort, long sendIndex) {}

    private final Node node = new Node(interconnect, 0) {
        @Override
        public Port[] getPorts() {
            return new Port[0];
        }

        @Override
        protected void receivePacket(long nowPs, long header, long reference) {
            received.add(new Arrival(nowPs, Descriptor.getInPort(header), reference));
        }

        @Override
        protected int prefetchInbox() {
            return 0;
        }

        @Override
        protected int prefetchHandlers() {
            return 0;
        }
    };

    /** Each expiring timer schedules and cancels others at random. An array of due times is the reference model. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 7, 8, 100})
    void expiresTimersInDueTimeOrder(int timerCount) {
        Random random = new Random(timerCount);
        long[] expectedPs = new long[timerCount];
        Timer[] timers = new Timer[timerCount];
        int[] expiryCount = {0};
        Arrays.setAll(timers, index -> new Timer(node) {
            @Override
            protected void onTimerExpired(long nowPs) {
                assertThat(nowPs)
                        .isEqualTo(expectedPs[index])
                        .isEqualTo(Arrays.stream(expectedPs).min().orElseThrow());
                expectedPs[index] = NEVER;
                if (++expiryCount[0] > 5_000) return;
                for (int changeCount = random.nextInt(4);
                        changeCount > 0 || Arrays.stream(expectedPs).allMatch(timePs -> timePs == NEVER);
                        changeCount--) {
                    int otherIndex = random.nextInt(timerCount);
                    long timePs = random.nextInt(5) == 0 ? NEVER : nowPs + random.nextInt(50);
                    if (timePs == NEVER) timers[otherIndex].cancelTimer();
                    else timers[otherIndex].scheduleNoLaterThan(timePs);
                    expectedPs[otherIndex] = timePs == NEVER ? NEVER : Math.min(expectedPs[otherIndex], timePs);
                }
            }
        });
        node.executeAt(0, () -> Arrays.stream(timers).forEach(timer -> timer.scheduleNoLaterThan(0)));

        engine.runWindows(interconnect, () -> {});

        assertThat(expiryCount[0]).isGreaterThan(5_000);
        assertThat(expectedPs).containsOnly(Timer.NEVER);
    }

    /** The counts cover each sort algorithm. Few distinct times force ties, and half arrive after the first window. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 16, 18, 500, 8_000, 9_000})
    void ordersArrivalsByTimeThenPortThenSendOrder(int packetCount) {
        Random random = new Random(packetCount);
        List<Arrival> sent = new ArrayList<>();
        for (int i = 0; i < packetCount; i++) {
            Arrival arrival = new Arrival(random.nextInt(64) * WINDOW_PS / 32, random.nextInt(3) * 16_000, i);
            sent.add(arrival);
            node.deliverPacket(arrival.timePs, Descriptor.withInPort(0, arrival.inPort), i);
        }

        engine.runWindows(interconnect, () -> {});

        sent.sort(Comparator.comparingLong(Arrival::timePs).thenComparingInt(Arrival::inPort));
        assertThat(received).isEqualTo(sent);
    }
}
