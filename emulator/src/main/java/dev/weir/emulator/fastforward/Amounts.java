package dev.weir.emulator.fastforward;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToDoubleFunction;

/** A value for each counter of the enum {@code C}. */
final class Amounts<C extends Enum<C>> {
    private final double[] values;

    private Amounts(double[] values) {
        this.values = values;
    }

    static <C extends Enum<C>> Amounts<C> of(Class<C> counters, ToDoubleFunction<C> reader) {
        return new Amounts<>(
                Arrays.stream(counters.getEnumConstants()).mapToDouble(reader).toArray());
    }

    double getValue(C counter) {
        return values[getIndex(counter)];
    }

    long getRounded(C counter) {
        return Math.round(getValue(counter));
    }

    void setValue(C counter, double value) {
        values[getIndex(counter)] = value;
    }

    @SuppressWarnings("EnumOrdinal") // The index never leaves this class.
    private int getIndex(C counter) {
        return counter.ordinal();
    }

    Amounts<C> add(Amounts<C> other) {
        return create(index -> values[index] + other.values[index]);
    }

    Amounts<C> subtract(Amounts<C> other) {
        return create(index -> values[index] - other.values[index]);
    }

    /** Whole amounts make the samples add up to the totals. */
    Amounts<C> scaleAndRound(double factor) {
        return create(index -> Math.rint(values[index] * factor));
    }

    private Amounts<C> create(IntToDoubleFunction generator) {
        double[] result = new double[values.length];
        Arrays.setAll(result, generator);
        return new Amounts<>(result);
    }
}
