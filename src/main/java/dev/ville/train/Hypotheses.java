package dev.ville.train;

import dev.ville.engine.Trainer;
import dev.ville.model.Example;
import dev.ville.model.Feature;
import dev.ville.model.FeatureEncoder;
import dev.ville.model.LinearModel;
import dev.ville.model.Scaling;
import dev.ville.model.Target;
import dev.ville.model.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** Shapes the hypothesis class from the prior's samples: scalings, categories and classes. It must see no others. */
final class Hypotheses {
    /** With its names, a posterior of this size fits one Kafka record. */
    private static final int MOST_WEIGHTS = 8000;

    private static final int MOST_CLASSES = 100;
    private static final int MOST_CATEGORIES = 100;

    /** A rarer category, such as an id, would only add a weight that nothing is known about. */
    private static final int RAREST_CATEGORY = 3;

    /** This share of the values at each end is pulled in before a scale is measured. */
    private static final double TAIL = 0.01;

    private static final class Seen {
        final DoubleStream.Builder numbers = DoubleStream.builder();
        final Map<String, Integer> categories = new HashMap<>();
        int count;
    }

    private Hypotheses() {}

    static LinearModel from(List<Example> examples, boolean regression) throws Trainer.Skipped {
        Target target = regression ? quantity(examples) : classes(examples);
        Map<String, Seen> seen = new HashMap<>();
        for (Example example : examples) {
            example.features().forEach((name, feature) -> {
                Seen column = seen.computeIfAbsent(name, unused -> new Seen());
                column.count++;
                if (feature instanceof Feature.Numeric number) {
                    column.numbers.add(number.value());
                } else if (feature instanceof Feature.Category category) {
                    column.categories.merge(category.name(), 1, Integer::sum);
                }
            });
        }
        List<FeatureEncoder.Column> columns = columns(seen, MOST_WEIGHTS / target.outputs() - 1);
        if (columns.isEmpty()) {
            throw new Trainer.Skipped("the samples carry no feature that varies");
        }
        return new LinearModel(new FeatureEncoder(columns), target);
    }

    /** Takes the commonest columns first. Where room is short, categories give way before whole columns do. */
    private static List<FeatureEncoder.Column> columns(Map<String, Seen> seen, int room) {
        var ranked = new ArrayList<>(seen.entrySet());
        ranked.sort(Comparator.comparing((Map.Entry<String, Seen> entry) -> -entry.getValue().count)
                .thenComparing(Map.Entry::getKey));
        long categorical = seen.values().stream()
                .filter(column -> !column.categories.isEmpty())
                .count();
        long spare = room - (seen.size() - categorical);
        long each = Math.max(2, Math.min(MOST_CATEGORIES, spare / Math.max(1, categorical)));
        List<FeatureEncoder.Column> columns = new ArrayList<>();
        int left = room;
        for (Map.Entry<String, Seen> entry : ranked) {
            var column = new FeatureEncoder.Column(
                    entry.getKey(),
                    scaling(entry.getValue().numbers.build().toArray()),
                    commonest(entry.getValue().categories, RAREST_CATEGORY, each));
            if (column.width() > 0 && column.width() <= left) {
                columns.add(column);
                left -= column.width();
            }
        }
        return columns;
    }

    private static Target classes(List<Example> examples) throws Trainer.Skipped {
        Map<String, Integer> counts = new HashMap<>();
        examples.forEach(example -> counts.merge(example.label(), 1, Integer::sum));
        if (counts.size() < 2) {
            throw new Trainer.Skipped("the prior's " + examples.size() + " samples hold only one class");
        }
        return new Target.Classes(commonest(counts, 1, MOST_CLASSES));
    }

    private static Target quantity(List<Example> examples) throws Trainer.Skipped {
        Scaling scaling = scaling(examples.stream()
                .mapToDouble(example -> Values.number(example.label()))
                .filter(Double::isFinite)
                .toArray());
        if (scaling == null) {
            throw new Trainer.Skipped("the labels of the prior's " + examples.size() + " samples do not vary");
        }
        return new Target.Quantity(scaling);
    }

    private static List<String> commonest(Map<String, Integer> counts, int rarest, long most) {
        return counts.entrySet().stream()
                .filter(entry -> entry.getValue() >= rarest)
                .sorted(Map.Entry.<String, Integer>comparingByValue().reversed().thenComparing(Map.Entry::getKey))
                .limit(most)
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
    }

    /** The mean and the deviation, with the tails pulled in. Null if the values do not vary. */
    private static @Nullable Scaling scaling(double[] values) {
        Arrays.sort(values);
        if (values.length == 0 || values[0] == values[values.length - 1]) {
            return null;
        }
        int cut = (int) (TAIL * values.length);
        if (values[cut] == values[values.length - 1 - cut]) {
            cut = 0;
        }
        double low = values[cut];
        double high = values[values.length - 1 - cut];
        // Working in units of the largest value keeps the squares of huge and of tiny numbers in range.
        double unit = Math.max(Math.abs(low), Math.abs(high));
        double[] units = Arrays.stream(values)
                .map(value -> Math.max(low, Math.min(high, value)) / unit)
                .toArray();
        double mean = Arrays.stream(units).sum() / units.length;
        double variance = Arrays.stream(units)
                        .map(value -> (value - mean) * (value - mean))
                        .sum()
                / units.length;
        double scale = unit * Math.sqrt(variance);
        return scale > 0 ? new Scaling(unit * mean, scale) : null;
    }
}
