package dev.weir.emulator.nic;

import static java.util.Objects.requireNonNull;

import dev.weir.emulator.engine.Timer;
import dev.weir.spi.workload.Application;
import dev.weir.spi.workload.ApplicationBinding;
import dev.weir.spi.workload.ApplicationContext;
import dev.weir.spi.workload.CollectiveHandle;
import dev.weir.spi.workload.Milestone;
import dev.weir.spi.workload.Workload;
import org.jspecify.annotations.Nullable;

/** Runs one {@link Application}: each rank's actions are timers of its host. */
public final class ApplicationDriver implements ApplicationContext {
    private final WorkloadDriver driver;
    private final ApplicationBinding binding;
    private final Host[] hosts;

    /** By message, while it is in flight. The source writes an entry before the destination can read it. */
    private final @Nullable Callbacks[] callbacks;

    private final Application.Execution execution;

    private record Callbacks(Runnable onDelivered, Runnable onCompleted) {}

    ApplicationDriver(WorkloadDriver driver, ApplicationBinding binding) {
        this.driver = driver;
        this.binding = binding;
        hosts = binding.hosts().stream().map(driver::getHost).toArray(Host[]::new);
        callbacks = new Callbacks[binding.messageCount()];
        execution = binding.application().startExecution(this);
    }

    /**
     * Returns the greatest lookahead that {@code workload} allows. An action for another rank is handed over at the
     * barrier, when that rank can be two lookaheads ahead.
     */
    public static long computeMaxLookaheadPs(Workload workload) {
        return workload.getApplications().stream()
                .mapToLong(binding -> binding.application().getSignalLatencyPs() / 2)
                .min()
                .orElse(Timer.NEVER);
    }

    public Application.Execution getExecution() {
        return execution;
    }

    boolean containsMessage(int message) {
        return binding.containsMessage(message);
    }

    @Override
    public long getNowPs(int rank) {
        return hosts[rank].getNowPs();
    }

    @Override
    public void scheduleAction(int fromRank, int toRank, long timePs, Runnable action) {

        if (fromRank == toRank) hosts[toRank].scheduleAction(timePs, action);
        else hosts[fromRank].deferToBarrier(() -> scheduleFromBarrier(toRank, timePs, action));
    }

    /** Between windows, schedules {@code action} on {@code rank}. */
    public void scheduleFromBarrier(int rank, long timePs, Runnable action) {
        Host host = hosts[rank];
        host.executeAt(host.getNowPs(), () -> host.scheduleAction(timePs, action));
    }

    /** From an action on {@code rank}, runs {@code action} at the next barrier. */
    public void deferToBarrier(int rank, Runnable action) {
        hosts[rank].deferToBarrier(action);
    }

    public ApplicationBinding getBinding() {
        return binding;
    }

    @Override
    public void reportCall(CollectiveHandle collective, int rank) {
        CollectiveListener listener = driver.collectiveListener;
        long nowPs = getNowPs(rank);
        if (listener != null) deferToBarrier(rank, () -> listener.onCalled(nowPs, this, collective));
    }

    @Override
    public void reportFinish(CollectiveHandle collective, int member) {
        CollectiveListener listener = driver.collectiveListener;
        int rank = collective.getRank(member);
        long nowPs = getNowPs(rank);
        if (listener != null) deferToBarrier(rank, () -> listener.onFinished(nowPs, collective, member));
    }

    @Override
    public void postMessage(int message, Runnable onDelivered, Runnable onCompleted) {
        callbacks[message] = new Callbacks(onDelivered, onCompleted);
        int workloadMessage = binding.firstMessage() + message;
        Host host = driver.getHost(driver.workload.flow(workloadMessage).src());
        host.schedulePost(workloadMessage, host.getNowPs());
    }

    /** Runs the callback of the workload's {@code message}. It only schedules timers, so the NIC is not re-entered. */
    void onMilestone(int message, Milestone milestone) {
        if (milestone == Milestone.SENT || !containsMessage(message)) return;
        Callbacks messageCallbacks = requireNonNull(callbacks[message - binding.firstMessage()]);
        if (milestone == Milestone.DELIVERED) {
            messageCallbacks.onDelivered.run();
        } else {
            callbacks[message - binding.firstMessage()] = null;
            messageCallbacks.onCompleted.run();
        }
    }
}
