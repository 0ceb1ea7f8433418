package dev.weir.emulator.fastforward;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import org.junit.jupiter.api.Test;

class RateCurveTest {
    @Test
    void integratesExponentialRelaxation() {
        RateCurve curve = new RateCurve(3, 1);
        long timeConstantPs = (long) RateCurve.TIME_CONSTANT_PS;

        assertThat(curve.computeRate(timeConstantPs)).isCloseTo(1 + 2 / Math.E, withinPercentage(1e-9));
        assertThat(curve.computeBytes(timeConstantPs))
                .isCloseTo(timeConstantPs * (3 - 2 / Math.E), withinPercentage(1e-9));
    }

    @Test
    void findsLongestTimeWithinBytesAndLimit() {
        RateCurve curve = new RateCurve(0.25, 0.25);

        assertThat(curve.findTimePs(1_000, 1_000_000)).isEqualTo(4_000);
        assertThat(curve.findTimePs(1_000, 3_000)).isEqualTo(3_000);
        assertThat(curve.findTimePs(0, 3_000)).isZero();
    }
}
