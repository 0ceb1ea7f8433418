package dev.weir.emulator.fastforward;

import dev.weir.spi.param.Unit;

/**
 * The goodput of a stream during a skip, which relaxes exponentially from {@code initialRate} to {@code finalRate}. Both
 * are in bytes per picosecond.
 */
record RateCurve(double initialRate, double finalRate) {
    /** A calibrated value: about that of DCQCN's default settings with 4 to 8 flows on a link of 100 Gb/s. */
    static final double TIME_CONSTANT_PS = 0.4 * Unit.PS_PER_SECOND;

    /** Returns the fraction of a deviation that has decayed after {@code elapsedPs}. */
    static double computeDecay(long elapsedPs) {
        return -StrictMath.expm1(-elapsedPs / TIME_CONSTANT_PS);
    }

    double computeRate(long elapsedPs) {
        return initialRate + (finalRate - initialRate) * computeDecay(elapsedPs);
    }

    double computeBytes(long elapsedPs) {
        return finalRate * elapsedPs + (initialRate - finalRate) * TIME_CONSTANT_PS * computeDecay(elapsedPs);
    }

    /** Returns the longest time up to {@code maxPs} in which at most {@code bytes} are delivered. */
    long findTimePs(long bytes, long maxPs) {
        if (computeBytes(maxPs) <= (double) bytes) return maxPs;
        long lowPs = 0;
        long highPs = maxPs;
        while (highPs - lowPs > 1) {
            long middlePs = (lowPs + highPs) / 2;
            if (computeBytes(middlePs) <= (double) bytes) lowPs = middlePs;
            else highPs = middlePs;
        }
        return lowPs;
    }
}
