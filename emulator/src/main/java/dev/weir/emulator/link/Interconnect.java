package dev.weir.emulator.link;

import dev.weir.emulator.engine.Engine;
import dev.weir.emulator.engine.MessageExchange;
import dev.weir.emulator.engine.Timer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** The state that the links of one run share, through which packets move between the engine's workers. */
public final class Interconnect implements MessageExchange {
    /** The buffers that the nodes of one worker share. */
    record WorkerBuffers(PacketPool packetPool, Outbox outbox, ArrivalBatch arrivalBatch) {}

    final Engine engine;
    final PacketStore packetStore = new PacketStore();
    final StreamTable streamTable;
    private final int colorCount;
    private final WorkerBuffers[] workerBuffers;
    private final Map<LinkParameters, LinkParameters> internedParameters = new HashMap<>();

    /** {@code multipathFlowCount} is the number of flows under per-packet routing, and otherwise 0. */
    public Interconnect(Engine engine, int multipathFlowCount) {
        streamTable = new StreamTable(multipathFlowCount);
        this.engine = engine;
        colorCount = engine.getColorCount();
        workerBuffers = new WorkerBuffers[engine.getWorkerCount()];
        int addressCount = workerBuffers.length * colorCount;
        Arrays.setAll(
                workerBuffers,
                _ -> new WorkerBuffers(new PacketPool(packetStore), new Outbox(addressCount), new ArrivalBatch()));
    }

    WorkerBuffers getWorkerBuffers(int nodeId) {
        return workerBuffers[engine.getWorkerIndex(nodeId)];
    }

    /** Returns the address of the mailbox, in every {@link Outbox}, for packets to node {@code nodeId}. */
    int getMailboxAddress(int nodeId) {
        return computeAddress(engine.getWorkerIndex(nodeId), engine.getColorIndex(nodeId));
    }

    private int computeAddress(int workerIndex, int colorIndex) {
        return workerIndex * colorCount + colorIndex;
    }

    LinkParameters internParameters(LinkParameters parameters) {
        return internedParameters.computeIfAbsent(parameters, _ -> parameters);
    }

    /** Call only between windows. */
    public long countPacketsInFlight() {
        long packetCount = 0;
        for (WorkerBuffers buffers : workerBuffers) packetCount += buffers.packetPool.countOutstandingPackets();
        return packetCount;
    }

    /** Also rebalances the packet pools, because the published packets change worker. */
    @Override
    public void swapMailboxes() {
        for (int index = 0; index < workerBuffers.length; index++) {
            WorkerBuffers buffers = workerBuffers[index];
            buffers.outbox.swapMailboxes();
            buffers.packetPool.rebalancePackets(workerBuffers[(index + 1) % workerBuffers.length].packetPool);
        }
    }

    @Override
    public long getEarliestArrivalPs(int colorIndex) {
        long earliestPs = Timer.NEVER;
        for (WorkerBuffers source : workerBuffers) {
            for (int workerIndex = 0; workerIndex < workerBuffers.length; workerIndex++) {
                Mailbox mailbox = source.outbox.getPublishedMailbox(computeAddress(workerIndex, colorIndex));
                earliestPs = Math.min(earliestPs, mailbox.getEarliestPs());
            }
        }
        return earliestPs;
    }

    @Override
    public void drainMailboxes(int workerIndex) {
        for (WorkerBuffers source : workerBuffers) {
            for (int colorIndex = 0; colorIndex < colorCount; colorIndex++)
                source.outbox
                        .getPublishedMailbox(computeAddress(workerIndex, colorIndex))
                        .deliverPackets();
        }
    }
}
