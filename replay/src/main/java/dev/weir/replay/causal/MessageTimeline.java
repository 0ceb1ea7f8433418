package dev.weir.replay.causal;

import dev.weir.replay.recovery.Capture;
import dev.weir.replay.recovery.RecoveredFlow;
import dev.weir.replay.recovery.RecoveredMessage;
import dev.weir.spi.LinkLayer;
import dev.weir.spi.param.Unit;
import dev.weir.spi.workload.Operation;
import dev.weir.spi.workload.QueuePair;
import dev.weir.spi.workload.Transport;
import dev.weir.spi.workload.Workload;
import java.util.Arrays;
import java.util.BitSet;

/**
 * The timestamps of a capture's messages at the capture point, relative to the first. Messages are numbered flow by flow,
 * so that a pass over one flow reads memory sequentially. A message's rank is its position in start order.
 */
final class MessageTimeline {
    static final long NEVER = Long.MAX_VALUE;
    private static final int DEFAULT_MTU_BYTES = 4096;

    /** The same messages by rank, each posted at its captured time. */
    final Workload workload;

    final long resolutionNs;
    final LinkLayer link;

    final int[] ranks;
    final int[] messagesByRank;
    private final long[] startsNs;
    private final int[] flowIndexes;
    private final DurationArray sizes;
    private final BitSet fetches = new BitSet();
    private final QueuePair[] flows;
    private final int[] mtuBytesByFlow;
    private final double[] nsPerByteByHost;
    private final DurationArray dataStartOffsets;
    private final DurationArray dataEndOffsets;
    private final DurationArray ackLatencies;
    private final BitSet measuredAcks = new BitSet();

    MessageTimeline(Capture capture, Workload workload) {
        this.workload = workload;
        link = capture.link();
        dataStartOffsets = new DurationArray(workload.size());
        dataEndOffsets = new DurationArray(workload.size());
        ackLatencies = new DurationArray(workload.size());
        resolutionNs = detectResolutionNs(workload);
        nsPerByteByHost = LinkRates.getByHost(capture).values().stream()
                .mapToDouble(rateBps -> 8e9 / rateBps)
                .toArray();
        flows = workload.flows().toArray(QueuePair[]::new);
        mtuBytesByFlow = Arrays.stream(flows)
                .mapToInt(flow -> flow.traits().mtuBytes() > 0 ? flow.traits().mtuBytes() : DEFAULT_MTU_BYTES)
                .toArray();
        ranks = new int[workload.size()];
        messagesByRank = new int[ranks.length];
        startsNs = new long[ranks.length];
        flowIndexes = new int[ranks.length];
        sizes = new DurationArray(ranks.length);
        int[] nextMessages = new int[flows.length];
        for (int flow = 1; flow < flows.length; flow++)
            nextMessages[flow] = nextMessages[flow - 1]
                    + capture.flows().get(flow - 1).messages().size();
        for (int rank = 0; rank < ranks.length; rank++) {
            int flow = workload.flowIndex(rank);
            int message = nextMessages[flow]++;
            ranks[message] = rank;
            messagesByRank[rank] = message;
            startsNs[message] = workload.startPs(rank) / Unit.PS_PER_NS;
            flowIndexes[message] = flow;
            sizes.set(message, workload.bytes(rank));
            if (workload.operation(rank).hasResponse()) fetches.set(message);
        }
        for (int flow = 0; flow < flows.length; flow++) readFlow(capture.flows().get(flow), nextMessages[flow]);
        orderAcks();
    }

    int getMessageCount() {
        return workload.size();
    }

    int getRank(int message) {
        return ranks[message];
    }

    int getMessageOfRank(int rank) {
        return messagesByRank[rank];
    }

    /** Returns whether {@code first} started before {@code second}, which it must to be its dependency. */
    boolean precedes(int first, int second) {
        return ranks[first] < ranks[second];
    }

    int getFlowIndex(int message) {
        return flowIndexes[message];
    }

    QueuePair getFlow(int message) {
        return flows[flowIndexes[message]];
    }

    long getBytes(int message) {
        return sizes.get(message);
    }

    Operation getOperation(int message) {
        return workload.operation(ranks[message]);
    }

    /** Returns whether the data travels in a response, from the peer to the poster. */
    boolean isFetch(int message) {
        return fetches.get(message);
    }

    int getDataSource(int message) {
        return isFetch(message) ? getFlow(message).dst() : getFlow(message).src();
    }

    int getDataDestination(int message) {
        return isFetch(message) ? getFlow(message).src() : getFlow(message).dst();
    }

    /** Returns the timestamp of the poster's first packet. */
    long getStartNs(int message) {
        return startsNs[message];
    }

    /** Returns the timestamp of the poster's last packet. */
    long getSentNs(int message) {
        return isFetch(message) ? getStartNs(message) : getDataEndNs(message);
    }

    long getDataStartNs(int message) {
        return getStartNs(message) + dataStartOffsets.get(message);
    }

    long getDataEndNs(int message) {
        return getStartNs(message) + dataEndOffsets.get(message);
    }

    /** Returns the timestamp of the ACK or the last response, or {@link #NEVER}. */
    long getAckNs(int message) {
        long latencyNs = ackLatencies.get(message);
        return latencyNs == NEVER ? NEVER : getDataEndNs(message) + latencyNs;
    }

    /** Returns whether {@link #getAckNs} is the timestamp of an ACK for this message, rather than an estimate. */
    boolean hasMeasuredAck(int message) {
        return measuredAcks.get(message);
    }

    private static long detectResolutionNs(Workload workload) {
        long wholeCount = 0;
        for (int message = 0; message < workload.size(); message++)
            wholeCount += workload.startPs(message) % (1000 * Unit.PS_PER_NS) == 0 ? 1 : 0;
        // The timestamps of missing packets are interpolated, so not all are whole microseconds.
        return 20 * wholeCount > workload.size() + 20 ? 1000 : 1;
    }

    /** Reads a flow backwards, so that a message with a coalesced ACK can take the latency of a later one. */
    private void readFlow(RecoveredFlow flow, int endMessage) {
        long latencyNs = 0;
        for (int position = flow.messages().size() - 1, message = endMessage - 1;
                position >= 0;
                position--, message--) {
            RecoveredMessage recovered = flow.messages().get(position);
            long ackNs = recovered.completedNs() == RecoveredMessage.NOT_CAPTURED || flow.transport() != Transport.RC
                    ? NEVER
                    : recovered.completedNs();
            if (!recovered.operation().hasResponse() && flow.transport() == Transport.RC) {
                if (recovered.hasOwnAck()) {
                    latencyNs = Math.max(0, ackNs - recovered.lastNs());
                    measuredAcks.set(message);
                } else ackNs = Math.min(ackNs, recovered.lastNs() + latencyNs);
            }

            dataStartOffsets.set(message, recovered.firstDataNs() - recovered.firstNs());
            dataEndOffsets.set(message, recovered.lastNs() - recovered.firstNs());
            ackLatencies.set(message, ackNs == NEVER ? NEVER : ackNs - recovered.lastNs());
        }
    }

    /** A QP completes its messages in order, so an estimated ACK cannot precede the previous one. */
    private void orderAcks() {
        long[] latestNs = new long[workload.flows().size()];
        Arrays.fill(latestNs, Long.MIN_VALUE);
        for (int message = 0; message < workload.size(); message++) {
            if (isFetch(message) || getAckNs(message) == NEVER) continue;
            int flow = getFlowIndex(message);
            latestNs[flow] = Math.max(latestNs[flow], getAckNs(message));
            ackLatencies.set(message, latestNs[flow] - getDataEndNs(message));
        }
    }

    long countPackets(int message) {
        // The comparison saves a division for most messages of a large capture.
        return getBytes(message) <= getMtuBytes(message) ? 1 : Math.ceilDiv(getBytes(message), getMtuBytes(message));
    }

    /** Returns the serialization time of all of a message's data packets on the link of {@code host}. */
    long getWireNs(int message, int host) {
        return Math.round(
                (getBytes(message) + countPackets(message) * Capture.getOverheadBytes(link)) * nsPerByteByHost[host]);
    }

    long getFirstPacketNs(int message, int host) {
        return getPacketNs(Math.min(getBytes(message), getMtuBytes(message)), host);
    }

    long getLastPacketNs(int message, int host) {
        return getPacketNs(getBytes(message) - (countPackets(message) - 1) * getMtuBytes(message), host);
    }

    /** Returns the serialization time of a full packet of a message's QP on the link of {@code host}. */
    long getFullPacketNs(int message, int host) {
        return getPacketNs(getMtuBytes(message), host);
    }

    long getPacketNs(long payloadBytes, int host) {
        return Math.round((payloadBytes + Capture.getOverheadBytes(link)) * nsPerByteByHost[host]);
    }

    /** Returns the time at which the poster's last packet has left its NIC. */
    long getTransmitEndNs(int message) {
        int host = getFlow(message).src();
        return getSentNs(message) + (isFetch(message) ? getPacketNs(0, host) : getLastPacketNs(message, host));
    }

    private int getMtuBytes(int message) {
        return mtuBytesByFlow[flowIndexes[message]];
    }
}
