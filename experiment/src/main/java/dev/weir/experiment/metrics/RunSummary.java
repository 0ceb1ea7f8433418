package dev.weir.experiment.metrics;

import dev.weir.experiment.format.FieldName;
import dev.weir.experiment.format.InlineFields;
import dev.weir.experiment.format.Json;
import dev.weir.experiment.format.RecordFields;
import dev.weir.experiment.scenario.Plan;
import dev.weir.replay.causal.Reading;
import dev.weir.spi.param.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/**
 * The result of one run. Its components, with those of the inline groups, define the fields of {@code summary.json},
 * the {@code run_finished} event, {@code compare.csv} and {@code sweep.csv}, in order. To add a field, add a component
 * and compute it in {@link SummaryCalculator}; to rank by it, also add a {@link Metric}.
 *
 * @param scheme the name of the congestion control plugin
 * @param problem the reason for an unsuccessful {@code status}; otherwise empty
 * @param metrics null if the run produced no results
 * @param range null unless the input is a capture
 * @param hotSpot null unless the workload has QPs named {@code hot} and {@code cold}
 * @param iteration null unless the workload has a collective, training or trace job
 * @param fastForward null without results or in a summary of 0.1.0
 * @param eventCount null if the event stream is absent or incomplete
 * @param resolved see {@link ResolvedSettings}; not a CSV column, and null without results or in a summary of 0.1.0
 */
public record RunSummary(
        @FieldName("run") String runId,
        @FieldName("cc") String scheme,
        RunStatus status,
        String problem,
        @InlineFields @Nullable RunMetrics metrics,
        @InlineFields @Nullable MakespanRange range,
        @InlineFields @Nullable HotSpotMetrics hotSpot,
        @InlineFields @Nullable IterationMetrics iteration,
        @InlineFields @Nullable FastForwardMetrics fastForward,
        @FieldName("events") @Nullable Long eventCount,
        @Nullable Map<String, Object> resolved) {
    private static final int FORMAT_VERSION = 1;
    private static final int DECIMAL_PLACES = 6;

    /** Returns the summary of a run that produced no results. */
    public static RunSummary withoutResults(Plan plan, RunStatus status, String problem) {
        return new RunSummary(
                plan.id(), plan.getScheme().plugin().name(), status, problem, null, null, null, null, null, null, null);
    }

    /** Parses the content of {@code summary.json}; empty if it is not a valid summary. */
    public static Optional<RunSummary> parseJson(byte[] json) {
        try {
            return Optional.of(RecordFields.fromMap(RunSummary.class, Json.readObject(json)));
        } catch (JacksonException | IllegalArgumentException _) {
            return Optional.empty();
        }
    }

    /** Returns the cells of this run's CSV row, by column name. */
    public Map<String, Object> toColumns() {
        Map<String, Object> columns = toMembers(this);
        columns.values().removeIf(Map.class::isInstance);
        return columns;
    }

    private static Map<String, Object> toMembers(Record source) {
        Map<String, Object> members = new LinkedHashMap<>();
        RecordFields.toMap(source).forEach((name, value) -> {
            switch (value) {
                case null -> {}
                case Double number -> members.put(name, roundToDecimal(number));
                case Enum<?> constant -> members.put(name, Values.label(constant));
                case Record nested -> members.put(name, toMembers(nested));
                default -> members.put(name, value);
            }
        });
        return members;
    }

    /** Returns this summary with the metrics of {@code reading} in place of those of the best estimate. */
    public RunSummary forReading(Reading reading) {
        RunMetrics alternative = range == null
                ? null
                : switch (reading) {
                    case BEST -> null;
                    case REACTIVE -> range.reactive();
                    case CLOCK_BOUND -> range.clockBound();
                };
        return alternative == null
                ? this
                : new RunSummary(
                        runId,
                        scheme,
                        status,
                        problem,
                        alternative,
                        range,
                        hotSpot,
                        iteration,
                        fastForward,
                        eventCount,
                        resolved);
    }

    /** Returns the members of {@code summary.json}: the columns and nested groups, preceded by the format version if there are results. */
    public Map<String, Object> toJsonTree() {
        Map<String, Object> tree = new LinkedHashMap<>();
        if (metrics != null) tree.put("version", FORMAT_VERSION);
        tree.putAll(toMembers(this));
        return tree;
    }

    /** Rounds a finite value to a decimal, which is written without an exponent. Other values are returned unchanged. */
    public static Number roundToDecimal(double value) {
        if (!Double.isFinite(value)) return value;
        return new BigDecimal(value)
                .setScale(DECIMAL_PLACES, RoundingMode.HALF_EVEN)
                .stripTrailingZeros();
    }
}
