package dev.weir.experiment.tune;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.hipparchus.optim.InitialGuess;
import org.hipparchus.optim.MaxEval;
import org.hipparchus.optim.SimpleBounds;
import org.hipparchus.optim.nonlinear.scalar.GoalType;
import org.hipparchus.optim.nonlinear.scalar.ObjectiveFunction;
import org.hipparchus.optim.nonlinear.scalar.noderiv.CMAESOptimizer;
import org.hipparchus.random.RandomGenerator;
import org.hipparchus.random.Well19937c;

/**
 * Surrogate-assisted CMA-ES, from Hipparchus. A budget of a few hundred runs is too few generations for CMA-ES itself, so
 * after a screening stage it minimizes a {@link SurrogateModel} of the runs so far, and only its results are simulated.
 */
public record CmaEsOptimizer(long seed) implements Optimizer {
    private static final int BATCH_SIZE = 8;

    /** The first batch of the screening surrounds the current settings; the others cover the whole cube. */
    private static final int MAX_SCREENING_POINT_COUNT = 3 * BATCH_SIZE;

    /** The screening ends once it has used the budget divided by this. */
    private static final int SCREENING_DIVISOR = 4;

    private static final double FIRST_BATCH_SIGMA = 0.25;

    /** The model takes the latest observations, since fitting it costs the cube of their number. */
    private static final int MAX_MODEL_POINT_COUNT = 200;

    /** A short search from the best known point stays where the model has data. */
    private static final int GENERATION_COUNT = 6;

    private static final int POPULATION_SIZE = 12;
    private static final double SIGMA = 0.15;

    /** The fraction beyond each end of the unit interval that maps to that end, so that a bound can be selected. */
    private static final double BOUND_MARGIN = 0.05;

    @Override
    public List<double[]> proposePoints(double[] start, List<Observation> observations, int runBudget) {
        RandomGenerator random = new Well19937c(seed << Integer.SIZE | observations.size());
        Stream<double[]> points;
        if (observations.isEmpty()) {
            points = Stream.generate(() -> Arrays.stream(start)
                    .map(coordinate -> coordinate + FIRST_BATCH_SIGMA * random.nextGaussian())
                    .toArray());
        } else if (observations.size() < Math.min(MAX_SCREENING_POINT_COUNT, runBudget / SCREENING_DIVISOR)) {
            points = Stream.generate(
                    () -> Arrays.stream(start).map(_ -> random.nextDouble()).toArray());
        } else {
            List<Observation> latest =
                    observations.subList(Math.max(0, observations.size() - MAX_MODEL_POINT_COUNT), observations.size());
            SurrogateModel model = new SurrogateModel(latest);
            double[] bestPoint = latest.stream()
                    .map(Observation::point)
                    .min(Comparator.comparingDouble(model.createMean()))
                    .orElseThrow();
            points = Stream.generate(() -> minimizeModel(model.createPerturbedMean(random), bestPoint, random));
        }
        return points.limit(BATCH_SIZE).map(CmaEsOptimizer::reflectIntoUnitCube).toList();
    }

    private static double[] minimizeModel(ToDoubleFunction<double[]> model, double[] start, RandomGenerator random) {
        double[] sigmas = new double[start.length];
        Arrays.fill(sigmas, SIGMA);
        // Hipparchus returns its initial guess if no later point is better, and that point has already run.
        ObjectiveFunction objective = new ObjectiveFunction(point ->
                Arrays.equals(point, start) ? Double.MAX_VALUE : model.applyAsDouble(reflectIntoUnitCube(point)));
        return new CMAESOptimizer(GENERATION_COUNT, 0, true, 0, 0, random, false, null)
                .optimize(
                        MaxEval.unlimited(),
                        objective,
                        GoalType.MINIMIZE,
                        new InitialGuess(start),
                        SimpleBounds.unbounded(start.length),
                        new CMAESOptimizer.Sigma(sigmas),
                        new CMAESOptimizer.PopulationSize(POPULATION_SIZE))
                .getPoint();
    }

    /** Replaces Hipparchus's own bounds, whose penalty keeps the search away from them. */
    private static double[] reflectIntoUnitCube(double[] point) {
        double period = 2 * (1 + 2 * BOUND_MARGIN);
        return Arrays.stream(point)
                .map(coordinate -> Math.clamp(
                        Math.abs(Math.IEEEremainder(coordinate + BOUND_MARGIN, period)) - BOUND_MARGIN, 0, 1))
                .toArray();
    }
}
