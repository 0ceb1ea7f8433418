package dev.weir.experiment.causal;

import static dev.weir.experiment.causal.ReplayValidation.summarize;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.experiment.causal.ReplayValidation.Result;
import dev.weir.experiment.causal.ReplayValidation.View;
import dev.weir.experiment.testing.GeneratedWorkload;
import dev.weir.experiment.testing.ReferenceWorkload;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Prints and checks the tables of docs/causal-replay.md. {@code -Dweir.seeds=N} runs more seeds than one. */
class ReplayAccuracyTest {
    private static final int SEED_COUNT = Integer.getInteger("weir.seeds", 1);
    private static final Map<List<Object>, List<Result>> RESULTS = new HashMap<>();

    @TempDir
    static Path directory;

    private static List<Result> getResults(GeneratedWorkload workload, View view, String timing) {
        return RESULTS.computeIfAbsent(List.of(workload, view, timing), _ -> {
            List<Result> results = LongStream.rangeClosed(1, SEED_COUNT)
                    .mapToObj(seed -> ReplayValidation.validate(directory, workload, view, timing, seed))
                    .flatMap(List::stream)
                    .toList();
            printResults(workload.name() + " " + view + " " + timing, results);
            return results;
        });
    }

    private static void printResults(String label, List<Result> results) {
        System.out.printf(
                Locale.ROOT,
                "%s: makespan error %.1f / %.1f%%; %d of %d beyond 10%%, %d of them in range; width %.1f%%; latency error %.1f%%%n",
                label,
                100 * summarize(results, Result::getError).getMedian(),
                100 * summarize(results, Result::getError).getMax(),
                results.stream().filter(result -> result.getError() > 0.1).count(),
                results.size(),
                results.stream()
                        .filter(result -> result.getError() > 0.1 && result.isInRange())
                        .count(),
                100 * summarize(results, Result::getWidth).getMedian(),
                100 * summarize(results, Result::getLatencyError).getMedian());
    }

    /** Returns the worst error of the first seed, since the worst of more seeds can only be higher. */
    private static double getWorstPercent(GeneratedWorkload workload, View view) {
        List<Result> results = getResults(workload, view, "causal");
        return 100
                * summarize(results.subList(0, results.size() / SEED_COUNT), Result::getError)
                        .getMax();
    }

    static Stream<GeneratedWorkload> listWorkloads() {
        return Stream.concat(Stream.of(ReferenceWorkload.values()), Stream.of(HeldOutWorkload.values()));
    }

    @Test
    void meetsOverallTargetsWithEveryNic() {
        List<Result> results = listWorkloads()
                .flatMap(workload -> getResults(workload, View.EVERY_NIC, "causal").stream())
                .toList();
        printResults("all EVERY_NIC", results);

        assertThat(summarize(results, Result::getError).getMedian()).isLessThanOrEqualTo(0.02);
        assertThat(summarize(results, Result::getError).getQuantile(950)).isLessThanOrEqualTo(0.1);
        assertThat(summarize(results, Result::getWidth).getMedian()).isLessThan(0.1);
    }

    @Test
    void keepsMedianErrorLowInReceiverView() {
        List<Result> results = listWorkloads()
                .flatMap(workload -> getResults(workload, View.RECEIVER, "causal").stream())
                .toList();
        printResults("all RECEIVER", results);

        assertThat(summarize(results, Result::getError).getMedian()).isLessThanOrEqualTo(0.03);
    }

    /** The bounds are percentages. Those above 10 are the known weak cases that the manual explains. */
    @ParameterizedTest
    @CsvSource({
        "REQUEST_REPLY,10,10",
        "RING,10,20",
        "PARTITION_AGGREGATE,10,20",
        "WINDOWED,10,10",
        "STORAGE_DEPTH_1,10,15",
        "STORAGE_DEPTH_2,10,10",
        "STORAGE_DEPTH_8,10,10",
        "FILE_SERVER,12,12",
        "POISSON,2,2",
        "SKEWED_ALL_TO_ALL,15,20",
        "HALVING_DOUBLING,10,120",
        "HALVING_DOUBLING_ASYNC,10,210",
        "PIPELINE,10,180",
        "CHAIN_REPLICATION,10,130",
        "QUORUM_REPLICATION,15,15",
        "TIMER_AND_LOOP,2,2",
        "STENCIL,10,20",
        "PARAMETER_SERVER,10,10",
        "SHUFFLE,15,280",
        "LOAD_BALANCER,10,25",
        "TWO_PHASE_COMMIT,10,10",
        "TREE_ALL_REDUCE,10,90",
        "EXPONENTIAL_RPC,10,25"
    })
    void boundsWorstErrorOfEachWorkload(String name, int everyNicPercent, int receiverPercent) {
        GeneratedWorkload workload = listWorkloads()
                .filter(candidate -> candidate.name().equals(name))
                .findFirst()
                .orElseThrow();

        assertThat(getWorstPercent(workload, View.EVERY_NIC)).isLessThanOrEqualTo(everyNicPercent);
        assertThat(getWorstPercent(workload, View.RECEIVER)).isLessThanOrEqualTo(receiverPercent);
    }

    @ParameterizedTest
    @CsvSource({
        "REQUEST_REPLY,15",
        "RING,15",
        "PARTITION_AGGREGATE,15",
        "WINDOWED,15",
        "POISSON,15",
        "STORAGE_DEPTH_2,25"
    })
    void predictsLatencyAndToleratesPacketLoss(ReferenceWorkload workload, int lossyPercent) {
        List<Result> complete = getResults(workload, View.EVERY_NIC, "causal");
        List<Result> lossy = getResults(workload, View.LOSSY, "causal");

        assertThat(summarize(complete, Result::getError).getMedian()).isLessThanOrEqualTo(0.02);
        assertThat(summarize(complete, Result::getLatencyError).getMedian()).isLessThanOrEqualTo(0.1);
        assertThat(getWorstPercent(workload, View.LOSSY)).isLessThanOrEqualTo(lossyPercent);
        assertThat(summarize(lossy, Result::getLatencyError).getMedian()).isLessThanOrEqualTo(0.15);
    }

    @Test
    void failsWithCapturedTimingOrOneSendersView() {
        assertThat(summarize(getResults(ReferenceWorkload.WINDOWED, View.EVERY_NIC, "captured"), Result::getError)
                        .getMax())
                .isGreaterThan(1);
        assertThat(summarize(getResults(ReferenceWorkload.WINDOWED, View.SENDER, "causal"), Result::getError)
                        .getMax())
                .isGreaterThan(0.5);
    }
}
