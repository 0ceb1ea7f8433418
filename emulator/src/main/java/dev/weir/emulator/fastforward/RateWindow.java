package dev.weir.emulator.fastforward;

import dev.weir.emulator.nic.StreamHandle;
import dev.weir.spi.param.Unit;
import java.util.Arrays;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.IntStream;

/**
 * Consecutive snapshots of one set of streams, and the test of whether their mean rates can be extrapolated. The test
 * compares three parts of the window.
 */
record RateWindow(List<StreamHandle> streams, PortTable ports, List<CounterSnapshot> snapshots) {
    static final int PART_COUNT = 3;

    // Limits on the mean over the streams. Shares of a link fluctuate under most algorithms, so the range is wide.
    private static final double MAX_RATE_RANGE = 0.3;
    private static final double MAX_RATE_TREND = 0.02;
    private static final double MAX_LOAD_ERROR = 0.007;

    /** Rates count as constant if their range, extrapolated over the skip, is below this. */
    private static final double NEGLIGIBLE_DRIFT = 0.01;

    long getDurationPs() {
        return snapshots.getLast().timePs() - snapshots.getFirst().timePs();
    }

    /** Returns the mean goodput of a stream, in bytes per picosecond. */
    double computeRate(int streamIndex) {
        return snapshots.getLast().computeStreamRate(snapshots.getFirst(), streamIndex);
    }

    /** Returns whether every stream delivers something in every part. One that waits for a timeout does not. */
    boolean hasProgress() {
        return IntStream.range(0, streams.size())
                .allMatch(index -> Arrays.stream(computePartRates(index)).allMatch(rate -> rate > 0));
    }

    boolean hasSteadyShares() {
        return computeRateRange() <= MAX_RATE_RANGE
                && computeMean(index -> Math.abs(computeTrend(computeRelativeRates(index)))) <= MAX_RATE_TREND;
    }

    /** Returns whether the mean loads of the streams' busiest links can stand for {@code skipPs}. */
    boolean hasSteadyLoads(long skipPs) {
        return computeMean(index -> estimateLoadError(index, skipPs)) <= MAX_LOAD_ERROR;
    }

    boolean isConstant(long skipPs) {
        return computeRateRange() * skipPs / getDurationPs() <= NEGLIGIBLE_DRIFT;
    }

    /** Returns the ports of a stream's path whose load is at least {@code minLoad}, and that carry all of the stream. */
    List<Integer> findPortsAbove(int streamIndex, double minLoad) {
        return streams.get(streamIndex).getLinks().stream()
                .map(ports::findIndex)
                .filter(index -> ports.hasKnownStreams(index) && computeMeanLoad(index) >= minLoad)
                .toList();
    }

    /** Returns whether a stream waits longer for its controller than for flow control and its NIC. */
    boolean isThrottled(int streamIndex) {
        Amounts<StreamCounter> amounts = snapshots
                .getLast()
                .streams()
                .get(streamIndex)
                .subtract(snapshots.getFirst().streams().get(streamIndex));
        return amounts.getValue(StreamCounter.THROTTLED_PS)
                > amounts.getValue(StreamCounter.PAUSED_PS) + amounts.getValue(StreamCounter.NIC_WAIT_PS);
    }

    private double computeRateRange() {
        return computeMean(index -> computeRange(computeRelativeRates(index)));
    }

    private double computeMean(IntToDoubleFunction valueOfStream) {
        return IntStream.range(0, streams.size())
                .mapToDouble(valueOfStream)
                .average()
                .orElseThrow();
    }

    double[] computePartRates(int streamIndex) {
        return measureParts((start, end) -> end.computeStreamRate(start, streamIndex));
    }

    private double[] computeRelativeRates(int streamIndex) {
        return Arrays.stream(computePartRates(streamIndex))
                .map(rate -> rate / computeRate(streamIndex))
                .toArray();
    }

    static double computeRange(double[] parts) {
        DoubleSummaryStatistics statistics = Arrays.stream(parts).summaryStatistics();
        return statistics.getMax() - statistics.getMin();
    }

    /** Returns the smaller of the two steps between the parts, or 0 if they have opposite signs. */
    private static double computeTrend(double[] parts) {
        double firstStep = parts[1] - parts[0];
        double secondStep = parts[2] - parts[1];
        return Math.clamp(secondStep, Math.min(0, firstStep), Math.max(0, firstStep));
    }

    /**
     * Returns the relative error of taking the load of a stream's busiest link as constant for {@code skipPs}. A rising
     * load is assumed to keep rising until the link is full.
     */
    private double estimateLoadError(int streamIndex, long skipPs) {
        int portIndex = streams.get(streamIndex).getLinks().stream()
                .map(ports::findIndex)
                .max(Comparator.comparingDouble(this::computeMeanLoad))
                .orElseThrow();
        double[] loads = measureParts((start, end) -> computeLoad(start, end, portIndex));
        double spareLoad = Math.max(0, 1 - loads[PART_COUNT - 1]);
        double finalRise = computeTrend(loads) * PART_COUNT * skipPs / getDurationPs();
        double meanRise = isRateLimitRising(streamIndex) ? spareLoad : Math.clamp(finalRise / 2, 0, spareLoad);
        return (computeRange(loads) + meanRise) / computeMeanLoad(portIndex);
    }

    private double computeMeanLoad(int portIndex) {
        return computeLoad(snapshots.getFirst(), snapshots.getLast(), portIndex);
    }

    private double computeLoad(CounterSnapshot start, CounterSnapshot end, int portIndex) {
        return end.computePortRate(start, portIndex)
                * Unit.BYTE_PS_AT_1_BPS
                / ports.getPort(portIndex).getRateBps();
    }

    /** DCQCN's additive increase is too slow to show in a short window's load, but it accelerates later. */
    private boolean isRateLimitRising(int streamIndex) {
        List<Double> limitsBps = snapshots.stream()
                .map(snapshot -> snapshot.rateLimitsBps().get(streamIndex))
                .toList();
        return limitsBps.getLast() > limitsBps.getFirst()
                && limitsBps.equals(limitsBps.stream().sorted().toList());
    }

    private double[] measureParts(ToDoubleBiFunction<CounterSnapshot, CounterSnapshot> measurement) {
        int step = (snapshots.size() - 1) / PART_COUNT;
        return IntStream.range(0, PART_COUNT)
                .mapToDouble(
                        part -> measurement.applyAsDouble(snapshots.get(part * step), snapshots.get((part + 1) * step)))
                .toArray();
    }
}
