package dev.weir.replay.causal;

import dev.weir.spi.workload.QueuePair;
import dev.weir.spi.workload.Transport;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Reconstructs when each host learned of deliveries and completions. Times are at the capture point: an event's
 * reaction time is the timestamp that a message would have if the host posted it immediately on an idle link.
 */
final class HostEvents {
    final HostLink[] links;

    private final MessageTimeline timeline;

    /**
     * For each message, the earliest and the reaction time at its poster and at its peer, relative to its start. They are
     * adjacent because the later stages visit messages by series, where each array costs a cache miss.
     */
    private final DurationArray offsets;

    /** The part of each ACK's delay that its host caused. A replay's NIC replies at once, so it counts as think time. */
    private final DurationArray hostLatencies;

    /** The delay of each ACK beyond the modelled queue of its message. */
    private final DurationArray ackDelays;

    HostEvents(MessageTimeline timeline) {
        this.timeline = timeline;
        int hostCount = timeline.workload.hosts().size();
        IntArrayList[] sent =
                Stream.generate(IntArrayList::new).limit(hostCount).toArray(IntArrayList[]::new);
        IntArrayList[] received =
                Stream.generate(IntArrayList::new).limit(hostCount).toArray(IntArrayList[]::new);
        for (int rank = 0; rank < timeline.getMessageCount(); rank++) {
            int message = timeline.getMessageOfRank(rank);
            sent[timeline.getDataSource(message)].add(message);
            received[timeline.getDataDestination(message)].add(message);
        }
        long[] pathsNs = PathDelays.estimateByHost(timeline);
        BulkTraffic bulkTraffic = new BulkTraffic(timeline);
        hostLatencies = new DurationArray(timeline.getMessageCount());
        ackDelays = new DurationArray(timeline.getMessageCount());
        int nearestHost = findNearestHost(pathsNs);
        links = new HostLink[hostCount];
        Arrays.setAll(
                links,
                host -> new HostLink(
                        timeline,
                        host,
                        pathsNs[host],
                        sent[host],
                        received[host],
                        host == nearestHost,
                        bulkTraffic,
                        hostLatencies,
                        ackDelays));
        offsets = new DurationArray(4 * timeline.getMessageCount());
        for (int rank = 0; rank < timeline.getMessageCount(); rank++) {
            int message = timeline.getMessageOfRank(rank);
            QueuePair flow = timeline.getFlow(message);
            long ackNs = timeline.getAckNs(message);
            long endNs = timeline.getDataEndNs(message);
            if (timeline.isFetch(message))
                setQueuedEvent(message, flow.src(), ackNs, links[flow.src()].getTransitNs(message));
            else setQueuedEvent(message, flow.src(), ackNs, links[flow.src()].pathNs - hostLatencies.get(message));
            if (flow.traits().transport() != Transport.RC)
                setQueuedEvent(message, flow.dst(), endNs, links[flow.dst()].getTransitNs(message));
            else
                setEvent(
                        message,
                        flow.dst(),
                        timeline.isFetch(message) ? MessageTimeline.NEVER : ackNs,
                        ackNs - hostLatencies.get(message));
        }
    }

    /** Sets the event of a packet that was captured on its way to {@code host}. A modelled queue delay may be too long. */
    private void setQueuedEvent(int message, int host, long capturedNs, long transitNs) {
        long delayNs = capturedNs == MessageTimeline.NEVER ? 0 : links[host].getQueueDelayNs(capturedNs);
        long minDelayNs = Math.max(0, delayNs - HostLink.TOLERANCE_PACKETS * timeline.getFullPacketNs(message, host));
        setEvent(message, host, capturedNs + minDelayNs, capturedNs + delayNs + transitNs);
    }

    private void setEvent(int message, int host, long earliestNs, long reactionNs) {
        long startNs = timeline.getStartNs(message);
        boolean exists = earliestNs != MessageTimeline.NEVER;
        offsets.set(getIndex(message, host), exists ? earliestNs - startNs : MessageTimeline.NEVER);
        offsets.set(getIndex(message, host) + 1, exists ? reactionNs - startNs : 0);
    }

    private int getIndex(int message, int host) {
        return 4 * message + (timeline.getFlow(message).src() == host ? 0 : 2);
    }

    /** Returns the host that is in every flow and much closer to the capture point than the others, or -1. */
    private int findNearestHost(long[] pathsNs) {
        long maxPathNs = Arrays.stream(pathsNs).max().orElseThrow();
        return listHubHosts()
                .filter(host -> 2 * pathsNs[host] < maxPathNs)
                .findFirst()
                .orElse(-1);
    }

    private IntStream listHubHosts() {
        List<QueuePair> flows = timeline.workload.flows();
        return IntStream.of(flows.getFirst().src(), flows.getFirst().dst())
                .filter(host -> flows.stream().allMatch(flow -> flow.src() == host || flow.dst() == host));
    }

    /** Returns the host on whose link the capture was taken or, if no ACK shows that, may have been; or -1. */
    int findCaptureHost() {
        boolean hasAcks = Arrays.stream(links).anyMatch(HostLink::hasAcks);
        return listHubHosts()
                .filter(host -> hasAcks ? links[host].isCapturePoint : links.length > 2)
                .findFirst()
                .orElse(-1);
    }

    /**
     * Returns the earliest time at which {@code host} can have reacted to the delivery or completion of a message, or
     * {@link MessageTimeline#NEVER} if it was not told.
     */
    long getEarliestNs(int message, int host) {
        long offsetNs = offsets.get(getIndex(message, host));
        return offsetNs == MessageTimeline.NEVER ? offsetNs : timeline.getStartNs(message) + offsetNs;
    }

    /** Returns the reaction time of {@code host} for a message that has an event there. */
    long getReactionNs(int message, int host) {
        return timeline.getStartNs(message) + offsets.get(getIndex(message, host) + 1);
    }

    /** Returns how much earlier than its reaction time {@code host} may have had a message, if its ACK queued. */
    long getHiddenLeadNs(int message, int host) {
        return timeline.getFlow(message).src() == host ? 0 : ackDelays.get(message) - hostLatencies.get(message);
    }

    /** Returns the deliveries and completions of {@code messages} at {@code host}, at their earliest times. */
    EventStream createStream(IntArrayList messages, int host) {
        return EventStream.of(messages, message -> getEarliestNs(message, host));
    }
}
