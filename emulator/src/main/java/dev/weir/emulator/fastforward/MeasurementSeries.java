package dev.weir.emulator.fastforward;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** The measurements of one kind of collective under one set of concurrent collectives. */
final class MeasurementSeries {
    private static final double TOLERANCE = 0.02;

    /** The attempts after which a contender that is always reused no longer prevents a measurement. */
    private static final int MAX_REJECTED_COUNT = 1;

    private final List<CollectiveMeasurement> measurements = new ArrayList<>();
    private boolean isStable;
    private int rejectedCount;
    private int reuseCount;

    /**
     * Returns whether to measure a collective although a contender sends no packets. Simulating it makes the next
     * contenders send theirs, unless they start first; in that case further attempts would lack them too.
     */
    boolean acceptsMissingContender() {
        return ++rejectedCount > MAX_REJECTED_COUNT;
    }

    /**
     * The series is stable once its last third agrees with the one before, in mean duration and in mean FCT. That leaves
     * out the first measurements, in which the controllers start.
     */
    void addMeasurement(CollectiveMeasurement measurement) {
        if (isStable) return;
        measurements.add(measurement);
        isStable = measurements.size() > 1
                && doThirdsAgree(each -> (double) each.computeDurationPs())
                && doThirdsAgree(CollectiveMeasurement::totalFctPs);
    }

    private boolean doThirdsAgree(ToDoubleFunction<CollectiveMeasurement> metric) {
        double later = getThird(0).stream().mapToDouble(metric).sum();
        return Math.abs(later - getThird(1).stream().mapToDouble(metric).sum()) <= TOLERANCE * later;
    }

    private List<CollectiveMeasurement> getThird(int indexFromEnd) {
        int length = Math.ceilDiv(measurements.size(), 3);
        int endIndex = measurements.size() - indexFromEnd * length;
        return measurements.subList(endIndex - length, endIndex);
    }

    boolean isStable() {
        return isStable;
    }

    /** Returns the measurements of the last third in rotation, which preserves their mean and their spread. */
    CollectiveMeasurement selectMeasurement() {
        List<CollectiveMeasurement> lastThird = getThird(0);
        return lastThird.get(reuseCount++ % lastThird.size());
    }
}
