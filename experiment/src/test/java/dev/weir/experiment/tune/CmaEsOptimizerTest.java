package dev.weir.experiment.tune;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.experiment.tune.Optimizer.Observation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CmaEsOptimizerTest {
    /** One coordinate is inside the cube and one on each bound. Further coordinates have no effect. */
    private static final double[] TARGET = {0.3, 1, 0};

    private static double computeDistance(double[] point) {
        return Math.sqrt(IntStream.range(0, TARGET.length)
                .mapToDouble(index -> Math.pow(point[index] - TARGET[index], 2))
                .sum());
    }

    /** Returns the least distance from the target. The batches use four seeds, each adding {@code seedShift} more. */
    private static double findLeastDistance(double[] start, int pointCount, double seedShift) {
        List<Observation> observations = new ArrayList<>();
        Optimizer optimizer = new CmaEsOptimizer(1);
        for (long batch = 0; observations.size() < pointCount; batch++) {
            List<double[]> points = optimizer.proposePoints(start, List.copyOf(observations), pointCount);
            assertThat(points).hasSize(8);
            for (double[] point : points) {
                assertThat(DoubleStream.of(point)).allMatch(coordinate -> coordinate >= 0 && coordinate <= 1);
                observations.add(new Observation(point, batch % 4, computeDistance(point) + seedShift * (batch % 4)));
            }
        }
        return observations.stream()
                .mapToDouble(observation -> computeDistance(observation.point()))
                .min()
                .orElseThrow();
    }

    /** 240 uniform samples come within 0.01 of the target with a probability of 0.00025. */
    @Test
    void findsTheMinimumOfADistance() {
        assertThat(findLeastDistance(new double[] {0.9, 0.2, 0.6}, 240, 0)).isLessThan(0.01);
    }

    /** 96 uniform samples come within 0.03 of the target with a probability of 0.003. */
    @Test
    void ignoresIneffectiveParametersAndShiftsBetweenSeeds() {
        double[] start = DoubleStream.generate(() -> 0.5).limit(15).toArray();
        assertThat(findLeastDistance(start, 96, 0.2)).isLessThan(0.03);
    }

    @Test
    void proposesABatchWhenAllCostsAreEqual() {
        double[] start = {0.5};
        assertThat(new CmaEsOptimizer(1)
                        .proposePoints(start, Collections.nCopies(1600, new Observation(start, 1, 1)), 2000))
                .hasSize(8)
                .allMatch(point -> point[0] >= 0 && point[0] <= 1);
    }
}
