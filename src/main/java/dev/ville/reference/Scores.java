package dev.ville.reference;

import dev.ville.model.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A model's probabilities of the positive class, each with whether some column has that class in the same row. */
final class Scores {
    private static final int BINS = 5;

    private record Pair(double probability, boolean positive) {}

    private final List<Pair> pairs = new ArrayList<>();

    Scores(Column probabilities, Column classes, String positive) {
        probabilities.pairs(classes, (probability, value) -> {
            if (Double.isFinite(Values.number(probability))) {
                pairs.add(new Pair(Values.number(probability), Values.standsFor(value, positive)));
            }
        });
        pairs.sort(Comparator.comparingDouble(Pair::probability));
    }

    /** Whether one cut-off gives the column in 99 rows of 100, in each of its two classes. */
    boolean decideIt() {
        long positives = pairs.stream().filter(Pair::positive).count();
        long negatives = pairs.size() - positives;
        long missed = 0;
        for (int below = 1; below < pairs.size() && positives > 0; below++) {
            missed += pairs.get(below - 1).positive() ? 1 : 0;
            long wronglyAbove = negatives - (below - missed);
            if (pairs.get(below).probability() > pairs.get(below - 1).probability()
                    && 100 * missed <= positives
                    && 100 * wronglyAbove <= negatives) {
                return true;
            }
        }
        return false;
    }

    /** The AUC: the chance that a row of the positive class has a higher probability than another, with ties as ½. */
    double ranking() {
        double positives = 0;
        double negatives = 0;
        double inOrder = 0;
        for (List<Pair> tied : pairs.stream()
                .collect(Collectors.groupingBy(Pair::probability, TreeMap::new, Collectors.toList()))
                .values()) {
            double here = (double) tied.stream().filter(Pair::positive).count();
            inOrder += here * (negatives + (tied.size() - here) / 2);
            positives += here;
            negatives += tied.size() - here;
        }
        return inOrder / (positives * negatives);
    }

    /** The mean gap between the probability and the positive class's share, over fifths of the rows. */
    double miscalibration() {
        double[] gaps = new double[BINS];
        for (int place = 0; place < pairs.size(); place++) {
            Pair pair = pairs.get(place);
            gaps[place * BINS / pairs.size()] += pair.probability() - (pair.positive() ? 1 : 0);
        }
        return Arrays.stream(gaps).map(Math::abs).sum() / pairs.size();
    }

    /** By what factor the odds of the positive class differ from those that the model expects; at least 1. */
    double oddsApart() {
        double expected = pairs.stream().mapToDouble(Pair::probability).sum();
        double found = (double) pairs.stream().filter(Pair::positive).count();
        double ratio = found / (pairs.size() - found) / (expected / (pairs.size() - expected));
        return Math.max(ratio, 1 / ratio);
    }
}
