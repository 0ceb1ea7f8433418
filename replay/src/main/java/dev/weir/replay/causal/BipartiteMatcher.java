package dev.weir.replay.causal;

import java.util.Arrays;
import java.util.BitSet;

/**
 * Estimates the probability of each edge of a weighted bipartite matching, by loopy belief propagation. Each row has up
 * to {@link #WIDTH} edges, to consecutive columns. A weight is relative to leaving both of its ends unmatched.
 */
final class BipartiteMatcher {
    static final int WIDTH = 16;

    /** The weight of edge {@code WIDTH * row + age}, which leads to column {@code lastColumns[row] - age}. */
    final float[] weights;

    private final int[] lastColumns;
    private final float[] rowBeliefs;
    private final double[] columnSums;
    private final double[] edgeOdds = new double[WIDTH];

    BipartiteMatcher(int[] lastColumns) {
        this.lastColumns = lastColumns;
        weights = new float[WIDTH * lastColumns.length];
        rowBeliefs = new float[weights.length];
        columnSums = new double[Arrays.stream(lastColumns).max().orElseThrow() + 1];
    }

    int getRowCount() {
        return lastColumns.length;
    }

    int getEdgeCount(int row) {
        return Math.min(WIDTH, lastColumns[row] + 1);
    }

    int getColumn(int row, int age) {
        return lastColumns[row] - age;
    }

    /** Updates every row {@code sweepCount} times, starting from the beliefs of the previous call. */
    void propagate(int sweepCount) {
        for (int sweep = 0; sweep < sweepCount; sweep++) {
            for (int row = 0; row < lastColumns.length; row++) {
                double totalOdds = computeOdds(row);
                for (int age = 0; age < getEdgeCount(row); age++) {
                    int edge = WIDTH * row + age;
                    float belief = (float) (weights[edge] / (totalOdds - edgeOdds[age]));
                    columnSums[getColumn(row, age)] += (double) belief - rowBeliefs[edge];
                    rowBeliefs[edge] = belief;
                }
            }
        }
    }

    /** Returns the probability of each edge of {@code row}, in an array that the next call overwrites. */
    double[] computeProbabilities(int row) {
        double totalOdds = computeOdds(row);
        for (int age = 0; age < WIDTH; age++) edgeOdds[age] = age < getEdgeCount(row) ? edgeOdds[age] / totalOdds : 0;
        return edgeOdds;
    }

    /** Returns a column or -1 for each row. Each row in turn takes its most probable free column. */
    int[] decode() {
        int[] columns = new int[lastColumns.length];
        BitSet usedColumns = new BitSet();
        for (int row = 0; row < columns.length; row++) {
            computeOdds(row);
            double bestOdds = 0;
            columns[row] = -1;
            for (int age = 0; age < getEdgeCount(row); age++) {
                if (weights[WIDTH * row + age] > 1
                        && edgeOdds[age] > bestOdds
                        && !usedColumns.get(getColumn(row, age))) {
                    bestOdds = edgeOdds[age];
                    columns[row] = getColumn(row, age);
                }
            }
            if (columns[row] >= 0) usedColumns.set(columns[row]);
        }
        return columns;
    }

    /** Fills {@link #edgeOdds}, and returns their sum with the odds of staying unmatched. */
    private double computeOdds(int row) {
        double totalOdds = 1;
        for (int age = 0; age < getEdgeCount(row); age++) {
            int edge = WIDTH * row + age;
            edgeOdds[age] = weights[edge] / (1 + Math.max(0, columnSums[getColumn(row, age)] - rowBeliefs[edge]));
            totalOdds += edgeOdds[age];
        }
        return totalOdds;
    }
}
