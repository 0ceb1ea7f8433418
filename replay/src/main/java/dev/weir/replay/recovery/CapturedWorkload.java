package dev.weir.replay.recovery;

import dev.weir.spi.BadInputException;
import dev.weir.spi.param.Unit;
import dev.weir.spi.workload.Operation;
import dev.weir.spi.workload.QueuePair;
import dev.weir.spi.workload.Workload;
import dev.weir.spi.workload.WorkloadBuilder;
import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.List;

/** Builds the workload that posts each recovered message at the time of its first packet. */
public final class CapturedWorkload {
    private CapturedWorkload() {}

    /**
     * A k-way merge of the flows by time, and then by index. It is a tournament tree over primitive arrays, because a heap of
     * cursors takes twice the comparisons, each through two references.
     */
    private static final class FlowMerger {
        private static final long EXHAUSTED = Long.MAX_VALUE;

        private final List<RecoveredFlow> flows;
        private final int leafCount;
        // By flow: the position and the fields of its next message.
        private final int[] positions;
        private final long[] firstNs;
        private final long[] bytes;
        private final Operation[] operations;
        /** The flow with the earliest message below each node. Node 1 is the root, and the children of n are 2n and 2n + 1. */
        private final int[] winners;

        FlowMerger(List<RecoveredFlow> flows) {
            this.flows = flows;
            leafCount = HashCommon.nextPowerOfTwo(flows.size());
            positions = new int[flows.size()];
            bytes = new long[flows.size()];
            operations = new Operation[flows.size()];
            firstNs = new long[leafCount];
            winners = new int[2 * leafCount];
            Arrays.fill(firstNs, EXHAUSTED);
            for (int flow = 0; flow < leafCount; flow++) {
                winners[leafCount + flow] = flow;
                if (flow < flows.size()) readMessage(flow);
            }
            for (int node = leafCount - 1; node > 0; node--) updateWinner(node);
        }

        /** Returns the flow with the earliest remaining message, or -1. */
        int getNextFlow() {
            return firstNs[winners[1]] == EXHAUSTED ? -1 : winners[1];
        }

        void advanceFlow(int flow) {
            readMessage(flow);
            for (int node = (leafCount + flow) / 2; node > 0; node /= 2) updateWinner(node);
        }

        private void updateWinner(int node) {
            int left = winners[2 * node];
            int right = winners[2 * node + 1];
            winners[node] = firstNs[right] < firstNs[left] ? right : left;
        }

        private void readMessage(int flow) {
            List<RecoveredMessage> messages = flows.get(flow).messages();
            if (positions[flow] == messages.size()) {
                firstNs[flow] = EXHAUSTED;
                return;
            }
            RecoveredMessage message = messages.get(positions[flow]++);
            firstNs[flow] = message.firstNs();
            bytes[flow] = message.bytes();
            operations[flow] = message.operation();
        }
    }

    /** Returns the messages in time order, with the first at time 0. */
    public static Workload fromCapture(Capture capture) {
        WorkloadBuilder builder = new WorkloadBuilder();
        builder.expect(capture.countMessages());
        IntArrayList flowIndexes = new IntArrayList();
        for (RecoveredFlow flow : capture.flows()) {
            QueuePair.Traits traits =
                    new QueuePair.Traits(flow.transport(), flow.mtuBytes(), flow.priority(), 1, flow.tenant(), "");
            int src = builder.host(flow.src().toString());
            int dst = builder.host(flow.dst().toString());
            flowIndexes.add(builder.flow(new QueuePair(flow.name(), src, dst, traits, flow.sourcePorts())));
        }
        long originNs = capture.flows().getFirst().messages().getFirst().firstNs();
        FlowMerger merger = new FlowMerger(capture.flows());
        for (int flow = merger.getNextFlow(); flow >= 0; flow = merger.getNextFlow()) {
            long startNs = merger.firstNs[flow] - originNs;
            if (startNs > WorkloadBuilder.MAX_TIME_PS / Unit.PS_PER_NS) {
                throw new BadInputException(
                        "The capture's messages span more than the limit of 30 days: a clock jumped or the files are unrelated. Select a time range with 'weir extract --from' or '--to'.");
            }
            builder.message(
                    flowIndexes.getInt(flow), merger.operations[flow], merger.bytes[flow], startNs * Unit.PS_PER_NS);
            merger.advanceFlow(flow);
        }
        return builder.build();
    }
}
