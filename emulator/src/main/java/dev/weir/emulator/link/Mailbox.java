package dev.weir.emulator.link;

import dev.weir.emulator.engine.Timer;
import java.util.ArrayList;
import java.util.List;

/** Packets in transit from one worker's nodes to another's. */
final class Mailbox extends DescriptorQueue {
    private final List<Node> nodes = new ArrayList<>();
    private long earliestPs = Timer.NEVER;

    void addPacket(Node node, long arrivalPs, long header, long reference) {
        nodes.add(node);
        addLast(arrivalPs, header, reference);
        earliestPs = Math.min(earliestPs, arrivalPs);
    }

    long getEarliestPs() {
        return earliestPs;
    }

    void deliverPackets() {
        if (isEmpty()) return;
        for (int i = 0; i < nodes.size(); i++) {
            nodes.get(i).deliverPacket(getFirstArrivalPs(), getFirstHeader(), getFirstReference());
            removeFirst();
        }
        nodes.clear();
        earliestPs = Timer.NEVER;
    }
}
