package dev.ville.reference;

import dev.ville.model.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/**
 * How a column goes with the predictions, over the rows that have both.
 *
 * @param equal the share of rows in which they are the same
 * @param kappa Cohen's κ: 0 for the agreement that chance gives, 1 for a copy
 * @param correlation Pearson's, of the rows with two numbers; NaN if either side never varies
 * @param explained R²: the share of the column's variance that the predictions account for as they are
 * @param offset how far the means lie apart, in the larger of the standard deviations
 */
record Agreement(long rows, double equal, double kappa, double correlation, double explained, double offset) {

    static Agreement of(Column column, Column predictions) {
        Map<String, Long> own = new HashMap<>();
        Map<String, Long> theirs = new HashMap<>();
        long[] same = {0};
        List<double[]> numbers = new ArrayList<>();
        column.pairs(predictions, (value, predicted) -> {
            own.merge(value, 1L, Long::sum);
            theirs.merge(predicted, 1L, Long::sum);
            same[0] += value.equals(predicted) ? 1 : 0;
            double[] pair = {Values.number(value), Values.number(predicted)};
            if (Double.isFinite(pair[0] + pair[1])) {
                numbers.add(pair);
            }
        });
        long rows = own.values().stream().mapToLong(Long::longValue).sum();
        double equal = (double) same[0] / (double) rows;
        double byChance = own.entrySet().stream()
                        .mapToDouble(each -> (double) each.getValue() * (double) theirs.getOrDefault(each.getKey(), 0L))
                        .sum()
                / ((double) rows * (double) rows);
        double mean = mean(numbers, pair -> pair[0]);
        double predicted = mean(numbers, pair -> pair[1]);
        double variance = mean(numbers, pair -> (pair[0] - mean) * (pair[0] - mean));
        double predictedVariance = mean(numbers, pair -> (pair[1] - predicted) * (pair[1] - predicted));
        return new Agreement(
                rows,
                equal,
                (equal - byChance) / (1 - byChance),
                mean(numbers, pair -> (pair[0] - mean) * (pair[1] - predicted))
                        / Math.sqrt(variance * predictedVariance),
                1 - mean(numbers, pair -> (pair[0] - pair[1]) * (pair[0] - pair[1])) / variance,
                Math.abs(mean - predicted) / Math.sqrt(Math.max(variance, predictedVariance)));
    }

    private static double mean(List<double[]> pairs, ToDoubleFunction<double[]> value) {
        return pairs.stream().mapToDouble(value).average().orElse(Double.NaN);
    }
}
