package dev.weir.experiment.tune;

import java.util.List;

/** A black-box minimizer on the unit cube that proposes points in batches, so that they can run in parallel. */
@FunctionalInterface
public interface Optimizer {
    /**
     * The result of one proposed point.
     *
     * @param seed the seed of its run; another seed may shift all costs
     * @param cost meaningful only in its order
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared, and Hipparchus takes arrays.
    record Observation(double[] point, long seed, double cost) {}

    /**
     * Returns the next batch, which is not empty. Equal arguments give equal points, so a search can be resumed.
     *
     * @param start the point of the current settings
     * @param observations every point of the previous batches, in order
     * @param runBudget the runs of the whole search
     */
    List<double[]> proposePoints(double[] start, List<Observation> observations, int runBudget);
}
