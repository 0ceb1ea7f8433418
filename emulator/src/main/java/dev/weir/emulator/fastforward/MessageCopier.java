package dev.weir.emulator.fastforward;

import dev.weir.emulator.nic.ApplicationDriver;
import dev.weir.emulator.nic.MessageTimes;
import dev.weir.spi.workload.CollectiveHandle;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.stream.IntStream;

/** Completes the messages of reused collectives in time order, with the times of the measured ones. */
final class MessageCopier {
    private final RunParts run;
    private final MessageTimes times;
    private final CopiedTraffic traffic;
    private final PriorityQueue<Cursor> cursors =
            new PriorityQueue<>(Comparator.comparingLong(cursor -> cursor.nextCompletionPs));
    private boolean isCompleting;

    /** The position of a reused collective in its measurement's order of completion. */
    private final class Cursor {
        final IntList messages;
        final CollectiveMeasurement measurement;
        final long lastCallPs;
        int position;
        long nextCompletionPs;

        Cursor(IntList messages, CollectiveMeasurement measurement, long lastCallPs) {
            this.messages = messages;
            this.measurement = measurement;
            this.lastCallPs = lastCallPs;
            nextCompletionPs = computeCompletionPs(0);
        }

        /** Events are in time order, so a message that preceded the last call completes at that call. */
        long computeCompletionPs(int rank) {
            int original =
                    measurement.messages().getInt(measurement.completionOrder().getInt(rank));
            return lastCallPs + Math.max(0, times.completedPs[original] - measurement.lastCallPs());
        }
    }

    MessageCopier(RunParts run, CopiedTraffic traffic) {
        this.run = run;
        this.traffic = traffic;
        times = run.driver().times;
    }

    /** Schedules the ends of the members and messages of {@code collective}, which its last member has just called. */
    void repeatCollective(
            long lastCallPs,
            ApplicationDriver application,
            CollectiveHandle collective,
            IntList messages,
            CollectiveMeasurement measurement) {
        // A rank can be up to a signal latency past the call.
        long earliestPs = lastCallPs + application.getBinding().application().getSignalLatencyPs();
        IntStream.range(0, collective.getMemberCount()).forEach(member -> {
            long finishPs = lastCallPs + measurement.finishTimesPs().getLong(member) - measurement.lastCallPs();
            application.scheduleFromBarrier(
                    collective.getRank(member), Math.max(earliestPs, finishPs), () -> collective.finishMember(member));
        });
        if (messages.isEmpty()) return;
        Cursor cursor = new Cursor(messages, measurement, lastCallPs);
        cursors.add(cursor);
        long endPs = Math.max(earliestPs, cursor.computeCompletionPs(messages.size() - 1));
        int rank = collective.getRank(0);
        application.scheduleFromBarrier(
                rank, endPs, () -> application.deferToBarrier(rank, () -> completeMessages(endPs)));
    }

    /** Completes the messages that are due by {@code untilPs}. Their own events do not re-enter it. */
    void completeMessages(long untilPs) {
        if (isCompleting) return;
        isCompleting = true;
        while (!cursors.isEmpty() && cursors.element().nextCompletionPs <= untilPs) {
            Cursor cursor = cursors.remove();
            int index = cursor.measurement.completionOrder().getInt(cursor.position);
            copyMessage(
                    cursor.measurement.messages().getInt(index),
                    cursor.messages.getInt(index),
                    cursor.nextCompletionPs);
            if (++cursor.position == cursor.messages.size()) {
                traffic.onCollectiveCopied(cursor.nextCompletionPs);
            } else {
                cursor.nextCompletionPs = cursor.computeCompletionPs(cursor.position);
                cursors.add(cursor);
            }
        }
        isCompleting = false;
    }

    private void copyMessage(int original, int message, long completedPs) {
        long shiftPs = completedPs - times.completedPs[original];
        times.postedPs[message] = times.postedPs[original] + shiftPs;
        times.startedPs[message] = times.startedPs[original] + shiftPs;
        times.completedPs[message] = completedPs;
        times.idealPs[message] = times.idealPs[original];
        traffic.addMessage(message);
        run.listener().onMessageCompleted(message);
    }
}
