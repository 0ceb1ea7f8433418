package dev.weir.replay.recovery;

import dev.weir.spi.trace.Address;
import dev.weir.spi.workload.Transport;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;

/**
 * Pairs the two directions of each connection that has no captured CM handshake, by matching reply PSNs to request
 * PSNs. Where QPs have overlapping PSNs, as when all start at 0, timestamps break the tie.
 */
final class ConnectionMatcher {
    /** How far a reply PSN may lie outside the captured requests, since a capture may miss packets at either end. */
    private static final long PSN_TOLERANCE = 1 << 12;

    /** How much earlier than its request a sniffer may timestamp a reply. */
    private static final long TIMESTAMP_TOLERANCE_NS = 20_000;

    private static final int MAX_CANDIDATES_PER_SEARCH = 32;
    private static final int SAMPLE_COUNT = 8;

    private record HostPairKey(Address requester, Address responder) {}

    /**
     * Ordered so that a descending search from a reply PSN finds the nearest first PSN, and of equal ones the earliest.
     */
    private record StartKey(int psn, long timeNs, int index) implements Comparable<StartKey> {
        @Override
        public int compareTo(StartKey other) {
            if (psn != other.psn) return Integer.compare(psn, other.psn);
            return timeNs != other.timeNs ? Long.compare(other.timeNs, timeNs) : Integer.compare(other.index, index);
        }
    }

    /** The request directions of one host pair that may still be unmatched. */
    private static final class UnmatchedRequests {
        final NavigableMap<StartKey, QpDirection> directionsByStart = new TreeMap<>();

        /** The largest PSN span of any of the directions. */
        long maxPsnSpan;

        void addDirection(QpDirection requests, int index) {
            PsnRangeList ranges = requests.requests.ranges;
            directionsByStart.put(
                    new StartKey((int) ranges.getFirstPsn(0) & Psn.MASK, ranges.getRange(0).firstNs, index), requests);
            maxPsnSpan = Math.max(maxPsnSpan, ranges.getEndPsn() - ranges.getFirstPsn(0));
        }
    }

    /** Receives the timestamps of a request and its reply. */
    @FunctionalInterface
    interface ExchangeListener {
        void onExchange(long requestNs, long replyNs);
    }

    private ConnectionMatcher() {}

    /** Passes about {@code sampleCount} ACKs and as many responses, with their requests, to {@code listener}. */
    static void sampleExchanges(QpDirection requests, QpDirection replies, int sampleCount, ExchangeListener listener) {
        var _ = new MatchScore(requests, replies, sampleCount, listener);
    }

    /** Unless {@code clocksAligned}, only the variation of the reply latency is used, and not its value. */
    static void matchDirections(List<QpDirection> directions, boolean clocksAligned) {
        Map<HostPairKey, UnmatchedRequests> unmatchedByHostPair = new HashMap<>();
        List<QpDirection> replyDirections = new ArrayList<>();
        for (int i = 0; i < directions.size(); i++) {
            QpDirection direction = directions.get(i);
            if (direction.opposite != null) continue;
            if (direction.hasReplies) replyDirections.add(direction);
            if (direction.transport != Transport.RC || direction.requests.ranges.isEmpty()) continue;
            unmatchedByHostPair
                    .computeIfAbsent(
                            new HostPairKey(direction.hostPair.source, direction.hostPair.destination),
                            _ -> new UnmatchedRequests())
                    .addDirection(direction, i);
        }
        replyDirections.sort(Comparator.comparingLong(direction -> direction.firstReplyNs));
        // Exact matches first, so that a spurious reply cannot claim requests that have an exact match.
        for (long psnTolerance : new long[] {0, PSN_TOLERANCE}) {
            for (QpDirection replies : replyDirections) {
                if (replies.opposite != null) continue;
                UnmatchedRequests requests =
                        unmatchedByHostPair.get(new HostPairKey(replies.hostPair.destination, replies.hostPair.source));
                if (requests != null) matchBestCandidate(replies, requests, psnTolerance, clocksAligned);
            }
        }
    }

    private static void matchBestCandidate(
            QpDirection replies, UnmatchedRequests requests, long psnTolerance, boolean clocksAligned) {
        NavigableMap<StartKey, QpDirection> starts = requests.directionsByStart;
        StartKey searchKey = new StartKey((int) replies.firstReplyPsn & Psn.MASK, Long.MIN_VALUE, 0);
        List<MatchScore> scores = new ArrayList<>();
        // PSNs wrap around, so each search continues from the other end of the map.
        collectCandidates(
                replies,
                starts.headMap(searchKey, true).descendingMap(),
                starts.tailMap(searchKey, false).descendingMap(),
                start -> ((searchKey.psn - start.psn) & Psn.MASK) <= requests.maxPsnSpan + psnTolerance,
                clocksAligned ? replies.lastNs + TIMESTAMP_TOLERANCE_NS : Long.MAX_VALUE,
                scores);
        if (psnTolerance > 0)
            collectCandidates(
                    replies,
                    starts.tailMap(searchKey, false),
                    starts.headMap(searchKey, true),
                    start -> ((start.psn - searchKey.psn) & Psn.MASK) <= psnTolerance,
                    Long.MAX_VALUE,
                    scores);
        scores.removeIf(score -> score.psnDistance > psnTolerance);
        if (replies.hasTenantPeer)
            retainNearMinimum(scores, score -> score.requests.segment == replies.segment ? 0 : 1, 1, 0);
        retainNearMinimum(scores, score -> score.conflictCount + (clocksAligned ? score.earlyReplyCount : 0), 1, 0);
        retainNearMinimum(scores, score -> score.psnDistance, 1, 0);
        retainNearMinimum(scores, MatchScore::getJitterNs, 2, 2000);
        if (clocksAligned) retainNearMinimum(scores, score -> Math.abs(score.maxLatencyNs), 16, 1_000_000);
        // Break ties by assuming that replies arrive in request order.
        scores.stream()
                .min(Comparator.comparingLong(score -> score.requests.firstNs))
                .ifPresent(score -> replies.linkOpposite(score.requests));
    }

    /**
     * Once a candidate fits, a descending search skips those that start after {@code latestStartNs}. They would lose for
     * their early replies, and scoring them dominates a capture with a QP for each message.
     */
    private static void collectCandidates(
            QpDirection replies,
            NavigableMap<StartKey, QpDirection> beforeWraparound,
            NavigableMap<StartKey, QpDirection> afterWraparound,
            Predicate<StartKey> isInRange,
            long latestStartNs,
            List<MatchScore> scores) {
        int maxScoreCount = scores.size() + MAX_CANDIDATES_PER_SEARCH;
        for (NavigableMap<StartKey, QpDirection> starts : List.of(beforeWraparound, afterWraparound)) {
            Iterator<Map.Entry<StartKey, QpDirection>> candidates =
                    starts.entrySet().iterator();
            while (scores.size() < maxScoreCount && candidates.hasNext()) {
                Map.Entry<StartKey, QpDirection> candidate = candidates.next();
                if (!isInRange.test(candidate.getKey())) return;
                QpDirection requests = candidate.getValue();
                if (candidate.getKey().timeNs > latestStartNs && scores.stream().anyMatch(MatchScore::isConsistent)) {
                    StartKey latestOfPsn = new StartKey(candidate.getKey().psn, Long.MAX_VALUE, Integer.MAX_VALUE);
                    candidates = starts.tailMap(latestOfPsn, false).entrySet().iterator();
                } else if (requests.opposite != null) candidates.remove();
                else if (!requests.equals(replies))
                    scores.add(new MatchScore(requests, replies, SAMPLE_COUNT, (_, _) -> {}));
            }
        }
    }

    private static void retainNearMinimum(
            List<MatchScore> scores, ToLongFunction<MatchScore> cost, int factor, long margin) {
        if (scores.size() < 2) return;
        double limit = (double) scores.stream().mapToLong(cost).min().orElseThrow() * factor + margin;
        scores.removeIf(score -> cost.applyAsLong(score) > limit);
    }

    /** Scores how well a sample of one direction's replies matches another direction's requests. */
    private static final class MatchScore {
        final QpDirection requests;
        final long psnDistance;
        int conflictCount;
        int earlyReplyCount;
        long maxLatencyNs;

        private final PsnRangeList ranges;
        private final ExchangeListener listener;
        private long minLatencyNs = Long.MAX_VALUE;
        private long unacknowledgedNs;

        MatchScore(QpDirection requests, QpDirection replies, int sampleCount, ExchangeListener listener) {
            this.listener = listener;
            this.requests = requests;
            ranges = requests.requests.ranges;
            long firstPsn = Psn.unwrap(replies.firstReplyPsn, ranges.getFirstPsn(0));
            psnDistance = Math.max(0, Math.max(ranges.getFirstPsn(0) - firstPsn, firstPsn + 1 - ranges.getEndPsn()));
            if (psnDistance > PSN_TOLERANCE) return;
            if (!replies.hasPsns) {
                recordExchange(ranges.getRange(0).firstNs, replies.firstReplyNs);
                return;
            }
            long psnShift = firstPsn - replies.firstReplyPsn;
            AckList acks = replies.acks;
            for (int i = 0; i < acks.getCount(); i += 1 + acks.getCount() / sampleCount) {
                boolean endsMessage = acks.getMsn(i) == (i == 0 ? 0 : acks.getMsn(i - 1)) + 1;
                sampleAck(acks.getPsn(i) + psnShift, acks.getTimeNs(i), endsMessage);
            }
            PsnRangeList responses = replies.responses.ranges;
            for (int i = 0; i < responses.getRangeCount(); i += 1 + responses.getRangeCount() / sampleCount)
                sampleResponse(responses.getRange(i), psnShift);
            PsnRange lastRange = ranges.getRange(ranges.getRangeCount() - 1);
            if (replies.highestReplyPsn + psnShift < lastRange.firstPsn)
                unacknowledgedNs = Math.max(0, lastRange.lastNs - replies.lastNs);
        }

        private void sampleAck(long psn, long timeNs, boolean endsMessage) {
            if (psn >= ranges.getEndPsn()) conflictCount++;
            if (!ranges.containsPsn(psn)) return;
            PsnRange range = ranges.getRange(ranges.findFloorIndex(psn));
            if (endsMessage && psn < range.getEndPsn() - 1) conflictCount++;
            recordExchange(range.interpolateTimeNs(psn), timeNs);
        }

        private void sampleResponse(PsnRange response, long psnShift) {
            int index = ranges.findFloorIndex(response.firstPsn + psnShift);
            if (index < 0 || !response.isMessageStart()) return;
            PsnRange request = ranges.getRange(index);
            if (request.firstPsn != response.firstPsn + psnShift || !response.isResponseTo(request.getOperation()))
                conflictCount++;
            recordExchange(request.lastNs, response.firstNs);
        }

        private void recordExchange(long requestNs, long replyNs) {
            listener.onExchange(requestNs, replyNs);
            long latencyNs = replyNs - requestNs;
            if (latencyNs < -TIMESTAMP_TOLERANCE_NS) earlyReplyCount++;
            maxLatencyNs = minLatencyNs == Long.MAX_VALUE ? latencyNs : Math.max(maxLatencyNs, latencyNs);
            minLatencyNs = Math.min(minLatencyNs, latencyNs);
        }

        boolean isConsistent() {
            return psnDistance == 0 && conflictCount == 0 && earlyReplyCount == 0;
        }

        /** Low for the correct match, where every request has a reply and the latency is nearly constant. */
        long getJitterNs() {
            return unacknowledgedNs + (minLatencyNs == Long.MAX_VALUE ? 0 : maxLatencyNs - minLatencyNs);
        }
    }
}
