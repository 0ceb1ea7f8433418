package dev.weir.replay.causal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;

class BipartiteMatcherTest {
    /** Row 0 prefers column 1, which is the only choice of row 1. Belief propagation is exact on such a tree. */
    @Test
    void matchesEnumerationOnTree() {
        BipartiteMatcher matcher = new BipartiteMatcher(new int[] {1, 1});
        matcher.weights[0] = 30;
        matcher.weights[1] = 10;
        matcher.weights[BipartiteMatcher.WIDTH] = 20;
        matcher.propagate(10);
        // The matchings are: none, each edge alone, and the second edge of row 0 with that of row 1.
        double totalWeight = 1 + 30 + 10 + 20 + 10 * 20;
        assertThat(matcher.computeProbabilities(0)[0]).isCloseTo(30 / totalWeight, within(1e-6));
        assertThat(matcher.computeProbabilities(1)[0]).isCloseTo((20 + 200) / totalWeight, within(1e-6));
        assertThat(matcher.decode()).containsExactly(0, 1);
    }
}
