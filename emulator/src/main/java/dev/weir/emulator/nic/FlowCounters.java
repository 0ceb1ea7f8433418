package dev.weir.emulator.nic;

import dev.weir.emulator.attribution.CongestionRole;
import dev.weir.emulator.attribution.FlowExcess;
import dev.weir.emulator.fabric.Fabric;
import dev.weir.emulator.link.Packet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The counters of one flow. They outlive its {@link Connection}. */
public final class FlowCounters {
    /** The counters of one stream. Each field has one writer: the sender or the receiver. */
    public static final class StreamCounters {
        public long packetCount;
        public long retransmittedPacketCount;
        public long timeoutCount;
        public long notificationCount;

        /** Time with a backlog during which the scheme's rate, window or hold blocked transmission. */
        public long throttledPs;

        /** Time ready to send while the NIC was paused or out of credits. */
        public long pausedPs;

        /** Time ready to send while the NIC transmitted other packets. */
        public long nicWaitPs;

        public long deliveredBytes;
        public long markCount;

        /** The sum over all messages of the last packet's queueing delay in switches. */
        public long queuedPs;

        /** The stream's links at the first post; empty if its packets can take different paths. */
        public List<Fabric.Link> path = List.of();

        private double @Nullable [] hopWaitsPs;

        private void addCounters(StreamCounters other) {
            packetCount += other.packetCount;
            retransmittedPacketCount += other.retransmittedPacketCount;
            timeoutCount += other.timeoutCount;
            notificationCount += other.notificationCount;
            throttledPs += other.throttledPs;
            pausedPs += other.pausedPs;
            nicWaitPs += other.nicWaitPs;
            deliveredBytes += other.deliveredBytes;
            markCount += other.markCount;
            queuedPs += other.queuedPs;
        }

        void addHopWaits(Packet packet) {
            if (!packet.hasHopWaits() || path.isEmpty()) return;
            if (hopWaitsPs == null) hopWaitsPs = new double[path.size()];
            packet.addHopWaitsTo(hopWaitsPs, path);
        }

        /** Multiplies the sums over messages of the waits in switches by {@code factor}. */
        public void scaleQueueWaits(double factor) {
            queuedPs = Math.round(queuedPs * factor);
            for (int hop = 0; hopWaitsPs != null && hop < hopWaitsPs.length; hop++) hopWaitsPs[hop] *= factor;
        }

        /** Returns the wait for link {@code hop} of the packets that completed a delivery, summed. */
        public double getHopWaitPs(int hop) {
            return hopWaitsPs == null ? 0 : hopWaitsPs[hop];
        }
    }

    /** The counters of a flow that never posted a message. */
    public static final FlowCounters EMPTY = new FlowCounters(false);

    public final StreamCounters forward = new StreamCounters();

    /** The direction of READ and atomic responses, if the flow has any. */
    public final @Nullable StreamCounters response;

    /** The time spent as a contributor to a congestion tree, as its victim, and as a throttled bystander. */
    public long contributorPs;

    public long victimPs;
    public long bystanderPs;

    /** The active time and the delivered bytes that the contention meter has already read. */
    public long measuredActivePs;

    public long measuredBytes;
    public final FlowExcess excess = new FlowExcess();
    private List<CongestionRole> roles = List.of();

    public int postedCount;
    public int completedCount;

    private long activePs;
    private long activeSincePs;

    FlowCounters(boolean hasResponses) {
        response = hasResponses ? new StreamCounters() : null;
    }

    /** Returns the counters of both directions, summed. The result must not be modified. */
    public StreamCounters sumStreams() {
        if (response == null) return forward;
        StreamCounters total = new StreamCounters();
        total.addCounters(forward);
        total.addCounters(response);
        return total;
    }

    /** Returns the total time with at least one outstanding message, up to {@code nowPs}. */
    public long getActivePs(long nowPs) {
        return postedCount > completedCount ? activePs + nowPs - activeSincePs : activePs;
    }

    /** Returns the stream that has sent more data packets; for a READ flow, the response stream. */
    public StreamCounters getDataStream() {
        return response != null && response.packetCount > forward.packetCount ? response : forward;
    }

    public void recordRole(CongestionRole interval) {
        if (roles.isEmpty()) roles = new ArrayList<>(1);
        CongestionRole.mergeInterval(roles, interval);
    }

    public void replaceRoles(UnaryOperator<CongestionRole> mapper) {
        if (!roles.isEmpty()) roles.replaceAll(mapper);
    }

    public void addActivePs(long durationPs) {
        activePs += durationPs;
    }

    public List<CongestionRole> getRoles() {
        return Collections.unmodifiableList(roles);
    }

    void onPost(long nowPs) {
        if (postedCount++ == completedCount) activeSincePs = nowPs;
    }

    void onCompletion(long nowPs) {
        if (++completedCount == postedCount) activePs += nowPs - activeSincePs;
    }
}
