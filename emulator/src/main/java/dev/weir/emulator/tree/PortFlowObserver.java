package dev.weir.emulator.tree;

import dev.weir.emulator.link.Descriptor;
import dev.weir.emulator.link.Packet;
import dev.weir.emulator.link.StreamTable;
import dev.weir.emulator.link.TransmitListener;
import dev.weir.emulator.nic.SentPacket;
import dev.weir.emulator.switching.SwitchPort;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.ints.IntSet;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Records the flows whose data crosses a monitored port, for runs in which a flow has no fixed path. */
final class PortFlowObserver implements TransmitListener {
    private final SwitchPort port;
    private final @Nullable TransmitListener previousTap;
    private final IntSet flowIndexes = new IntOpenHashSet();

    /** The observer is chained before the port's tap, so that unmonitored ports do no additional work. */
    PortFlowObserver(SwitchPort port) {
        this.port = port;
        previousTap = port.tap;
    }

    void attach() {
        port.tap = this;
    }

    void detach() {
        port.tap = previousTap;
    }

    @Override
    public void onTransmit(long startPs, long header, long reference) {
        recordPacket(header, reference);
        if (previousTap != null) previousTap.onTransmit(startPs, header, reference);
    }

    @Override
    public void onControlFrame(long startPs, byte kind, int lane, int blockCount) {
        if (previousTap != null) previousTap.onControlFrame(startPs, kind, lane, blockCount);
    }

    private void recordPacket(long header, long reference) {
        if (Descriptor.getKind(header) != Packet.DATA) return;
        flowIndexes.add(
                Descriptor.allowsAnyPath(header)
                        ? StreamTable.getFlowIndex(Descriptor.getRoute(reference))
                        : SentPacket.getDataFlowIndex(port.node.getPacket(reference)));
    }

    /** Visits and forgets the flows seen since the previous call; with {@code includesQueued}, also those in the queue. */
    void drainFlows(boolean includesQueued, IntConsumer action) {
        if (includesQueued) port.forEachQueuedDescriptor(this::recordPacket);
        flowIndexes.forEach(action);
        flowIndexes.clear();
    }
}
