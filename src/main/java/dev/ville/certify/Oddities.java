package dev.ville.certify;

import dev.ville.model.Example;
import dev.ville.model.Feature;
import dev.ville.model.UnusableRecord;
import dev.ville.report.Figures;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Notices cells of a data set that are legal and probably misspelled: words among numbers, and a class of one row. */
final class Oddities {
    private static final int MOST_REMARKS = 5;

    /** Classes with fewer rows than this on average are expected to have some with one. */
    private static final int ROWS_PER_CLASS = 20;

    /** Misspelled numbers, such as those with a unit, may well outnumber the others. */
    private static final int WORDS_PER_NUMBER = 10;

    private static final class Column {
        long numbers;
        long words;
        String firstWord = "";
    }

    private final Map<String, Column> columns = new LinkedHashMap<>();
    private final Map<String, Long> classes = new LinkedHashMap<>();

    /** With {@code classified}, the labels are classes. */
    static List<String> of(List<Example> examples, boolean classified) {
        var oddities = new Oddities();
        for (Example example : examples) {
            example.features().forEach(oddities::note);
            if (classified) {
                oddities.classes.merge(example.label(), 1L, Long::sum);
            }
        }
        return Stream.concat(oddities.loneClasses(examples.size()), oddities.mixedColumns())
                .limit(MOST_REMARKS)
                .toList();
    }

    private void note(String name, Feature feature) {
        Column column = columns.computeIfAbsent(name, unused -> new Column());
        if (!(feature instanceof Feature.Category word)) {
            column.numbers++;
        } else if (column.words++ == 0) {
            column.firstWord = word.name();
        }
    }

    private Stream<String> loneClasses(int rows) {
        return classes.entrySet().stream()
                .filter(each -> each.getValue() == 1 && rows >= ROWS_PER_CLASS * classes.size())
                .map(each -> "only one row has the label " + UnusableRecord.quote(each.getKey())
                        + ", which counts as a class of its own");
    }

    private Stream<String> mixedColumns() {
        return columns.entrySet().stream()
                .filter(each ->
                        each.getValue().words > 0 && WORDS_PER_NUMBER * each.getValue().numbers > each.getValue().words)
                .map(each -> "the column " + UnusableRecord.quote(each.getKey()) + " holds numbers, but "
                        + UnusableRecord.quote(each.getValue().firstWord) + " is none and counts as a category ("
                        + Figures.count(each.getValue().words, "such cell") + ")");
    }
}
