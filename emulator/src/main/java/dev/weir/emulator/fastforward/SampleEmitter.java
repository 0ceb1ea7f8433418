package dev.weir.emulator.fastforward;

import dev.weir.emulator.link.Port;
import dev.weir.emulator.nic.Connection;
import dev.weir.emulator.nic.RateGauge;
import dev.weir.emulator.switching.SwitchPort;
import dev.weir.spi.event.CongestionChanged;
import dev.weir.spi.event.Event;
import dev.weir.spi.event.FlowSample;
import dev.weir.spi.event.HostPortSample;
import dev.weir.spi.event.PortSample;
import dev.weir.spi.workload.QueuePair;
import dev.weir.spi.workload.Workload;
import java.util.function.Consumer;

/** Passes on the run's events in reported time, and adds samples for the traffic that was not simulated. */
final class SampleEmitter {
    private final RunParts run;
    private Consumer<Event> consumer = _ -> {};

    SampleEmitter(RunParts run) {
        this.run = run;
    }

    void setConsumer(Consumer<Event> consumer) {
        this.consumer = consumer;
    }

    /** Message events have reported times already. No sample spans a skip, so its interval needs no change. */
    void forwardEvent(Event event) {
        long timePs = event.timePs() + run.driver().clock.getSkippedPs();
        consumer.accept(
                switch (event) {
                    case PortSample sample ->
                        new PortSample(
                                timePs,
                                sample.intervalPs(),
                                sample.node(),
                                sample.port(),
                                sample.sentBytes(),
                                sample.meanQueueBytes(),
                                sample.maxQueueBytes(),
                                sample.marks(),
                                sample.pauses(),
                                sample.blockedPs());
                    case HostPortSample sample ->
                        new HostPortSample(
                                timePs,
                                sample.intervalPs(),
                                sample.node(),
                                sample.port(),
                                sample.sentBytes(),
                                sample.blockedPs());
                    case FlowSample sample ->
                        new FlowSample(
                                timePs,
                                sample.intervalPs(),
                                sample.flowIndex(),
                                sample.src(),
                                sample.dst(),
                                sample.flow(),
                                sample.deliveredBytes(),
                                sample.activePs(),
                                sample.meanRateBps(),
                                sample.maxRateBps(),
                                sample.marks(),
                                sample.victimPs(),
                                sample.values());
                    case CongestionChanged change ->
                        new CongestionChanged(
                                timePs,
                                change.node(),
                                change.port(),
                                change.state(),
                                change.rootNode(),
                                change.rootPort());
                    default -> event;
                });
    }

    /** Emits the sample of a port for a skipped interval that ends at the reported time {@code endPs}. */
    void emitPortSample(long endPs, long intervalPs, Port port, Amounts<PortCounter> amounts) {
        String node = run.nodeNames().get(port.node.id);
        long sentBytes = amounts.getRounded(PortCounter.SENT_BYTES);
        long blockedPs = amounts.getRounded(PortCounter.BLOCKED_PS);
        long pauseCount = amounts.getRounded(PortCounter.SENT_PAUSES);
        if (sentBytes == 0 && blockedPs == 0 && pauseCount == 0) return;
        long queueBytes = Math.round(amounts.getValue(PortCounter.QUEUE_BYTE_PS) / intervalPs);
        consumer.accept(
                port instanceof SwitchPort
                        ? new PortSample(
                                endPs,
                                intervalPs,
                                node,
                                port.link.number(),
                                sentBytes,
                                queueBytes,
                                queueBytes,
                                amounts.getRounded(PortCounter.MARKS),
                                pauseCount,
                                blockedPs)
                        : new HostPortSample(endPs, intervalPs, node, port.link.number(), sentBytes, blockedPs));
    }

    /** Emits the sample of a flow. Its rate limit and published values are the controller's latest. */
    void emitFlowSample(long endPs, long intervalPs, Connection connection, Amounts<StreamCounter> amounts) {
        Workload workload = run.driver().workload;
        QueuePair flow = workload.flows().get(connection.flow);
        RateGauge gauge = connection.getDataControllerAdapter().getGauge();
        long rateBps = Math.round(gauge.getRateBps());
        consumer.accept(new FlowSample(
                endPs,
                intervalPs,
                connection.flow,
                workload.hosts().get(flow.src()),
                workload.hosts().get(flow.dst()),
                flow.name(),
                amounts.getRounded(StreamCounter.DELIVERED_BYTES),
                amounts.getRounded(StreamCounter.ACTIVE_PS),
                rateBps,
                rateBps,
                amounts.getRounded(StreamCounter.MARKS),
                amounts.getRounded(StreamCounter.VICTIM_PS),
                gauge.getPublishedValues()));
    }
}
