package dev.weir.replay.causal;

import java.util.Arrays;
import java.util.List;

/**
 * For each class of event, the probability that it releases a message of each class, and the think time until then. The
 * logarithm of a think time has Student's t distribution with four degrees of freedom.
 */
final class ReactionModel {
    private static final double INITIAL_DEVIATION = 1.5;
    /** The prior is worth this many observations of each pair of classes. */
    private static final double PRIOR_COUNT = 1;

    private static final double PRIOR_DEVIATION = 0.5;
    private static final double MIN_DEVIATION = 0.1;
    /** The ratio of the scale of this t distribution to the standard deviation of a normal one that it approximates. */
    private static final double SCALE_RATIO = 0.87;

    private final int messageClassCount;
    private final double[] probabilities;
    private final double[] logMeans;
    private final double[] logDeviations;
    private final double[] counts;
    private final double[] observedCounts;
    private final double[] logSums;
    private final double[] logSquareSums;
    private double meanDeviation = INITIAL_DEVIATION;
    private int usedPairCount;

    ReactionModel(int eventClassCount, int messageClassCount, double initialThinkNs) {
        this.messageClassCount = messageClassCount;
        probabilities = new double[eventClassCount * messageClassCount];
        logMeans = new double[probabilities.length];
        logDeviations = new double[probabilities.length];
        counts = new double[probabilities.length];
        observedCounts = new double[probabilities.length];
        logSums = new double[probabilities.length];
        logSquareSums = new double[probabilities.length];
        Arrays.fill(probabilities, 1.0 / messageClassCount);
        Arrays.fill(logMeans, GapStatistics.computeLog(initialThinkNs));
        Arrays.fill(logDeviations, INITIAL_DEVIATION);
    }

    int getPair(int eventClass, int messageClass) {
        return eventClass * messageClassCount + messageClass;
    }

    /** Returns the probability density, per nanosecond, of a think time between {@code minNs} and {@code maxNs}. */
    double computeDensity(int pair, double minNs, double maxNs) {
        double scale = SCALE_RATIO * logDeviations[pair];
        double high = (GapStatistics.computeLog(maxNs) - logMeans[pair]) / scale;
        if (minNs > 0.9 * maxNs) {
            double base = 1 + high * high / 4;
            return probabilities[pair] * 0.375 / (base * base * Math.sqrt(base) * scale * maxNs);
        }
        double low = (GapStatistics.computeLog(minNs) - logMeans[pair]) / scale;
        return probabilities[pair] * Math.max(0, computeCdf(high) - computeCdf(low)) / (maxNs - minNs);
    }

    private static double computeCdf(double value) {
        double base = 1 + value * value / 4;
        return 0.5 + 0.375 * value / Math.sqrt(base) * (1 - value * value / (12 * base));
    }

    /** Adds a reaction whose think time is censored. */
    void addReaction(int pair, double weight) {
        counts[pair] += weight;
    }

    void addReaction(int pair, double weight, double thinkNs) {
        double log = GapStatistics.computeLog(thinkNs);
        counts[pair] += weight;
        observedCounts[pair] += weight;
        logSums[pair] += weight * log;
        logSquareSums[pair] += weight * log * log;
    }

    /** Fits the distributions to the reactions that were added since the previous call. */
    void update() {
        double observedCount = Arrays.stream(observedCounts).sum() + Double.MIN_NORMAL;
        double pooledMean = Arrays.stream(logSums).sum() / observedCount;
        meanDeviation = 0;
        usedPairCount = 0;
        for (int first = 0; first < counts.length; first += messageClassCount) {
            double eventCount =
                    Arrays.stream(counts, first, first + messageClassCount).sum();
            for (int pair = first; pair < first + messageClassCount; pair++) {
                double count = observedCounts[pair];
                probabilities[pair] = (counts[pair] + PRIOR_COUNT / messageClassCount) / (eventCount + PRIOR_COUNT);
                logMeans[pair] = count < PRIOR_COUNT ? pooledMean : logSums[pair] / count;
                double squareSum = logSquareSums[pair] + logMeans[pair] * (count * logMeans[pair] - 2 * logSums[pair]);
                logDeviations[pair] = Math.max(
                        MIN_DEVIATION,
                        Math.sqrt((Math.max(0, squareSum) + PRIOR_COUNT * PRIOR_DEVIATION * PRIOR_DEVIATION)
                                / (count + PRIOR_COUNT)));
                meanDeviation += logDeviations[pair] * count / observedCount;
                if (counts[pair] > PRIOR_COUNT) usedPairCount++;
            }
        }
        for (double[] sums : List.of(counts, observedCounts, logSums, logSquareSums)) Arrays.fill(sums, 0);
    }

    /** Returns the mean standard deviation of the logarithm of a think time. */
    double getMeanDeviation() {
        return meanDeviation;
    }

    int getUsedPairCount() {
        return usedPairCount;
    }
}
