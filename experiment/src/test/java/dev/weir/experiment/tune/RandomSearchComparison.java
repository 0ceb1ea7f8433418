package dev.weir.experiment.tune;

import dev.weir.experiment.metrics.Metric;
import dev.weir.experiment.plugin.Plugins;
import dev.weir.experiment.run.RunExecutor;
import dev.weir.experiment.scenario.Scenario;
import dev.weir.experiment.testing.ScenarioRunner;
import dev.weir.spi.param.Values;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** Prints the table of docs/tuning.md: CMA-ES against uniform random search, with equal ranges, budget and validation. */
public final class RandomSearchComparison {
    private static final int SEED_COUNT = 6;
    private static final int BATCH_SIZE = 8;
    private static final List<String> WORKLOADS = List.of(
            "poisson:sizes=hadoop,load=0.5,duration=3ms,hosts=6 rate=25Gbps",
            "poisson:sizes=hadoop,load=0.7,duration=3ms rate=25Gbps fabric=leaf-spine:leaves=2,spines=2,hosts=4",
            "poisson:sizes=web-search,load=0.6,duration=8ms,hosts=4 rate=25Gbps",
            "incast:senders=8,bytes=1MB rate=25Gbps cc=timely",
            "poisson:sizes=hadoop,load=0.5,duration=3ms,hosts=6 rate=25Gbps cc=timely",
            "incast:senders=8,bytes=200KB,messages=4 rate=25Gbps marker=red:kmin=20KB,kmax=80KB,pmax=0.5",
            "permutation:bytes=2MB rate=25Gbps fabric=leaf-spine:leaves=2,spines=1,hosts=4",
            "all-to-all:hosts=8,bytes=500KB rate=25Gbps fabric=leaf-spine:leaves=2,spines=2,hosts=4",
            "poisson:sizes=64KB,load=0.8,duration=2ms,hosts=6 rate=25Gbps");

    private RandomSearchComparison() {}

    private static Optimizer createRandomSearch(long seed) {
        return (start, observations, _) -> {
            SplittableRandom random = new SplittableRandom(seed << 32 | observations.size());
            return Stream.generate(() -> random.doubles(start.length).toArray())
                    .limit(BATCH_SIZE)
                    .toList();
        };
    }

    public static void main(String[] args) throws Exception {
        for (String workload : args.length > 0 ? List.of(args) : WORKLOADS) {
            String[] words = workload.split(" ", -1);
            Scenario scenario = ScenarioRunner.createScenario(words[0], Arrays.copyOfRange(words, 1, words.length));
            System.out.println(workload);
            for (int index = 0; index < SEED_COUNT; index++) {
                TuneRequest request = TuneRequest.of(scenario.with("seed", Integer.toString(1 + 20 * index)));
                printResult("CMA-ES", new Tuner(request, new Plugins()));
                printResult("random", new Tuner(request, new Plugins(), RandomSearchComparison::createRandomSearch));
            }
        }
    }

    private static void printResult(String label, Tuner tuner) throws Exception {
        TuneResult result = tuner.findBestSettings(TuneListener.NONE, new RunExecutor());
        System.out.printf(
                Locale.ROOT,
                "  seed %2d %s: baseline %.2f, tuned %.3f, %s%n",
                tuner.getStartPlans().getFirst().getSeed(),
                label,
                result.getBaseline().results().getMean(Metric.P99_SLOWDOWN),
                result.rows().getLast().results().getMean(Metric.P99_SLOWDOWN),
                Values.label(result.recommendation()) + " "
                        + result.findViolations(result.rows().getLast()));
    }
}
