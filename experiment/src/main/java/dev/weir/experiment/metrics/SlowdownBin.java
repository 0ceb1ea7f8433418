package dev.weir.experiment.metrics;

import dev.weir.emulator.result.MessageResults;
import dev.weir.spi.workload.Workload;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The slowdown percentiles of the measured messages of one traffic class in a range of sizes. */
public record SlowdownBin(
        String trafficClass, long minBytes, long maxBytes, int count, double p50, double p95, double p99) {
    /** Steps of 5% of the messages, as in the figures of the HPCC paper. */
    private static final int MAX_BIN_COUNT = 20;

    /** Returns bins of equal message count, by class and then by size. Adjacent bins that hold only one size are merged. */
    public static List<SlowdownBin> computeBins(Workload workload, MessageResults results) {
        Map<String, IntArrayList> messagesByClass = new LinkedHashMap<>();
        results.measured()
                .forEach(message -> messagesByClass
                        .computeIfAbsent(workload.flow(message).traits().trafficClass(), _ -> new IntArrayList())
                        .add(message));
        List<SlowdownBin> bins = new ArrayList<>();
        messagesByClass.forEach((name, messages) -> addBins(bins, name, messages, workload, results));
        return bins;
    }

    private static void addBins(
            List<SlowdownBin> bins,
            String trafficClass,
            IntArrayList messages,
            Workload workload,
            MessageResults results) {
        long[] sizes = messages.intStream().mapToLong(workload::bytes).toArray();
        int[] order = IntStream.range(0, sizes.length).toArray();
        // A radix sort is slowest on equal keys, and many workloads have one size.
        if (Arrays.stream(sizes).anyMatch(size -> size != sizes[0])) LongArrays.radixSortIndirect(order, sizes, true);
        int binCount = Math.min(MAX_BIN_COUNT, sizes.length);
        int start = 0;
        for (long bin = 1; bin <= binCount; bin++) {
            int end = (int) (bin * sizes.length / binCount);
            if (bin < binCount && sizes[order[start]] == sizes[order[(int) ((bin + 1) * sizes.length / binCount) - 1]])
                continue;
            Distribution slowdown = Distribution.of(
                    Arrays.stream(order, start, end).mapToDouble(index -> results.slowdown(messages.getInt(index))));
            bins.add(new SlowdownBin(
                    trafficClass,
                    sizes[order[start]],
                    sizes[order[end - 1]],
                    end - start,
                    slowdown.getMedian(),
                    slowdown.getP95(),
                    slowdown.getP99()));
            start = end;
        }
    }
}
