package dev.weir.emulator.fastforward;

import dev.weir.emulator.attribution.Delays;
import dev.weir.emulator.engine.BarrierTask;
import dev.weir.emulator.engine.Timer;
import dev.weir.emulator.nic.Connection;
import dev.weir.emulator.nic.Host;
import dev.weir.emulator.nic.StreamHandle;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Carries out a skip: advances the reported clock, shortens the messages, and extrapolates the window's counters. */
final class SkipExecutor {
    private final RunParts run;
    private final PortTable ports;
    private final SkippedCounters skippedCounters;
    private final SampleEmitter emitter;

    SkipExecutor(RunParts run, PortTable ports, SkippedCounters skippedCounters, SampleEmitter emitter) {
        this.run = run;
        this.ports = ports;
        this.skippedCounters = skippedCounters;
        this.emitter = emitter;
    }

    /** {@code curves} has an element for each stream of {@code window}, and {@code connections} are the active ones. */
    void skipPeriod(long nowPs, long skipPs, RateWindow window, List<RateCurve> curves, List<Connection> connections) {
        run.sampler().flushSamples(nowPs);
        advanceClock(nowPs, skipPs);
        long endPs = run.driver().clock.toReportedPs(nowPs);
        CounterSnapshot start = window.snapshots().getFirst();
        CounterSnapshot end = window.snapshots().getLast();
        double scale = (double) skipPs / window.getDurationPs();
        Map<Integer, Amounts<StreamCounter>> flowAmounts = new HashMap<>();
        double[] measuredBytes = new double[ports.getPortCount()];
        double[] skippedBytes = new double[ports.getPortCount()];
        for (int index = 0; index < curves.size(); index++) {
            StreamHandle stream = window.streams().get(index);
            Amounts<StreamCounter> amounts = end.streams()
                    .get(index)
                    .subtract(start.streams().get(index))
                    .scaleAndRound(scale);
            ports.addAlongPath(measuredBytes, stream.getLinks(), amounts.getValue(StreamCounter.DELIVERED_BYTES));
            amounts.setValue(StreamCounter.ACTIVE_PS, (double) skipPs);
            if (flowAmounts.containsKey(stream.getConnection().flow)) StreamCounter.clearConnectionAmounts(amounts);
            shortenStream(stream, skipPs, curves.get(index), amounts);
            ports.addAlongPath(skippedBytes, stream.getLinks(), amounts.getValue(StreamCounter.DELIVERED_BYTES));
            skippedCounters.addStreamAmounts(stream, amounts);
            flowAmounts.merge(stream.getConnection().flow, amounts, Amounts::add);
        }
        for (int index = 0; index < ports.getPortCount(); index++) {
            Amounts<PortCounter> amounts =
                    end.ports().get(index).subtract(start.ports().get(index)).scaleAndRound(scale);
            if (ports.hasKnownStreams(index) && measuredBytes[index] > 0)
                PortCounter.scaleVolume(amounts, skippedBytes[index] / measuredBytes[index]);
            skippedCounters.addPortAmounts(index, amounts);
            emitter.emitPortSample(endPs, skipPs, ports.getPort(index), amounts);
        }
        skippedCounters.addAcks(scale * (end.ackCount() - start.ackCount()));
        for (Connection connection : connections) {
            Amounts<StreamCounter> amounts = flowAmounts.get(connection.flow);
            if (amounts != null) emitter.emitFlowSample(endPs, skipPs, connection, amounts);
            else connection.counters.addActivePs(skipPs); // Its host is muted.
        }
        run.contentionMeter()
                .addSkippedPeriod(
                        skipPs,
                        flow -> flowAmounts.containsKey(flow)
                                ? flowAmounts.get(flow).getRounded(StreamCounter.DELIVERED_BYTES)
                                : 0);
    }

    private void advanceClock(long nowPs, long skipPs) {
        run.driver().clock.addSkip(nowPs, skipPs);
        for (Host host : run.driver().getHosts()) host.reschedulePosts(nowPs);
        for (BarrierTask task : run.timedTasks()) {
            long taskPs = run.engine().getTaskTimePs(task);
            if (taskPs != Timer.NEVER) run.engine().rescheduleTask(task, taskPs - skipPs);
        }
    }

    /** Removes the whole packets under {@code curve} from {@code stream}, and enters them in {@code amounts}. */
    private static void shortenStream(
            StreamHandle stream, long skipPs, RateCurve curve, Amounts<StreamCounter> amounts) {
        // A window can hold one packet more than the link rate allows, which must not make the message beat its ideal
        // time.
        double maxPacketCount =
                Math.min((double) stream.countSkippablePackets(), skipPs / stream.computeIdealPacketPs());
        long packetCount = (long) Math.min(maxPacketCount, curve.computeBytes(skipPs) / stream.getMtuBytes());
        long bytes = packetCount * stream.getMtuBytes();
        stream.skipPackets(packetCount);
        stream.getReceivingHost().deliveredBytes += bytes;
        // A stream that is predicted to be faster than it was transmits for longer, and is throttled for less.
        double addedTransmitPs = (bytes - amounts.getValue(StreamCounter.DELIVERED_BYTES))
                / stream.getMtuBytes()
                * stream.getSerializationPs();
        for (StreamCounter counter : List.of(StreamCounter.THROTTLED_PS, StreamCounter.THROTTLE_DELAY_PS)) {
            if (amounts.getValue(counter) > 0)
                amounts.setValue(counter, Math.clamp(amounts.getValue(counter) - addedTransmitPs, 0, (double) skipPs));
        }
        amounts.setValue(StreamCounter.PACKETS, (double) packetCount);
        amounts.setValue(StreamCounter.DELIVERED_BYTES, (double) bytes);

        stream.getSendDelays().addDelays(splitDelays(skipPs, amounts), 1);
    }

    private static Delays splitDelays(long skipPs, Amounts<StreamCounter> amounts) {
        Delays delays = new Delays();
        delays.throttlePs = amounts.getRounded(StreamCounter.THROTTLE_DELAY_PS);
        delays.stallPs = amounts.getRounded(StreamCounter.STALL_DELAY_PS);
        delays.lossPs = amounts.getRounded(StreamCounter.LOSS_DELAY_PS);
        delays.nicPs = skipPs - delays.throttlePs - delays.stallPs - delays.lossPs;
        return delays;
    }
}
