package dev.weir.emulator.fastforward;

import dev.weir.emulator.nic.MessageTimes;
import dev.weir.spi.workload.CollectiveHandle;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import it.unimi.dsi.fastutil.longs.LongList;
import java.util.stream.IntStream;

/**
 * The times of one simulated collective.
 *
 * @param messages its messages, in the order of {@link CollectiveHandle#streamMessages}
 * @param completionOrder the indexes into {@code messages}, by completion time
 * @param lastCallPs when the last member called it
 * @param finishTimesPs by member
 */
record CollectiveMeasurement(
        IntList messages, IntList completionOrder, long lastCallPs, LongList finishTimesPs, double totalFctPs) {

    /** All of {@code messages} must have completed. */
    static CollectiveMeasurement of(IntList messages, long lastCallPs, LongList finishTimesPs, MessageTimes times) {
        IntList order = IntArrayList.toList(IntStream.range(0, messages.size()));
        order.sort((first, second) ->
                Long.compare(times.completedPs[messages.getInt(first)], times.completedPs[messages.getInt(second)]));
        double totalFctPs = messages.intStream()
                .mapToDouble(message -> (double) (times.completedPs[message] - times.postedPs[message]))
                .sum();
        return new CollectiveMeasurement(messages, order, lastCallPs, finishTimesPs, totalFctPs);
    }

    long computeDurationPs() {
        return finishTimesPs.longStream().max().orElseThrow() - lastCallPs;
    }
}
