package dev.weir.experiment.tune;

import static java.util.Objects.requireNonNull;

import dev.weir.emulator.Emulator;
import dev.weir.emulator.model.ModelKeys;
import dev.weir.experiment.metrics.Metric;
import dev.weir.experiment.metrics.RunStatus;
import dev.weir.experiment.plugin.Plugins;
import dev.weir.experiment.rank.Candidate;
import dev.weir.experiment.run.Comparison;
import dev.weir.experiment.run.ComparisonListener;
import dev.weir.experiment.run.ComparisonResult;
import dev.weir.experiment.run.RunExecutor;
import dev.weir.experiment.scenario.Checksums;
import dev.weir.experiment.scenario.ComparisonPlan;
import dev.weir.experiment.scenario.Plan;
import dev.weir.experiment.scenario.Planner;
import dev.weir.experiment.scenario.Scenario;
import dev.weir.experiment.scenario.ScenarioKeys;
import dev.weir.spi.BadInputException;
import dev.weir.spi.param.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One tuning job, as {@code weir tune} runs it. The constructor reads the input and validates the request. The result
 * depends neither on the thread count nor on whether the job was resumed.
 */
public final class Tuner {
    private static final int VALIDATION_SEED_COUNT = 5;
    private static final int SMALL_VALIDATION_SEED_COUNT = 3;

    /** The runs for each scheme below which the validation uses {@link #SMALL_VALIDATION_SEED_COUNT} seeds. */
    private static final int SMALL_RUN_BUDGET = 60;

    private final TuneRequest request;
    private final Planner planner;
    private final Optimizer optimizer;

    /** The baseline, followed by the initial settings of the alternative schemes. */
    private final List<Variant> starts = new ArrayList<>();

    private final List<Plan> startPlans = new ArrayList<>();
    private volatile @Nullable Evaluator activeEvaluator;

    /** Creates a job that searches with CMA-ES. */
    public Tuner(TuneRequest request, Plugins plugins) {
        this(request, plugins, CmaEsOptimizer::new);
    }

    /** {@code optimizerFactory} receives the scenario's seed. */
    public Tuner(TuneRequest request, Plugins plugins, LongFunction<Optimizer> optimizerFactory) {
        this.request = request;
        planner = new Planner(plugins);
        Plan baseline = planner.createPlan(request.scenario());
        optimizer = optimizerFactory.apply(baseline.getSeed());
        // The alternatives run on the baseline's link layer, so that they are comparable.
        Scenario common = request.scenario()
                .with(ModelKeys.LINK.name(), Values.label(baseline.keys().get(ModelKeys.LINK)));
        addStart(common);
        for (String scheme : request.alternativeSchemes()) addStart(common.with(ScenarioKeys.CC.name(), scheme));
        if (startPlans.stream()
                        .map(plan -> plan.getScheme().plugin().name())
                        .distinct()
                        .count()
                < startPlans.size())
            throw new BadInputException(
                    "--switch-to repeats a scheme, or names the baseline's; each scheme is tuned once.");
        if (starts.size() == 1 && SearchSpace.of(baseline).dimensions().isEmpty()) {
            throw new BadInputException(
                    "The scheme " + baseline.getScheme().plugin().name()
                            + " has no parameter to search. Add --switch-to SPEC, or give its automatic parameters a value.");
        }
    }

    private void addStart(Scenario scenario) {
        Plan plan = planner.createPlan(scenario);
        // Rejects an invalid setup now: the search would take the error for a bad parameter value.
        var _ = new Emulator(plan.setup(), 1);
        starts.add(new Variant(scenario, Map.of()));
        startPlans.add(plan);
    }

    /** Returns the plan of the baseline, followed by those of the alternative schemes. */
    public List<Plan> getStartPlans() {
        return Collections.unmodifiableList(startPlans);
    }

    /** Returns a hash of everything that determines the result. */
    public String computeId() {
        return Checksums.hashText(
                Plan.combineIds(startPlans) + request.objective() + request.constraints() + request.runBudget());
    }

    /** Returns the fraction of the budget that is spent. Thread-safe. */
    public double getProgress() {
        Evaluator evaluator = activeEvaluator;
        return evaluator == null ? 0 : (double) evaluator.getRunCount() / request.runBudget();
    }

    /** Searches, validates, and returns the recommendation. */
    public TuneResult findBestSettings(TuneListener listener, RunExecutor executor)
            throws IOException, InterruptedException {
        listener.onStart();
        Evaluator evaluator = new Evaluator(starts.getFirst(), planner, executor, listener);
        activeEvaluator = evaluator;
        long searchSeed = startPlans.getFirst().getSeed();
        Candidate baseline = evaluator.evaluateBaseline(List.of(searchSeed));
        Goal goal = request.createGoal(baseline);
        requireMetrics(goal, baseline);
        int validationSeedCount = request.runBudget() < SMALL_RUN_BUDGET * starts.size()
                ? SMALL_VALIDATION_SEED_COUNT
                : VALIDATION_SEED_COUNT;
        SchemeSearch search =
                new SchemeSearch(evaluator, goal, optimizer, searchSeed, request.runBudget() / starts.size());
        int baselineRunCount = search.getSeeds().size() + validationSeedCount;
        List<SearchSpace> spaces = startPlans.stream().map(SearchSpace::of).toList();
        // A scheme without parameters needs only its validation runs.
        int searchedSchemeCount = (int)
                spaces.stream().filter(space -> !space.dimensions().isEmpty()).count();
        int runsPerScheme = (request.runBudget() - baselineRunCount - validationSeedCount * starts.size())
                / Math.max(1, searchedSchemeCount);

        List<Variant> variants = new ArrayList<>(List.of(starts.getFirst()));

        for (int index = 0; index < starts.size(); index++) {
            Variant best = search.findBestVariant(starts.get(index), spaces.get(index), runsPerScheme);
            if (index > 0 || !best.changes().isEmpty()) variants.add(best);
        }
        List<Long> validationSeeds = LongStream.range(0, validationSeedCount)
                .mapToObj(offset -> search.getSeeds().getLast() + 1 + offset)
                .toList();
        TuneResult result = validateVariants(variants, validationSeeds, goal, evaluator, executor);
        listener.onFinish(result);
        return result;
    }

    private static void requireMetrics(Goal goal, Candidate baseline) {
        baseline.findFailure().ifPresent(failure -> {
            throw new BadInputException(
                    "The baseline does not finish, so nothing can be compared with it: " + failure.problem());
        });
        for (Metric metric : Stream.concat(
                        Stream.of(goal.objective()), goal.constraints().stream().map(Constraint::metric))
                .toList()) {
            if (!Double.isFinite(baseline.getMean(metric))) {
                throw new BadInputException("The baseline's summary has no " + metric.getKey()
                        + "; choose another --objective or --constraint, or a shorter --warmup.");
            }
        }
    }

    /** The validation is an ordinary comparison, so it withholds a winner for the same reasons. */
    private TuneResult validateVariants(
            List<Variant> variants, List<Long> seeds, Goal goal, Evaluator evaluator, RunExecutor executor)
            throws IOException, InterruptedException {
        ComparisonPlan comparisonPlan = new ComparisonPlan(seeds.stream()
                .map(seed -> variants.stream()
                        .map(variant -> createLabelledPlan(variant, seed))
                        .toList())
                .toList());
        ComparisonResult comparison = Comparison.run(comparisonPlan, ComparisonListener.NONE, executor);
        List<TunedScheme> rows = new ArrayList<>();
        for (Variant variant : variants) {
            Candidate results = comparison.candidates().get(rows.size());
            if (results.summaries().stream().anyMatch(summary -> summary.status() == RunStatus.INTERRUPTED))
                throw new InterruptedException("The validation was cancelled.");
            Plan plan = createLabelledPlan(variant, startPlans.getFirst().getSeed());
            rows.add(new TunedScheme(plan, listChangedSettings(variant, plan), results));
        }
        Decision decision = Decision.of(goal, rows, comparison.ranking().withheldReasons());
        return new TuneResult(
                decision.recommendation(),
                decision.reason(),
                goal,
                decision.best(),
                List.copyOf(rows),
                comparison.ranking(),
                seeds,
                evaluator.getEvaluations(),
                evaluator.getResumedRunCount(),
                DeviceExport.of(
                        rows.getFirst().plan(), decision.best().plan(), planner.loadDeviceConfig(request.scenario())));
    }

    private Plan createLabelledPlan(Variant variant, long seed) {
        Plan plan = planner.createPlan(variant.toScenario(seed));
        return plan.withLabel(
                variant.equals(starts.getFirst())
                        ? "baseline"
                        : "tuned " + plan.getScheme().plugin().name());
    }

    /** Returns the changes of {@code variant} as {@code plan} formats them, preceded by the scheme if it is another. */
    private Map<String, String> listChangedSettings(Variant variant, Plan plan) {
        Map<String, String> settings = new LinkedHashMap<>();
        if (!variant.base().equals(starts.getFirst().base()))
            settings.put(
                    ScenarioKeys.CC.name(), requireNonNull(variant.base().keys().get(ScenarioKeys.CC.name())));
        variant.changes()
                .forEach((key, value) ->
                        settings.put(key, String.valueOf(plan.portableScenario().getOrDefault(key, value))));
        return Collections.unmodifiableMap(settings);
    }
}
