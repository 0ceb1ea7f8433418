package dev.weir.replay.recovery;

import static dev.weir.replay.capture.RdmaProtocol.MANAGEMENT_QP;
import static dev.weir.replay.capture.RdmaProtocol.MAX_MTU_BYTES;
import static dev.weir.replay.capture.RdmaProtocol.MIN_MTU_BYTES;

import dev.weir.spi.trace.Address;
import dev.weir.spi.trace.PacketRecord;
import dev.weir.spi.workload.Operation;
import dev.weir.spi.workload.QueuePair;
import dev.weir.spi.workload.Segmentation;
import dev.weir.spi.workload.Transport;
import java.util.function.Consumer;

/** Recovers one flow from a direction's requests and the opposite direction's replies. */
final class FlowRecovery {

    private final QpDirection requests;
    private final QpDirection replies;
    private final InferenceBudget budget;
    private final PackedMessageList messages = new PackedMessageList();
    private long totalBytes;
    private long inferredMessageCount;
    private long truncatedMessageCount;
    private long earlyAckCount;
    private long postedNs = Long.MIN_VALUE;
    private int nextAckIndex;

    /** Either direction may be an empty placeholder, if the capture contains only the other. */
    FlowRecovery(QpDirection requests, QpDirection replies, InferenceBudget budget) {
        this.requests = requests;
        this.replies = replies;
        this.budget = budget;
    }

    static boolean isManagement(QpDirection direction) {
        return direction.transport == Transport.UD && direction.destinationQp == MANAGEMENT_QP;
    }

    /** Returns the flow, which may have no message, and releases its PSN ranges and ACKs. */
    RecoveredFlow recoverFlow(
            Address src, Address dst, String name, String tenant, Consumer<QpFailure> failureConsumer) {
        PsnRangeList requestRanges = requests.requests.ranges;
        // Each direction unwrapped its PSNs relative to its own first packet.
        if (!requestRanges.isEmpty())
            replies.shiftPsns(
                    0, Psn.unwrap(replies.firstReplyPsn, requestRanges.getFirstPsn(0)) - replies.firstReplyPsn);
        int mtuBytes = inferMtuBytes();

        if (!requests.hasPsns && !requestRanges.isEmpty()) assignSyntheticPsns(mtuBytes > 0 ? mtuBytes : MAX_MTU_BYTES);
        PsnRangeList responses = replies.responses.ranges;
        FailureDetector failureDetector = new FailureDetector(requests, replies);
        MessageReassembler reassembler = new MessageReassembler(
                mtuBytes,
                !responses.isEmpty(),
                requests.hasPsns && !requests.hasSharedPsnSpace(),
                replies.hasPsns ? replies.acks : new AckList(),
                requests.errors::hasUnknownOpcode,
                message -> {
                    if (!failureDetector.checkRejected(message)) addMessage(message);
                });
        reassembler.reassembleMessages(requests.requests.ranges, responses);
        budget.consumePackets(reassembler.missingPacketCount);
        failureDetector.findFailure(src, dst, name).ifPresent(failureConsumer);
        long retransmittedResponseCount = replies.counts.retransmittedResponseCount;
        long capturedPacketCount = requests.requests.ranges.getPacketCount() + responses.getPacketCount();
        requests.requests.ranges = replies.responses.ranges = new PsnRangeList();
        replies.acks = new AckList();
        return new RecoveredFlow(
                src,
                dst,
                name,
                tenant,
                new QueuePair.SourcePorts(requests.udpSourcePort, replies.udpSourcePort),
                requests.dcSourceQp != PacketRecord.UNKNOWN ? requests.dcSourceQp : replies.destinationQp,
                requests.destinationQp,
                requests.transport,
                mtuBytes,
                requests.priority,
                messages,
                totalBytes,
                new RecoveredFlow.Coverage(
                        capturedPacketCount,
                        inferredMessageCount,
                        truncatedMessageCount,
                        earlyAckCount,
                        requests.hasPsns && replies.hasPsns),
                requests.counts.retransmittedCount + retransmittedResponseCount,
                requests.counts.repeatedRequestCount + reassembler.repeatedRequestCount,
                reassembler.missingPacketCount,
                replies.counts.nakCount);
    }

    private int inferMtuBytes() {
        int observedMtuBytes = Math.max(
                Math.max(requests.requests.mtuBytes, requests.responses.mtuBytes),
                Math.max(replies.requests.mtuBytes, replies.responses.mtuBytes));
        if (observedMtuBytes > 0) return observedMtuBytes;
        if (requests.negotiatedMtuBytes > 0 || !requests.hasPsns) return requests.negotiatedMtuBytes;
        return inferMtuFromReads(requests.requests.ranges);
    }

    /** A READ consumes one PSN per response packet, which reveals the MTU even if no response was captured. */
    private static int inferMtuFromReads(PsnRangeList ranges) {
        if (!ranges.expectsResponses()) return 0;
        int bestMtuBytes = 0;
        for (int i = 0; i + 1 < ranges.getRangeCount(); i++) {
            PsnRange read = ranges.getRange(i);
            if (!read.expectsResponse() || read.declaredBytes <= MIN_MTU_BYTES) continue;
            long skippedPsnCount = ranges.getFirstPsn(i + 1) - read.firstPsn;
            for (int mtuBytes = MAX_MTU_BYTES; mtuBytes >= MIN_MTU_BYTES && mtuBytes > bestMtuBytes; mtuBytes /= 2) {
                if (Segmentation.countPackets(read.declaredBytes, mtuBytes) == skippedPsnCount) bestMtuBytes = mtuBytes;
            }
        }
        return bestMtuBytes;
    }

    /** For a capture without PSNs: matches responses to requests in order, and assigns PSNs to both. */
    private void assignSyntheticPsns(int mtuBytes) {
        PsnRangeList requestRanges = requests.requests.ranges;
        PsnRangeList responseRanges = replies.responses.ranges;
        PsnRangeList newRequests = new PsnRangeList();
        PsnRangeList newResponses = new PsnRangeList();
        long psn = 0;
        for (int i = 0, responseIndex = 0; i < requestRanges.getRangeCount(); i++) {
            PsnRange request = requestRanges.getRange(i);
            request.firstPsn = psn;
            newRequests.appendRange(request);
            for (boolean responseComplete = !request.expectsResponse();
                    !responseComplete && responseIndex < responseRanges.getRangeCount();
                    responseIndex++) {
                PsnRange response = responseRanges.getRange(responseIndex);
                if (response.isMessageStart() && psn > request.firstPsn) break;
                response.firstPsn = psn;
                newResponses.appendRange(response);
                psn = response.getEndPsn();
                responseComplete = response.endsMessage;
            }
            long declaredPsnCount = request.expectsResponse()
                    ? Segmentation.countPackets(request.declaredBytes, mtuBytes)
                    : request.packetCount;
            psn = Math.max(psn, request.firstPsn + declaredPsnCount);
        }
        requests.requests.ranges = newRequests;
        replies.responses.ranges = newResponses;
    }

    private void addMessage(PartialMessage message) {
        if (message.inferred) {
            inferredMessageCount++;
            budget.consumeMessage();
        }
        if (message.truncated) truncatedMessageCount++;
        // PSNs determine the post order, even if the timestamps disagree.
        postedNs = Math.max(postedNs, message.firstNs);
        totalBytes += message.bytes;
        boolean isFetch = message.operation.hasResponse();
        boolean hasResponse = message.responseEndNs != RecoveredMessage.NOT_CAPTURED;
        // The response to an ATOMIC WRITE carries no data, and serves as its ACK.
        long lastNs = hasResponse && !isFetch ? postedNs : Math.max(postedNs, message.lastNs);
        long completedNs = isFetch || hasResponse ? message.responseEndNs : findAckTimeNs(message);
        boolean hasOwnAck = !isFetch
                && completedNs != RecoveredMessage.NOT_CAPTURED
                && (hasResponse || !replies.hasPsns || replies.acks.getPsn(nextAckIndex) == message.endPsn - 1);
        messages.appendMessage(
                isManagement(requests) ? Operation.MAD : message.operation,
                message.bytes,
                postedNs,
                Math.clamp(message.responseStartNs, postedNs, lastNs),
                lastNs,
                completedNs,
                hasOwnAck);
    }

    private long findAckTimeNs(PartialMessage message) {
        AckList acks = replies.acks;
        while (nextAckIndex < acks.getCount()
                && (replies.hasPsns
                        ? acks.getPsn(nextAckIndex) < message.endPsn - 1
                        : acks.getTimeNs(nextAckIndex) < message.lastNs)) {
            nextAckIndex++;
        }
        if (nextAckIndex == acks.getCount()) return RecoveredMessage.NOT_CAPTURED;
        long ackNs = acks.getTimeNs(nextAckIndex);
        if (ackNs < message.lastNs && !message.inferred && acks.getPsn(nextAckIndex) == message.endPsn - 1)
            earlyAckCount++;
        return ackNs;
    }
}
