package dev.weir.replay.causal;

import org.jspecify.annotations.Nullable;

/**
 * A rule, and the positions in its series from {@code from} up to {@code to} for which it holds.
 *
 * @param ambiguity why the phase might equally be posted by the clock, or null if the capture rules that out
 * @param prefersClock whether the clock is the better estimate, and {@code rule} only the reactive reading
 * @param costNats the cost of its starts under the best rule that the search found
 */
record Phase(Rule rule, int from, int to, @Nullable Ambiguity ambiguity, boolean prefersClock, double costNats) {
    Phase(Rule rule, int from, int to) {
        this(rule, from, to, null, false, 0);
    }

    Phase withRule(Rule newRule, @Nullable Ambiguity newAmbiguity) {
        return new Phase(newRule, from, to, newAmbiguity, false, costNats);
    }
}
