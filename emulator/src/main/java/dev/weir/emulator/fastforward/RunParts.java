package dev.weir.emulator.fastforward;

import dev.weir.emulator.engine.BarrierTask;
import dev.weir.emulator.engine.Engine;
import dev.weir.emulator.engine.Timer;
import dev.weir.emulator.link.Node;
import dev.weir.emulator.measure.ContentionMeter;
import dev.weir.emulator.measure.Sampler;
import dev.weir.emulator.model.ModelKeys;
import dev.weir.emulator.model.NetworkConfig;
import dev.weir.emulator.nic.WorkloadDriver;
import java.util.List;

/**
 * The parts of a run that fast-forward uses.
 *
 * @param timedTasks the tasks that are due at reported times: the stop and the scenario's changes
 */
public record RunParts(
        NetworkConfig config,
        Engine engine,
        WorkloadDriver driver,
        List<Node> nodes,
        List<String> nodeNames,
        Sampler sampler,
        ContentionMeter contentionMeter,
        List<BarrierTask> timedTasks,
        WorkloadDriver.ProgressListener listener) {

    /** Returns the reported time of the next timed task, or {@link Timer#NEVER}. It differs after a change is applied. */
    long getNextTimedTaskPs() {
        long enginePs =
                timedTasks.stream().mapToLong(engine::getTaskTimePs).min().orElse(Timer.NEVER);
        return enginePs == Timer.NEVER ? enginePs : driver.clock.toReportedPs(enginePs);
    }

    /** Nothing is skipped during the warm-up, so that the baseline of the metrics is exact. */
    boolean isInWarmup(long nowPs) {
        long warmupPs = config.settings().get(ModelKeys.WARMUP);
        return warmupPs > 0 && nowPs <= warmupPs;
    }
}
