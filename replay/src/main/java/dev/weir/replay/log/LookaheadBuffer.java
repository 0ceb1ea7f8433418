package dev.weir.replay.log;

import dev.weir.spi.BadInputException;
import dev.weir.spi.trace.Address;
import dev.weir.spi.trace.PacketRecord;
import dev.weir.spi.trace.TraceListener;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Delays frames by up to CAPACITY_FRAMES, in order, so that later rows can resolve fields of earlier ones. */
final class LookaheadBuffer {
    private static final int CAPACITY_FRAMES = 4096;

    /** The placeholder that Wireshark shows as the source address of a connection request over RoCE. */
    static final Address HIDDEN_SENDER = Address.lid(0xffff);

    private final TraceListener listener;
    private final PayloadSizeEstimator sizeEstimator = new PayloadSizeEstimator();
    private final PacketOrderChecker orderChecker = new PacketOrderChecker();
    private final Deque<Runnable> pendingFrames = new ArrayDeque<>();

    /** Buffered connection requests whose source is HIDDEN_SENDER, by destination. */
    private final Map<Address, Deque<PacketRecord>> pendingRequests = new HashMap<>();

    private @Nullable BadInputException firstError;

    LookaheadBuffer(TraceListener listener) {
        this.listener = listener;
    }

    void addPacket(LoggedPacket packet) {
        PacketRecord record = packet.record;
        if (hasHiddenSender(record)) {
            pendingRequests
                    .computeIfAbsent(record.destination, _ -> new ArrayDeque<>())
                    .add(record);
        } else {
            sizeEstimator.observePacket(packet);
        }
        enqueueFrame(() -> emitPacket(packet));
    }

    /** Sets the source of a buffered connection request from the destination of its {@code reply}. */
    void onConnectionReply(PacketRecord reply) {
        Deque<PacketRecord> requests = pendingRequests.get(reply.source);
        if (requests != null && !requests.isEmpty()) requests.remove().source = reply.destination;
    }

    private static boolean hasHiddenSender(PacketRecord record) {
        return record.source.equals(HIDDEN_SENDER) && !record.destination.isLid();
    }

    void addOtherFrame(Consumer<TraceListener> frame) {
        enqueueFrame(() -> frame.accept(listener));
    }

    private void enqueueFrame(Runnable frame) {
        pendingFrames.add(frame);
        if (pendingFrames.size() > CAPACITY_FRAMES) pendingFrames.remove().run();
    }

    private void emitPacket(LoggedPacket packet) {
        if (hasHiddenSender(packet.record)) {
            Objects.requireNonNull(pendingRequests.get(packet.record.destination))
                    .remove();
            listener.otherFrame("connection requests whose sender Wireshark does not show");
            return;
        }
        try {
            sizeEstimator.setSizes(packet);
            if (firstError == null) orderChecker.checkPacket(packet);
        } catch (BadInputException e) {
            // Deferred: if thrown here, the error would carry the line number of the row being read.
            if (firstError == null) firstError = e.at("line " + packet.line);
            return;
        }
        listener.packet(packet.record);
    }

    /** Emits the remaining frames of a log whose last row has the time {@code logEndNs}. */
    void flush(long logEndNs) {
        while (!pendingFrames.isEmpty()) pendingFrames.remove().run();
        if (firstError != null) throw firstError;
        orderChecker.checkEnd(logEndNs);
        sizeEstimator.emitWarnings(listener);
    }
}
