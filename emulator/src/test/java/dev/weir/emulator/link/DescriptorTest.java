package dev.weir.emulator.link;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.emulator.fabric.FabricBuilder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class DescriptorTest {
    /** The largest MTU, with the largest frame overhead, telemetry and plugin header, on the control lane above 16 VLs. */
    @Test
    void keepsLargestFieldsApart() {
        Packet packet = new Packet(Integer.MAX_VALUE);
        packet.kind = Packet.NOTIFICATION;
        packet.lane = 16;
        packet.payloadBytes = 65_536;
        packet.wireBytes = 65_536 + 3 * 4096;
        packet.route = (1 << 30) - 1;
        long header = Descriptor.withInPort(
                Descriptor.withInPort(Descriptor.createHeader(packet), 77), FabricBuilder.MAX_PORTS_PER_NODE);
        long reference = Descriptor.createReference(packet);
        assertThat(Descriptor.getKind(header)).isEqualTo(Packet.NOTIFICATION);
        assertThat(Descriptor.getLane(header)).isEqualTo(16);
        assertThat(Descriptor.getPayloadBytes(header)).isEqualTo(65_536);
        assertThat(Descriptor.getWireBytes(header)).isEqualTo(77_824);
        assertThat(Descriptor.getInPort(header)).isEqualTo(FabricBuilder.MAX_PORTS_PER_NODE);
        assertThat(Descriptor.isLinkControl(header) || Descriptor.allowsAnyPath(header) || Descriptor.isTimed(header))
                .isFalse();
        assertThat(Descriptor.getHandle(Descriptor.withRoute(reference, 5))).isEqualTo(Integer.MAX_VALUE);
        assertThat(Descriptor.getRoute(reference)).isEqualTo((1 << 30) - 1);
    }

    /** The queue grows several times while its ring is wrapped. The JDK's deque is the reference model. */
    @Test
    void queuesInFifoOrder() {
        DescriptorQueue queue = new DescriptorQueue();
        Deque<Long> expected = new ArrayDeque<>();
        SplittableRandom random = new SplittableRandom(1);
        for (long value = 0; value < 2_000; value++) {
            if (expected.isEmpty() || random.nextInt(9) < 5) {
                queue.addLast(value, value + 1, value + 2);
                expected.addLast(value);
                assertThat(queue.getLastReference()).isEqualTo(value + 2);
            } else {
                long first = expected.removeFirst();
                assertThat(List.of(queue.getFirstArrivalPs(), queue.getFirstHeader(), queue.getFirstReference()))
                        .containsExactly(first, first + 1, first + 2);
                queue.removeFirst();
            }
        }
        List<Long> visited = new ArrayList<>();
        queue.forEachDescriptor((header, _) -> visited.add(header - 1));
        assertThat(visited).hasSizeGreaterThan(64).containsExactlyElementsOf(expected);
    }
}
