package dev.weir.emulator.fastforward;

import dev.weir.emulator.nic.FlowCounters;
import dev.weir.emulator.nic.StreamHandle;
import java.util.EnumSet;

/** A cumulative counter of a stream. The times in a role and the active time are those of its connection. */
enum StreamCounter {
    DELIVERED_BYTES,
    /** First transmissions. */
    PACKETS,
    RETRANSMISSIONS,
    TIMEOUTS,
    NOTIFICATIONS,
    MARKS,
    THROTTLED_PS,
    PAUSED_PS,
    NIC_WAIT_PS,
    ACTIVE_PS,
    CONTRIBUTOR_PS,
    VICTIM_PS,
    BYSTANDER_PS,
    /** The parts of {@link StreamHandle#getSendDelays}. */
    THROTTLE_DELAY_PS,
    STALL_DELAY_PS,
    LOSS_DELAY_PS;

    static Amounts<StreamCounter> readAll(StreamHandle stream, long nowPs) {
        return Amounts.of(StreamCounter.class, counter -> (double) counter.readValue(stream, nowPs));
    }

    private long readValue(StreamHandle stream, long nowPs) {
        FlowCounters.StreamCounters counters = stream.getCounters();
        FlowCounters flow = stream.getConnection().counters;
        return switch (this) {
            case DELIVERED_BYTES -> counters.deliveredBytes;
            case PACKETS -> counters.packetCount - counters.retransmittedPacketCount;
            case RETRANSMISSIONS -> counters.retransmittedPacketCount;
            case TIMEOUTS -> counters.timeoutCount;
            case NOTIFICATIONS -> counters.notificationCount;
            case MARKS -> counters.markCount;
            case THROTTLED_PS -> counters.throttledPs;
            case PAUSED_PS -> counters.pausedPs;
            case NIC_WAIT_PS -> counters.nicWaitPs;
            case ACTIVE_PS -> flow.getActivePs(nowPs);
            case CONTRIBUTOR_PS -> flow.contributorPs;
            case VICTIM_PS -> flow.victimPs;
            case BYSTANDER_PS -> flow.bystanderPs;
            case THROTTLE_DELAY_PS -> stream.getSendDelays().throttlePs;
            case STALL_DELAY_PS -> stream.getSendDelays().stallPs;
            case LOSS_DELAY_PS -> stream.getSendDelays().lossPs;
        };
    }

    /** Sets the counters of the connection to 0, for the second of its two streams. */
    static void clearConnectionAmounts(Amounts<StreamCounter> amounts) {
        EnumSet.range(ACTIVE_PS, BYSTANDER_PS).forEach(counter -> amounts.setValue(counter, 0));
    }

    /** Adds {@code amounts}, except the delays, to the counters of {@code stream} and of its sending host. */
    static void addAll(StreamHandle stream, Amounts<StreamCounter> amounts) {
        FlowCounters.StreamCounters counters = stream.getCounters();
        long packetCount = amounts.getRounded(PACKETS) + amounts.getRounded(RETRANSMISSIONS);
        stream.getSendingHost().dataPacketCount += packetCount;
        stream.getSendingHost().dataPacketHopCount +=
                packetCount * stream.getLinks().size();
        counters.deliveredBytes += amounts.getRounded(DELIVERED_BYTES);
        counters.packetCount += packetCount;
        counters.retransmittedPacketCount += amounts.getRounded(RETRANSMISSIONS);
        counters.timeoutCount += amounts.getRounded(TIMEOUTS);
        counters.notificationCount += amounts.getRounded(NOTIFICATIONS);
        counters.markCount += amounts.getRounded(MARKS);
        counters.throttledPs += amounts.getRounded(THROTTLED_PS);
        counters.pausedPs += amounts.getRounded(PAUSED_PS);
        counters.nicWaitPs += amounts.getRounded(NIC_WAIT_PS);
        FlowCounters flow = stream.getConnection().counters;
        flow.addActivePs(amounts.getRounded(ACTIVE_PS));
        flow.contributorPs += amounts.getRounded(CONTRIBUTOR_PS);
        flow.victimPs += amounts.getRounded(VICTIM_PS);
        flow.bystanderPs += amounts.getRounded(BYSTANDER_PS);
    }
}
