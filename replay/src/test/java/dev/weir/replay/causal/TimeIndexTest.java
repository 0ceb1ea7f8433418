package dev.weir.replay.causal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimeIndexTest {
    /** The exponent concentrates the timestamps in the first buckets. */
    @ParameterizedTest
    @CsvSource({"0,1", "1,1", "500,1", "500,6"})
    void agreesWithLinearSearch(int count, int exponent) {
        long[] timesNs = new SplittableRandom(1)
                .doubles(count)
                .mapToLong(value -> 50 + (long) (2000 * Math.pow(value, exponent)))
                .sorted()
                .toArray();
        TimeIndex index = new TimeIndex(timesNs);
        LongStream.concat(LongStream.range(0, 2100), LongStream.of(Long.MIN_VALUE, Long.MAX_VALUE))
                .forEach(timeNs -> assertThat(index.findLatest(timeNs))
                        .isEqualTo(Arrays.stream(timesNs)
                                        .filter(otherNs -> otherNs <= timeNs)
                                        .count()
                                - 1));
    }
}
