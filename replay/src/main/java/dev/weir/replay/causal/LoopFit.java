package dev.weir.replay.causal;

import java.util.function.IntUnaryOperator;

/** Fits a {@link ReactionModel} and a one-to-one matching of a host's messages to events, by expectation maximization. */
final class LoopFit {
    private static final int MAX_TRAINING_MESSAGES = 256;
    private static final int ROUND_COUNT = 16;
    private static final int SWEEPS_PER_ROUND = 3;
    private static final int DECODING_SWEEPS = 12;
    /** The probability that a message has no event, or an event no message. */
    private static final double UNMATCHED_PROBABILITY = 0.03;

    private static final double PAIR_NATS = 4;

    /** The messages of the loop, in start order. */
    final int[] messages;

    final TriggerSource source;
    private final MessageTimeline timeline;
    private final Censoring censoring;
    private final IntUnaryOperator messageClasses;
    private final IntUnaryOperator eventClasses;
    private final ReactionModel model;
    /** The mean time between the messages of one series. */
    private final double meanPeriodNs;

    private final BipartiteMatcher training;

    /** Maps each message to one of {@code count} classes. */
    record Classes(int count, IntUnaryOperator classOfMessage) {}

    LoopFit(
            int[] messages,
            Classes messageClasses,
            TriggerSource source,
            Classes eventClasses,
            MessageTimeline timeline,
            Censoring censoring) {
        this.messages = messages;
        this.source = source;
        this.timeline = timeline;
        this.censoring = censoring;
        this.messageClasses = messageClasses.classOfMessage;
        this.eventClasses = eventClasses.classOfMessage;
        double meanGapNs = (timeline.getStartNs(messages[messages.length - 1]) - timeline.getStartNs(messages[0]) + 1.0)
                / messages.length;
        meanPeriodNs = meanGapNs * messageClasses.count;
        model = new ReactionModel(eventClasses.count, messageClasses.count, 1 + meanGapNs / 4);
        training = createMatcher(Math.min(messages.length, MAX_TRAINING_MESSAGES));
        for (int round = 0; round < ROUND_COUNT; round++) {
            setWeights(training);
            training.propagate(SWEEPS_PER_ROUND);
            updateModel();
        }
    }

    double getMeanDeviation() {
        return model.getMeanDeviation();
    }

    /** Returns the mean cost of a start that did not queue, which is comparable with {@link Phase#costNats}. */
    double computeCostPerStart() {
        double costNats = PAIR_NATS * model.getUsedPairCount();
        int startCount = 0;
        for (int row = 0; row < training.getRowCount(); row++) {
            if (censoring.isQueued(messages[row])) continue;
            double[] probabilities = training.computeProbabilities(row);
            double unmatchedProbability = 1;
            for (int age = 0; age < training.getEdgeCount(row); age++) {
                double probability = probabilities[age];
                if (probability < 1e-6) continue;
                unmatchedProbability -= probability;
                double density = training.weights[BipartiteMatcher.WIDTH * row + age] * getUnmatchedDensity();
                // The Bethe approximation of the likelihood, summed over all matchings.
                costNats += probability * GapStatistics.computeLog(probability / density)
                        - (1 - probability) * GapStatistics.computeLog(1 + 1e-9 - probability);
            }
            costNats -= unmatchedProbability * GapStatistics.computeLog(getUnmatchedDensity());
            startCount++;
        }
        return costNats / startCount;
    }

    /** Returns the index of each message's event in the source, or -1. */
    int[] matchAll() {
        BipartiteMatcher matcher = createMatcher(messages.length);
        setWeights(matcher);
        matcher.propagate(DECODING_SWEEPS);
        return matcher.decode();
    }

    private BipartiteMatcher createMatcher(int messageCount) {
        int[] latest = new int[messageCount];
        for (int row = 0; row < messageCount; row++)
            latest[row] = source.events().findLatest(timeline.getStartNs(messages[row]));
        return new BipartiteMatcher(latest);
    }

    private void setWeights(BipartiteMatcher matcher) {
        for (int row = 0; row < matcher.getRowCount(); row++) {
            int message = messages[row];
            long hiddenNs = censoring.getState(message).isObserved()
                    ? censoring.estimateWaitNs(message)
                    : timeline.getStartNs(message) - censoring.getBlockedSinceNs(message);
            for (int age = 0; age < matcher.getEdgeCount(row); age++) {
                int event = matcher.getColumn(row, age);
                double gapNs = getGapNs(message, event);
                matcher.weights[BipartiteMatcher.WIDTH * row + age] = !timeline.precedes(
                                source.events().messages[event], message)
                        ? 0
                        : (float) (model.computeDensity(getPair(message, event), Math.max(0.5, gapNs - hiddenNs), gapNs)
                                / getUnmatchedDensity());
            }
        }
    }

    private void updateModel() {
        for (int row = 0; row < training.getRowCount(); row++) {
            int message = messages[row];
            double[] probabilities = training.computeProbabilities(row);
            for (int age = 0; age < training.getEdgeCount(row); age++) {
                int event = training.getColumn(row, age);
                if (censoring.getState(message).isObserved())
                    model.addReaction(getPair(message, event), probabilities[age], getGapNs(message, event));
                else model.addReaction(getPair(message, event), probabilities[age]);
            }
        }
        model.update();
    }

    private double getUnmatchedDensity() {
        return UNMATCHED_PROBABILITY * UNMATCHED_PROBABILITY / meanPeriodNs;
    }

    private double getGapNs(int message, int event) {
        return (double) (timeline.getStartNs(message) - source.events().timesNs[event] + timeline.resolutionNs);
    }

    private int getPair(int message, int event) {
        return model.getPair(
                eventClasses.applyAsInt(source.events().messages[event]), messageClasses.applyAsInt(message));
    }
}
