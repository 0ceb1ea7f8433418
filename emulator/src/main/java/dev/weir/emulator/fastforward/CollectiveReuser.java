package dev.weir.emulator.fastforward;

import static java.util.Objects.requireNonNull;

import dev.weir.emulator.fabric.Fabric;
import dev.weir.emulator.nic.ApplicationDriver;
import dev.weir.emulator.nic.CollectiveListener;
import dev.weir.emulator.nic.Connection;
import dev.weir.emulator.nic.MessageTimes;
import dev.weir.spi.workload.ApplicationBinding;
import dev.weir.spi.workload.CollectiveHandle;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import it.unimi.dsi.fastutil.longs.LongList;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides for each collective whether to simulate it or to repeat an earlier measurement. The decision is taken at the
 * second member's call, which precedes every message, so a collective that is simulated runs as it would otherwise.
 */
final class CollectiveReuser implements CollectiveListener {
    private final RunParts run;
    private final PortTable ports;
    private final MessageCopier copier;
    private final Map<Object, Kind> kindsBySignature = new HashMap<>();
    private final Map<CollectiveHandle, Instance> instances = new HashMap<>();

    /** The instances from their second call until their last member finishes. */
    private final Set<Instance> runningInstances = new LinkedHashSet<>();

    /** The measured instances that have finished, until their last ACK arrives. */
    private final List<Instance> unrecordedInstances = new ArrayList<>();

    private final Map<SeriesKey, MeasurementSeries> seriesByKey = new HashMap<>();

    /** The messages of plain flows and of jobs with plain sends, whose effect on a collective cannot be predicted. */
    private final BitSet otherMessages = new BitSet();

    private long nextTimedTaskPs;
    private int runningReusedCount;
    private long accountedPs;
    private long skippedPs;

    /** The collectives with one signature. */
    private static final class Kind {
        final int index;

        /** Null until one of them has been simulated. */
        @Nullable
        BitSet usedPorts;

        Kind(int index) {
            this.index = index;
        }

        boolean canContendWith(Kind other) {
            return usedPorts == null || other.usedPorts == null || usedPorts.intersects(other.usedPorts);
        }
    }

    private record SeriesKey(int kindIndex, BitSet contendingKinds) {}

    private static final class Instance {
        final Kind kind;
        final IntList messages;
        final long[] finishTimesPs;
        int callCount;
        int finishCount;
        long lastCallPs;

        /** Whether its series is not stable, so that the collectives that contend with it must be simulated too. */
        boolean needsMeasurement;

        /** The series that gets its measurement; null if it is not measured. */
        @Nullable
        MeasurementSeries targetSeries;

        /** Null if it is simulated. */
        @Nullable
        CollectiveMeasurement reused;

        Instance(Kind kind, IntList messages, int memberCount) {
            this.kind = kind;
            this.messages = messages;
            finishTimesPs = new long[memberCount];
        }
    }

    CollectiveReuser(RunParts run, PortTable ports, MessageCopier copier) {
        this.run = run;
        this.ports = ports;
        this.copier = copier;
        otherMessages.set(0, run.driver().workload.size());
        for (ApplicationBinding job : run.driver().workload.getApplications()) {
            if (job.application().hasOnlyCollectives())
                otherMessages.clear(job.firstMessage(), job.firstMessage() + job.messageCount());
        }
    }

    /** Returns the time during which collectives were reused and none was simulated. */
    long getSkippedPs() {
        return skippedPs;
    }

    @Override
    public void onCalled(long timePs, ApplicationDriver application, CollectiveHandle collective) {
        Instance instance = instances.computeIfAbsent(collective, _ -> createInstance(application, collective));
        instance.lastCallPs = timePs;
        if (++instance.callCount == 2) {
            advanceAccounting(timePs);
            if (!run.isInWarmup(timePs) && haveOtherMessagesCompleted()) selectMode(timePs, instance);
            runningInstances.add(instance);
            if (instance.reused != null) {
                runningReusedCount++;
                collective.suppressTransfers();
            }
        }
        if (instance.callCount == collective.getMemberCount() && instance.reused != null)
            copier.repeatCollective(timePs, application, collective, instance.messages, instance.reused);
    }

    private Instance createInstance(ApplicationDriver application, CollectiveHandle collective) {
        int firstMessage = application.getBinding().firstMessage();
        int kindCount = kindsBySignature.size();
        return new Instance(
                kindsBySignature.computeIfAbsent(collective.getSignature(), _ -> new Kind(kindCount)),
                IntArrayList.toList(collective.streamMessages().map(message -> firstMessage + message)),
                collective.getMemberCount());
    }

    private boolean haveOtherMessagesCompleted() {
        int message = otherMessages.nextSetBit(0);
        for (; message >= 0 && isCompleted(message); message = otherMessages.nextSetBit(message))
            otherMessages.clear(message);
        return message < 0;
    }

    private boolean isCompleted(int message) {
        return run.driver().times.completedPs[message] != MessageTimes.UNSET;
    }

    private void selectMode(long nowPs, Instance instance) {
        unrecordedInstances.removeIf(this::tryRecordMeasurement);
        if (nextTimedTaskPs != run.getNextTimedTaskPs()) seriesByKey.clear(); // A link has changed.
        nextTimedTaskPs = run.getNextTimedTaskPs();
        List<Instance> contenders = runningInstances.stream()
                .filter(other -> other.kind.canContendWith(instance.kind))
                .toList();
        BitSet contendingKinds = new BitSet();
        contenders.forEach(other -> contendingKinds.set(other.kind.index));
        contendingKinds.clear(instance.kind.index); // Its predecessor can still be finishing on other ranks.
        MeasurementSeries series = seriesByKey.computeIfAbsent(
                new SeriesKey(instance.kind.index, contendingKinds), _ -> new MeasurementSeries());
        if (!series.isStable()) {
            instance.needsMeasurement = true;
            if (contenders.stream().allMatch(other -> other.reused == null) || series.acceptsMissingContender())
                instance.targetSeries = series;
        } else if (contenders.stream().noneMatch(other -> other.needsMeasurement)) {
            CollectiveMeasurement measurement = series.selectMeasurement();
            if (measurement.computeDurationPs() < nextTimedTaskPs - nowPs) instance.reused = measurement;
        }
    }

    private boolean tryRecordMeasurement(Instance instance) {
        if (!instance.messages.intStream().allMatch(this::isCompleted)) return false;
        requireNonNull(instance.targetSeries)
                .addMeasurement(CollectiveMeasurement.of(
                        instance.messages,
                        instance.lastCallPs,
                        LongList.of(instance.finishTimesPs),
                        run.driver().times));
        return true;
    }

    @Override
    public void onFinished(long timePs, CollectiveHandle collective, int member) {
        Instance instance = requireNonNull(instances.get(collective));
        instance.finishTimesPs[member] = timePs;
        if (++instance.finishCount < collective.getMemberCount()) return;
        advanceAccounting(timePs);
        instances.remove(collective);
        runningInstances.remove(instance);
        if (instance.reused != null) runningReusedCount--;
        if (instance.targetSeries != null) unrecordedInstances.add(instance);
        if (instance.kind.usedPorts == null) instance.kind.usedPorts = findUsedPorts(instance.messages);
    }

    /** One more bit stands for all the ports whose streams are not known. */
    private BitSet findUsedPorts(IntList messages) {
        BitSet usedPorts = new BitSet();
        messages.intStream().map(run.driver().workload::flowIndex).distinct().forEach(flow -> {
            Connection connection = run.driver().findConnection(flow);
            if (connection == null) return; // The flow has no further message.
            for (Fabric.Link link : connection.getDataLinks()) {
                int index = ports.findIndex(link);
                usedPorts.set(ports.hasKnownStreams(index) ? index : ports.getPortCount());
            }
        });
        return usedPorts;
    }

    private void advanceAccounting(long nowPs) {
        if (runningReusedCount > 0 && runningReusedCount == runningInstances.size()) skippedPs += nowPs - accountedPs;
        accountedPs = nowPs;
    }
}
