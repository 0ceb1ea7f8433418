package dev.weir.emulator.fastforward;

import dev.weir.emulator.nic.StreamHandle;
import dev.weir.spi.workload.QueuePair;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/**
 * Predicts the rates during a skip. Competing streams converge to equal shares too slowly for a window to measure, and
 * their controllers do not converge during a skip, so constant rates would favor the latest stream for its whole life.
 * The rates of peers therefore relax to their mean, and the convergence that a controller has missed is carried to the
 * next skip as a factor on its measured rate.
 */
final class RatePredictor {
    private static final double BOTTLENECK_LOAD = 0.9;

    /** Shares are persistent if the relaxation would have moved them this many times as far as they have varied. */
    private static final double PERSISTENCE_RATIO = 2;

    /** The factor of each stream of the previous skip, which was at the engine time {@link #factorTimePs}. */
    private final Map<StreamHandle, Double> factors = new HashMap<>();

    private long factorTimePs;

    /** Streams with equal keys are interchangeable, so no algorithm has a reason to favor one in the long run. */
    private record PeerKey(List<Integer> bottlenecks, QueuePair.Traits traits, int mtuBytes, long baseRttPs) {}

    /** Returns the curve of each stream of {@code window}. The sum over a group of peers is always the measured one. */
    List<RateCurve> predictRates(long nowPs, RateWindow window) {
        List<RateCurve> curves = new ArrayList<>();
        Map<PeerKey, List<Integer>> groups = new HashMap<>();
        for (int index = 0; index < window.streams().size(); index++) {
            curves.add(new RateCurve(window.computeRate(index), window.computeRate(index)));
            StreamHandle stream = window.streams().get(index);
            List<Integer> bottlenecks = window.findPortsAbove(index, BOTTLENECK_LOAD);
            if (bottlenecks.isEmpty() || !window.isThrottled(index)) continue;
            PeerKey key = new PeerKey(bottlenecks, stream.getTraits(), stream.getMtuBytes(), stream.getBaseRttPs());
            groups.computeIfAbsent(key, _ -> new ArrayList<>()).add(index);
        }
        double remainingFraction = 1 - RateCurve.computeDecay(nowPs - factorTimePs);
        ToDoubleFunction<Integer> correctedRate = index -> window.computeRate(index)
                * (1
                        + remainingFraction
                                * (factors.getOrDefault(window.streams().get(index), 1.0) - 1));
        for (List<Integer> peers : groups.values()) {
            double meanRate = computeMean(peers, window::computeRate);
            double keptFraction = computeKeptFraction(window, peers, meanRate);
            double normalization = meanRate / computeMean(peers, correctedRate);
            for (int index : peers)
                curves.set(
                        index,
                        new RateCurve(
                                normalization * correctedRate.applyAsDouble(index),
                                meanRate + keptFraction * (window.computeRate(index) - meanRate)));
        }
        return curves;
    }

    /** Returns the fraction of the deviations from {@code meanRate} that does not decay. */
    private static double computeKeptFraction(RateWindow window, List<Integer> peers, double meanRate) {
        double deviation = computeMean(peers, index -> Math.abs(window.computeRate(index) - meanRate));
        double range = computeMean(peers, index -> RateWindow.computeRange(window.computePartRates(index)));
        if (deviation * RateCurve.computeDecay(window.getDurationPs()) >= PERSISTENCE_RATIO * range) return 1;
        // Shares in a random walk, as under HPCC, are never equal: they keep a deviation as large as their fluctuation.
        return Math.min(1, range / deviation);
    }

    private static double computeMean(List<Integer> peers, ToDoubleFunction<Integer> valueOfStream) {
        return peers.stream().mapToDouble(valueOfStream).average().orElseThrow();
    }

    void recordSkip(long nowPs, long skipPs, RateWindow window, List<RateCurve> curves) {
        factors.clear();
        factorTimePs = nowPs;
        for (int index = 0; index < curves.size(); index++)
            factors.put(window.streams().get(index), curves.get(index).computeRate(skipPs) / window.computeRate(index));
    }
}
