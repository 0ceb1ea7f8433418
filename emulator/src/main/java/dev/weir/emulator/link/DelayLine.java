package dev.weir.emulator.link;

import dev.weir.emulator.engine.Timer;
import java.util.Comparator;
import java.util.PriorityQueue;

/** Holds the packets on a link whose delay is many times the lookahead, so the peer does not scan them every window. */
final class DelayLine extends Timer {
    private record Entry(long arrivalPs, long header, long reference) {}

    private final Port port;
    private final long lookaheadPs;
    private final PriorityQueue<Entry> entries = new PriorityQueue<>(Comparator.comparingLong(Entry::arrivalPs));

    DelayLine(Port port, long lookaheadPs) {
        super(port.node);
        this.port = port;
        this.lookaheadPs = lookaheadPs;
    }

    void addPacket(long arrivalPs, long header, long reference) {
        entries.add(new Entry(arrivalPs, header, reference));
        scheduleNoLaterThan(arrivalPs - lookaheadPs);
    }

    @Override
    protected void onTimerExpired(long nowPs) {
        Entry entry = entries.remove();
        port.deliverToPeer(entry.arrivalPs, entry.header, entry.reference);
        if (!entries.isEmpty()) scheduleNoLaterThan(entries.element().arrivalPs - lookaheadPs);
    }

    void forEachDescriptor(DescriptorQueue.Visitor visitor) {
        entries.forEach(entry -> visitor.visitDescriptor(entry.header, entry.reference));
    }
}
