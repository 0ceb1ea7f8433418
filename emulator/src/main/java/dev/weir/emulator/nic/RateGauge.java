package dev.weir.emulator.nic;

import dev.weir.spi.control.ControlRules;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Accumulates a controller's allowed rate while its flow is active, and holds its published values, for sampling. */
public final class RateGauge {

    private static final String[] NO_NAMES = {};
    private static final double[] NO_VALUES = {};

    private final double lineRateBps;
    private double rateBps;
    private double peakBps;
    private double rateIntegralBpsPs;
    private long activePs;
    private long updatedPs;
    private boolean active;
    private String[] names = NO_NAMES;
    private double[] values = NO_VALUES;

    /** The allowed rate over the part of a sampling interval in which the flow was active. */
    public record RateSample(long activePs, long meanBps, long maxBps) {}

    RateGauge(long lineRateBps) {
        this.lineRateBps = (double) lineRateBps;
        rateBps = this.lineRateBps;
    }

    public double getRateBps() {
        return rateBps;
    }

    void setRate(long nowPs, double rateBps) {
        advance(nowPs);
        this.rateBps = Math.min(rateBps, lineRateBps);
    }

    void setActive(long nowPs, boolean active) {
        advance(nowPs);
        this.active = active;
    }

    private void advance(long nowPs) {
        if (active && nowPs > updatedPs) {
            rateIntegralBpsPs += rateBps * (nowPs - updatedPs);
            activePs += nowPs - updatedPs;
            peakBps = Math.max(peakBps, rateBps);
        }
        updatedPs = Math.max(updatedPs, nowPs);
    }

    /** Stores {@code value} and returns null, or returns the violation if {@code name} is one name too many. */
    @Nullable
    String publish(String name, double value) {
        int index = 0;
        while (index < names.length && !names[index].equals(name)) index++;
        if (index == names.length) {
            String violation = ControlRules.findPublishViolation(index + 1);
            if (violation != null) return violation;
            names = Arrays.copyOf(names, index + 1);
            values = Arrays.copyOf(values, index + 1);
            names[index] = name;
        }
        values[index] = value;
        return null;
    }

    /** Returns the sample for the interval since the previous call, and starts a new interval. */
    public RateSample takeSample(long nowPs) {
        advance(nowPs);
        RateSample sample = activePs == 0
                ? new RateSample(0, Math.round(rateBps), Math.round(rateBps))
                : new RateSample(activePs, Math.round(rateIntegralBpsPs / activePs), Math.round(peakBps));
        rateIntegralBpsPs = peakBps = 0;
        activePs = 0;
        return sample;
    }

    public Map<String, Double> getPublishedValues() {
        if (names.length == 0) return Map.of();
        Map<String, Double> finiteValues = new LinkedHashMap<>();
        for (int i = 0; i < names.length; i++) {
            if (Double.isFinite(values[i])) finiteValues.put(names[i], values[i]);
        }
        return Collections.unmodifiableMap(finiteValues);
    }
}
