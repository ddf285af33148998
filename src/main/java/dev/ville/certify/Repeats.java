package dev.ville.certify;

import dev.ville.model.Example;
import dev.ville.model.Feature;
import dev.ville.model.posterior.FeatureEncoder;
import dev.ville.model.posterior.Model;
import dev.ville.model.posterior.Target;
import dev.ville.report.result.Audit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Counts the rows that repeat another. The rows alone cannot tell copies from independent draws of few values, so this
 * only asks whether two rows are equal much more often than they would be if the columns were unrelated.
 */
final class Repeats {
    /** Related columns, such as the indicators of one category, make equal rows several times as common. */
    private static final double RELATED = 10;

    private Repeats() {}

    static Audit.Repeats among(List<Example> samples, Model model) {
        List<Example> rows = samples.stream()
                .sorted(Comparator.comparingLong(Example::index))
                .toList();
        List<String> counters = new ArrayList<>();
        List<Function<Example, ?>> features = new ArrayList<>();
        for (FeatureEncoder.Column column : model.encoder().columns()) {
            if (model.encoder().columns().size() > counters.size() + 1 && counts(rows, column.name())) {
                counters.add(column.name());
            } else {
                features.add(row -> Optional.ofNullable(row.features().get(column.name())));
            }
        }
        List<List<Example>> equal = split(List.of(rows), Example::label);
        double ofLabel = model.target() instanceof Target.Quantity ? matching(equal, rows.size()) : 1;
        for (Function<Example, ?> feature : features) {
            equal = split(equal, feature);
        }
        int repeated = equal.stream().mapToInt(same -> same.size() - 1).sum();
        // A class goes with the features, so it is left out of the chance; a number is as telling as any column.
        double chance = ofLabel;
        if (Audit.Repeats.matter(rows.size(), repeated)) {
            for (Function<Example, ?> feature : features) {
                chance *= matching(split(List.of(rows), feature), rows.size());
            }
        }
        return new Audit.Repeats(rows.size(), repeated, counters, matching(equal, rows.size()) <= RELATED * chance);
    }

    /** Whole numbers that rise down the file, such as a table tool's index, would make every copy look new. */
    private static boolean counts(List<Example> rows, String column) {
        double before = Double.NEGATIVE_INFINITY;
        for (Example row : rows) {
            if (!(row.features().get(column) instanceof Feature.Numeric number)
                    || number.value() <= before
                    || number.value() != Math.rint(number.value())) {
                return false;
            }
            before = number.value();
        }
        return true;
    }

    /** Parts each set by the value. A row that is left alone can repeat no other, and is dropped. */
    private static List<List<Example>> split(List<List<Example>> sets, Function<Example, ?> value) {
        return sets.stream()
                .map(set -> set.stream().collect(Collectors.groupingBy(value)).values())
                .flatMap(Collection::stream)
                .filter(set -> set.size() > 1)
                .toList();
    }

    /** The chance that two different rows lie in one of the sets. */
    private static double matching(List<List<Example>> sets, int rows) {
        return sets.stream().mapToDouble(set -> set.size() * (set.size() - 1.0)).sum() / (rows * (rows - 1.0));
    }
}
