package dev.weir.experiment.metrics;

import dev.weir.experiment.format.FieldName;
import java.math.BigDecimal;

/**
 * How much of a run is extrapolated.
 *
 * @param skippedNs the time that fast-forward did not simulate; 0 in an exact run
 */
public record FastForwardMetrics(@FieldName("skipped_ns") BigDecimal skippedNs) {}
