package dev.weir.emulator.fastforward;

import dev.weir.emulator.attribution.CongestionRole;
import dev.weir.emulator.engine.BarrierTask;
import dev.weir.emulator.model.EventKeys;
import dev.weir.emulator.model.ReportedClock;
import dev.weir.emulator.nic.FlowCounters;
import dev.weir.emulator.nic.Host;
import dev.weir.emulator.nic.WorkloadDriver;
import dev.weir.emulator.result.CongestionTree;
import dev.weir.spi.BadInputException;
import dev.weir.spi.event.Event;
import dev.weir.spi.param.Parameter;
import dev.weir.spi.param.Settings;
import dev.weir.spi.param.Unit;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/**
 * Fast-forward for one run. Its task takes the place of the contention meter's and runs that first: a task with its own
 * times would move the engine's windows, and change the results of a run in which nothing is skipped.
 */
public final class FastForward implements BarrierTask {
    /** Checking the streams costs about as much as a few packets of each. */
    private static final long MIN_CHECK_INTERVAL_PS = 50 * Unit.PS_PER_US;

    private final RunParts run;

    private final SkippedCounters skippedCounters;
    private final SampleEmitter emitter;
    private final SteadyStateSkipper skipper;
    private final CopiedTraffic copiedTraffic;
    private final MessageCopier copier;
    private final CollectiveReuser reuser;
    private long nextCheckPs;

    /** Throws {@link BadInputException} if a setting needs every packet. */
    public FastForward(RunParts run) {
        Settings settings = run.config().settings();
        for (Parameter<Boolean> key : EventKeys.PER_PACKET) {
            if (settings.get(key))
                throw new BadInputException(
                        key.name() + " needs every packet, but --fast-forward skips packets. Remove one of them.");
        }
        this.run = run;
        PortTable ports = new PortTable(run.config(), run.nodes());
        skippedCounters = new SkippedCounters(run, ports);
        emitter = new SampleEmitter(run);
        skipper = new SteadyStateSkipper(run, ports, new SkipExecutor(run, ports, skippedCounters, emitter));
        copiedTraffic = new CopiedTraffic(run, ports, skippedCounters, emitter);
        copier = new MessageCopier(run, copiedTraffic);
        reuser = new CollectiveReuser(run, ports, copier);
        // A copied message can be posted before the decision to copy it, so its event would be out of order.
        if (!settings.get(EventKeys.POSTS)) run.driver().collectiveListener = reuser;
    }

    /** Returns the consumer for the run's events, which passes them to {@code consumer} with those of skipped traffic. */
    public Consumer<Event> connectEvents(Consumer<Event> consumer) {
        emitter.setConsumer(consumer);
        return event -> {
            copier.completeMessages(event.timePs());
            emitter.forwardEvent(event);
        };
    }

    @Override
    public long runTask(long nowPs, long nextEventPs) {
        long nextRunPs = run.contentionMeter().runTask(nowPs, nextEventPs);
        if (nowPs >= nextCheckPs) {
            nextCheckPs = nowPs + MIN_CHECK_INTERVAL_PS;
            skipper.checkStreams(nowPs);
        }
        return nextRunPs;
    }

    public long getSkippedPs() {
        return run.driver().clock.getSkippedPs() + reuser.getSkippedPs();
    }

    /**
     * Adds the skipped traffic to the run's counters and converts their times, and returns {@code trees} with it. Call
     * once, after the last sample.
     */
    public List<CongestionTree> extrapolateResults(List<CongestionTree> trees) {
        long nowPs = run.engine().getNowPs();
        copier.completeMessages(nowPs);
        copiedTraffic.finishCounting(nowPs);
        convertTimes(run.driver());
        return skippedCounters.commitAmounts(trees);
    }

    /** Converts the times that the packet path and the tree tracker record as engine times. */
    private static void convertTimes(WorkloadDriver driver) {
        ReportedClock clock = driver.clock;
        Arrays.setAll(driver.times.startedPs, message -> clock.toReportedPs(driver.times.startedPs[message]));
        for (Host host : driver.getHosts()) host.lastDeliveryPs = clock.toReportedPs(host.lastDeliveryPs);
        for (int flow = 0; flow < driver.workload.flows().size(); flow++) {
            FlowCounters counters = driver.getCounters(flow);
            if (counters != null)
                counters.replaceRoles(role -> new CongestionRole(
                        role.kind(),
                        role.rootNode(),
                        role.rootPort(),
                        role.durationPs(),
                        clock.toReportedPs(role.firstPs()),
                        clock.toReportedPs(role.lastPs())));
        }
    }
}
