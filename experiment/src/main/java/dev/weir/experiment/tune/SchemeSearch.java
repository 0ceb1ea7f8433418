package dev.weir.experiment.tune;

import dev.weir.experiment.rank.Candidate;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Tunes one scheme: searches, selects among the best points on other seeds, and reverts needless changes. */
final class SchemeSearch {
    /** Batches use these seeds round-robin, so that the search does not overfit one generated workload. */
    private static final int SEARCH_SEED_COUNT = 8;

    private static final int SELECTION_SEED_COUNT = 2;

    /** The runs for each scheme that justify another search seed, which costs a baseline run. */
    private static final int RUNS_PER_SEARCH_SEED = 25;

    /** Pruning gets at most the budget divided by this. */
    private static final int PRUNING_DIVISOR = 6;

    /** The best points of this many final batches are averaged. */
    private static final int AVERAGED_BATCH_COUNT = 4;

    /** Repeated and rejected points cost no run, so the number of proposals needs its own limit. */
    private static final int MAX_PROPOSALS_PER_RUN = 4;

    /** Reverting changes may worsen the objective by this fraction in total. */
    private static final double MAX_PRUNING_LOSS = 0.005;

    private final Evaluator evaluator;
    private final Goal goal;
    private final Optimizer optimizer;
    private final List<Long> searchSeeds;
    private final List<Long> selectionSeeds;

    private record ScoredVariant(Variant variant, Candidate results, double cost) {}

    /** One proposal of the optimizer, evaluated on one seed. The lists are parallel. */
    private record Batch(long seed, List<double[]> points, List<ScoredVariant> scores) {
        Stream<double[]> streamBestPoints() {
            return IntStream.range(0, points.size())
                    .boxed()
                    .sorted(Comparator.comparingDouble(index -> scores.get(index).cost))
                    .limit(Math.ceilDiv(points.size(), 4))
                    .map(points::get);
        }
    }

    SchemeSearch(Evaluator evaluator, Goal goal, Optimizer optimizer, long firstSeed, int runsPerScheme) {
        this.evaluator = evaluator;
        this.goal = goal;
        this.optimizer = optimizer;
        long selectionSeed = firstSeed + Math.clamp(runsPerScheme / RUNS_PER_SEARCH_SEED, 1, SEARCH_SEED_COUNT);
        searchSeeds = LongStream.range(firstSeed, selectionSeed).boxed().toList();
        selectionSeeds = LongStream.range(selectionSeed, selectionSeed + SELECTION_SEED_COUNT)
                .boxed()
                .toList();
    }

    /** Returns the consecutive seeds that the search uses. */
    List<Long> getSeeds() {
        return Stream.concat(searchSeeds.stream(), selectionSeeds.stream()).toList();
    }

    /** Returns the best variant of {@code start} that {@code runBudget} runs find. The baseline's runs are not charged. */
    Variant findBestVariant(Variant start, SearchSpace space, int runBudget) throws IOException, InterruptedException {
        if (space.dimensions().isEmpty()) return start;
        evaluator.evaluateBaseline(getSeeds());
        int maxRunCount = evaluator.getRunCount() + runBudget;
        int selectionRunCount = SELECTION_SEED_COUNT * (searchSeeds.size() + 1);
        int pruningRunCount = Math.min(
                runBudget / PRUNING_DIVISOR,
                SELECTION_SEED_COUNT * space.dimensions().size());
        List<Batch> batches = runBatches(start, space, maxRunCount - selectionRunCount - pruningRunCount);
        List<Variant> finalists =
                new ArrayList<>(List.of(start.withChanges(space.toChanges(averageBestPoints(batches)))));
        for (long seed : searchSeeds) {
            batches.stream()
                    .filter(batch -> batch.seed == seed)
                    .flatMap(batch -> batch.scores.stream())
                    .min(Comparator.comparingDouble(ScoredVariant::cost))
                    .ifPresent(best -> finalists.add(best.variant));
        }
        // The best of many noisy results is optimistic, so the finalists are compared on seeds that did not select
        // them.
        ScoredVariant selected = Collections.min(
                scoreVariants(Evaluation.Phase.SELECTION, finalists, selectionSeeds),
                Comparator.comparingDouble(ScoredVariant::cost));
        return pruneChanges(selected, maxRunCount);
    }

    private List<Batch> runBatches(Variant start, SearchSpace space, int maxRunCount)
            throws IOException, InterruptedException {
        List<Batch> batches = new ArrayList<>();
        List<Optimizer.Observation> observations = new ArrayList<>();
        int runBudget = maxRunCount - evaluator.getRunCount();
        while (evaluator.getRunCount() < maxRunCount && observations.size() < MAX_PROPOSALS_PER_RUN * runBudget) {
            List<double[]> proposed =
                    optimizer.proposePoints(space.getStartPoint(), List.copyOf(observations), runBudget);
            List<double[]> points = proposed.stream()
                    .limit(maxRunCount - (long) evaluator.getRunCount())
                    .toList();
            long seed = searchSeeds.get(batches.size() % searchSeeds.size());
            List<Variant> variants = points.stream()
                    .map(point -> start.withChanges(space.toChanges(point)))
                    .toList();
            batches.add(new Batch(seed, points, scoreVariants(Evaluation.Phase.SEARCH, variants, List.of(seed))));
            if (points.size() < proposed.size()) break;
            for (int index = 0; index < points.size(); index++)
                observations.add(new Optimizer.Observation(
                        points.get(index), seed, batches.getLast().scores.get(index).cost));
        }
        return batches;
    }

    /** Averaging cancels the sampling noise that every single point carries. */
    private static double[] averageBestPoints(List<Batch> batches) {
        List<double[]> points = batches.reversed().stream()
                .limit(AVERAGED_BATCH_COUNT)
                .flatMap(Batch::streamBestPoints)
                .toList();
        double[] mean = new double[points.getFirst().length];
        Arrays.setAll(
                mean,
                index -> points.stream()
                        .mapToDouble(point -> point[index])
                        .average()
                        .orElseThrow());
        return mean;
    }

    /** Reverts one change at a time, each for good if the goal is still met on both selection seeds. */
    private Variant pruneChanges(ScoredVariant selected, int maxRunCount) throws IOException, InterruptedException {
        Candidate baseline = evaluator.evaluateBaseline(selectionSeeds);
        Variant pruned = selected.variant;
        for (String key : selected.variant.changes().keySet()) {
            if (evaluator.getRunCount() + SELECTION_SEED_COUNT > maxRunCount) break;
            Map<String, String> changes = new LinkedHashMap<>(pruned.changes());
            changes.remove(key);
            Variant reverted = pruned.withChanges(changes);
            Candidate results = evaluator
                    .evaluateVariants(Evaluation.Phase.PRUNING, List.of(reverted), selectionSeeds)
                    .getFirst();
            if (goal.isFeasible(results, baseline)
                    && goal.computeRelativeLoss(results, selected.results) <= MAX_PRUNING_LOSS) pruned = reverted;
        }
        return pruned;
    }

    private List<ScoredVariant> scoreVariants(Evaluation.Phase phase, List<Variant> variants, List<Long> seeds)
            throws IOException, InterruptedException {
        Candidate baseline = evaluator.evaluateBaseline(seeds);
        List<Candidate> results = evaluator.evaluateVariants(phase, variants, seeds);
        return IntStream.range(0, variants.size())
                .mapToObj(index -> new ScoredVariant(
                        variants.get(index), results.get(index), goal.computeCost(results.get(index), baseline)))
                .toList();
    }
}
