package dev.ville.train;

import dev.ville.engine.training.Trainer;
import dev.ville.model.Example;
import dev.ville.model.Feature;
import dev.ville.model.UnusableRecord;
import dev.ville.model.Values;
import dev.ville.model.loss.LimitedLoss;
import dev.ville.model.loss.LossSettings;
import dev.ville.model.loss.RegressionLoss;
import dev.ville.model.posterior.FeatureEncoder;
import dev.ville.model.posterior.FeatureEncoder.Scale;
import dev.ville.model.posterior.Model;
import dev.ville.model.posterior.Recipe;
import dev.ville.model.posterior.Scaling;
import dev.ville.model.posterior.ServedInputs;
import dev.ville.model.posterior.Target;
import dev.ville.report.Figures;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** Shapes the hypothesis class: scalings, categories and classes. */
public final class Hypotheses {
    private static final int MOST_INPUTS = 20_000;
    private static final Scaling AS_IT_IS = new Scaling(0, 1);

    /** Where names are taken as given, a column with more of them is an id, or free text. */
    private static final int MOST_GIVEN_NAMES = 1000;

    private static final int MOST_CLASSES = 100;
    private static final int MOST_CATEGORIES = 100;

    /** A rarer category, such as an id, would only add a weight that nothing is known about. */
    private static final int RAREST_CATEGORY = 3;

    /** This share of the values at each end is pulled in before a scale is measured. */
    private static final double TAIL = 0.01;

    /** In median distances from the median. A float has 24 bits. */
    private static final double WILD = 0x1p24;

    private static final class Seen {
        final DoubleStream.Builder numbers = DoubleStream.builder();
        final Map<String, Integer> categories = new HashMap<>();
        double least = Double.POSITIVE_INFINITY;
        double most = Double.NEGATIVE_INFINITY;
        int count;

        boolean varies(int samples) {
            return least < most || categories.size() + (least == most ? 1 : 0) + (count < samples ? 1 : 0) > 1;
        }
    }

    private Hypotheses() {}

    /** Learns the class from the prior's samples. It must see no others. */
    public static Model learned(List<Example> examples, LossSettings loss, Recipe recipe, Scale scale)
            throws Trainer.Skipped {
        Target target = isRegression(loss) ? quantity(examples) : classes(examples);
        double upperLayers = Model.count(0, target.outputs(), recipe.width(), recipe.depth());
        double perInput = recipe.depth() == 0 ? target.outputs() : recipe.width();
        int room = (int) Math.min(MOST_INPUTS, (Model.MOST_WEIGHTS - upperLayers) / perInput) - 1;
        List<FeatureEncoder.Column> columns =
                columns(survey(examples, scale == Scale.STANDARD), Math.max(1, room), scale, recipe.usesServed());
        if (columns.isEmpty()) {
            throw new Trainer.Skipped("the samples carry no feature that varies");
        }
        return model(examples, columns, scale, target, loss, recipe);
    }

    /**
     * The class of a data-free prior. It depends on the samples only through their column, category and class names,
     * which count as given: no count and no number decides anything but a refusal.
     */
    public static Model given(
            List<Example> examples, LossSettings loss, Recipe recipe, Scale scale, Consumer<String> remarks)
            throws Trainer.Skipped {
        if (scale == Scale.STANDARD) {
            throw new IllegalArgumentException("a data-free prior cannot standardise");
        }
        Target target = isRegression(loss) ? new Target.Quantity(AS_IT_IS) : givenClasses(examples);
        List<FeatureEncoder.Column> columns = new ArrayList<>();
        boolean varies = false;
        for (Map.Entry<String, Seen> entry : survey(examples, false).entrySet()) {
            Seen seen = entry.getValue();
            if (seen.categories.size() > Math.min(MOST_GIVEN_NAMES, examples.size() / 2)) {
                remarks.accept("The column " + UnusableRecord.quote(entry.getKey()) + " is left out: with "
                        + Figures.count(seen.categories.size()) + " different names it looks like an id.");
                continue;
            }
            varies |= seen.varies(examples.size());
            columns.add(new FeatureEncoder.Column(
                    entry.getKey(),
                    seen.least <= seen.most ? AS_IT_IS : null,
                    seen.categories.keySet().stream().sorted().toList()));
        }
        if (!varies) {
            throw new Trainer.Skipped("the samples carry no feature that varies");
        }
        return model(examples, columns, scale, target, loss, recipe);
    }

    private static Model model(
            List<Example> examples,
            List<FeatureEncoder.Column> columns,
            Scale scale,
            Target target,
            LossSettings loss,
            Recipe recipe)
            throws Trainer.Skipped {
        IntSummaryStatistics widths = examples.stream()
                .mapToInt(Example::width)
                .filter(width -> width > 0)
                .summaryStatistics();
        var source = new FeatureEncoder.Source(
                widths.getMin() == widths.getMax() ? widths.getMax() : 0,
                recipe.usesServed() && columns.stream().anyMatch(column -> ServedInputs.isOne(column.name())));
        try {
            var unused = target.loss(new LimitedLoss(loss));
            return new Model(new FeatureEncoder(columns, scale, source), target, recipe.width(), recipe.depth());
        } catch (UnusableRecord e) {
            throw new Trainer.Skipped(e.detail());
        } catch (IllegalArgumentException e) {
            throw new Trainer.Skipped(String.valueOf(e.getMessage()));
        }
    }

    private static boolean isRegression(LossSettings loss) {
        return loss.unlimited() instanceof RegressionLoss;
    }

    /** By name, so that the order of the columns owes nothing to the order of the samples. */
    private static SortedMap<String, Seen> survey(List<Example> examples, boolean keepNumbers) {
        Map<String, Seen> seen = new HashMap<>();
        for (Example example : examples) {
            example.features().forEach((name, feature) -> {
                Seen column = seen.computeIfAbsent(name, unused -> new Seen());
                column.count++;
                if (feature instanceof Feature.Numeric number) {
                    column.least = Math.min(column.least, number.value());
                    column.most = Math.max(column.most, number.value());
                    if (keepNumbers) {
                        column.numbers.add(number.value());
                    }
                } else if (feature instanceof Feature.Category category) {
                    column.categories.merge(category.name(), 1, Integer::sum);
                }
            });
        }
        return new TreeMap<>(seen);
    }

    private static Target givenClasses(List<Example> examples) throws Trainer.Skipped {
        List<String> names =
                examples.stream().map(Example::label).distinct().sorted().toList();
        if (names.size() < 2) {
            throw new Trainer.Skipped("the " + examples.size() + " samples hold only one class");
        }
        if (names.size() > MOST_GIVEN_NAMES) {
            throw new Trainer.Skipped("the label has " + Figures.count(names.size()) + " different values, too many"
                    + " for classes; for a number, use the loss absolute or squared");
        }
        return new Target.Classes(names);
    }

    /** Takes the served model's output first, then the commonest columns. Where room is short, categories give way before whole columns do. */
    private static List<FeatureEncoder.Column> columns(Map<String, Seen> seen, int room, Scale scale, boolean served) {
        var ranked = new ArrayList<>(seen.entrySet());
        ranked.sort(
                Comparator.comparing((Map.Entry<String, Seen> entry) -> !(served && ServedInputs.isOne(entry.getKey())))
                        .thenComparing(entry -> -entry.getValue().count)
                        .thenComparing(Map.Entry::getKey));
        long categorical = seen.values().stream()
                .filter(column -> !column.categories.isEmpty())
                .count();
        long spare = room - (seen.size() - categorical);
        long each = Math.max(2, Math.min(MOST_CATEGORIES, spare / Math.max(1, categorical)));
        List<FeatureEncoder.Column> columns = new ArrayList<>();
        int left = room;
        for (Map.Entry<String, Seen> entry : ranked) {
            Scaling unscaled = entry.getValue().least < entry.getValue().most ? AS_IT_IS : null;
            // A model's logit can follow a probability only through its log-odds. Scores of another range are taken as
            // they are.
            boolean logOdds = served
                    && ServedInputs.isProbability(entry.getKey())
                    && entry.getValue().least >= 0
                    && entry.getValue().most <= 1;
            DoubleStream numbers = entry.getValue().numbers.build();
            var column = new FeatureEncoder.Column(
                    entry.getKey(),
                    scale == Scale.STANDARD
                            ? scaling((logOdds ? numbers.map(FeatureEncoder::logOdds) : numbers).toArray())
                            : unscaled,
                    commonest(entry.getValue().categories, RAREST_CATEGORY, each),
                    logOdds);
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
        Scaling scaling = scaling(withoutWild(examples.stream()
                .mapToDouble(example -> Values.number(example.label()))
                .filter(Double::isFinite)
                .toArray()));
        if (scaling == null) {
            throw new Trainer.Skipped("the labels of the prior's " + examples.size() + " samples do not vary");
        }
        return new Target.Quantity(scaling);
    }

    /**
     * Leaves out labels, such as a stand-in for "unknown", that are so far from the others that a float on their scale
     * could not tell the others apart. A few are pulled in with the tails anyway, and stay.
     */
    private static double[] withoutWild(double[] labels) {
        if (labels.length == 0) {
            return labels;
        }
        Arrays.sort(labels);
        double median = labels[labels.length / 2];
        double[] distances = Arrays.stream(labels)
                .map(label -> Math.abs(label - median))
                .filter(distance -> distance > 0)
                .sorted()
                .toArray();
        double farthest = distances.length == 0 ? 0 : WILD * distances[distances.length / 2];
        int cut = (int) (TAIL * labels.length);
        return median - labels[cut] <= farthest && labels[labels.length - 1 - cut] - median <= farthest
                ? labels
                : Arrays.stream(labels)
                        .filter(label -> Math.abs(label - median) <= farthest)
                        .toArray();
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
