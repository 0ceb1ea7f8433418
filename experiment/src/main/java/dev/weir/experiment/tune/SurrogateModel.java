package dev.weir.experiment.tune;

import dev.weir.experiment.tune.Optimizer.Observation;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.hipparchus.distribution.continuous.NormalDistribution;
import org.hipparchus.linear.Array2DRowRealMatrix;
import org.hipparchus.linear.ArrayRealVector;
import org.hipparchus.linear.CholeskyDecomposition;
import org.hipparchus.linear.DecompositionSolver;
import org.hipparchus.random.RandomGenerator;

/**
 * Gaussian process regression of the ranks of the observed costs. Half of its kernel is a sum over the parameters, which
 * few runs can determine; the other half covers their interactions. Each parameter is weighted by its fitted effect,
 * because few of them matter on any one workload.
 */
final class SurrogateModel {
    /** The variances are relative to that of the ranks' normal scores. */
    private static final double NOISE_VARIANCE = 0.1;

    private static final double SEED_VARIANCE = 0.3;

    /** The distances in the unit cube at which the two halves of the kernel halve. */
    private static final double ADDITIVE_LENGTH = 0.5;

    private static final double INTERACTION_LENGTH = 0.3;
    private static final int REWEIGHTING_COUNT = 3;

    /** Keeps a parameter in the model until enough runs can show its effect. */
    private static final double MIN_EFFECT = 0.01;

    private static final double[] EFFECT_GRID = {0, 0.25, 0.5, 0.75, 1};

    private final List<Observation> observations;
    private final double[] scores;

    /** By parameter. They add up to 1. */
    private final double[] weights;

    private final DecompositionSolver solver;

    SurrogateModel(List<Observation> observations) {
        this.observations = observations;
        scores = computeNormalScores(observations);
        weights = new double[observations.getFirst().point().length];
        Arrays.fill(weights, 1.0 / weights.length);
        for (int round = 0; round < REWEIGHTING_COUNT; round++) {
            double[] coefficients = solveCoefficients(decomposeKernel(), scores);
            double[] effects = new double[weights.length];
            Arrays.setAll(effects, index -> MIN_EFFECT + computeEffect(index, coefficients));
            double totalEffect = Arrays.stream(effects).sum();
            Arrays.setAll(weights, index -> effects[index] / totalEffect);
        }
        solver = decomposeKernel();
    }

    /** Returns the posterior mean; lower is better. */
    ToDoubleFunction<double[]> createMean() {
        return createPredictor(scores);
    }

    /** Returns the posterior mean under another draw of the noise. Draws differ most where its variance is highest. */
    ToDoubleFunction<double[]> createPerturbedMean(RandomGenerator random) {
        return createPredictor(Arrays.stream(scores)
                .map(score -> score + Math.sqrt(NOISE_VARIANCE) * random.nextGaussian())
                .toArray());
    }

    private ToDoubleFunction<double[]> createPredictor(double[] targets) {
        double[] coefficients = solveCoefficients(solver, targets);
        return point -> {
            double sum = 0;
            for (int index = 0; index < coefficients.length; index++)
                sum += coefficients[index]
                        * computeKernel(point, observations.get(index).point());
            return sum;
        };
    }

    /** Equal costs share their mean rank. */
    private static double[] computeNormalScores(List<Observation> observations) {
        double[] costs = observations.stream().mapToDouble(Observation::cost).toArray();
        NormalDistribution normal = new NormalDistribution();
        return Arrays.stream(costs)
                .map(cost -> Arrays.stream(costs)
                        .map(other -> Math.signum(cost - other))
                        .sum())
                .map(signSum -> normal.inverseCumulativeProbability(0.5 + signSum / (2 * costs.length)))
                .toArray();
    }

    private DecompositionSolver decomposeKernel() {
        double[][] matrix = new double[scores.length][scores.length];
        for (int row = 0; row < scores.length; row++) {
            Observation first = observations.get(row);
            for (int column = 0; column <= row; column++) {
                Observation second = observations.get(column);
                matrix[row][column] = matrix[column][row] = computeKernel(first.point(), second.point())
                        + (first.seed() == second.seed() ? SEED_VARIANCE : 0)
                        + (row == column ? NOISE_VARIANCE : 0);
            }
        }
        return new CholeskyDecomposition(new Array2DRowRealMatrix(matrix, false)).getSolver();
    }

    private static double[] solveCoefficients(DecompositionSolver solver, double[] targets) {
        return solver.solve(new ArrayRealVector(targets)).toArray();
    }

    private double computeKernel(double[] first, double[] second) {
        double additivePart = 0;
        double squaredDistance = 0;
        for (int index = 0; index < weights.length; index++) {
            double difference = first[index] - second[index];
            additivePart += weights[index] * computeCorrelation(difference * difference, ADDITIVE_LENGTH);
            squaredDistance += weights[index] * difference * difference;
        }
        return additivePart + computeCorrelation(squaredDistance, INTERACTION_LENGTH);
    }

    /** The rational quadratic kernel. */
    private static double computeCorrelation(double squaredDistance, double length) {
        return length * length / (length * length + squaredDistance);
    }

    /** Returns the range of the additive part's prediction along one parameter. */
    private double computeEffect(int parameterIndex, double[] coefficients) {
        var predictions = Arrays.stream(EFFECT_GRID)
                .map(coordinate -> IntStream.range(0, coefficients.length)
                        .mapToDouble(index -> {
                            double difference =
                                    coordinate - observations.get(index).point()[parameterIndex];
                            return coefficients[index] * computeCorrelation(difference * difference, ADDITIVE_LENGTH);
                        })
                        .sum())
                .summaryStatistics();
        return weights[parameterIndex] * (predictions.getMax() - predictions.getMin());
    }
}
