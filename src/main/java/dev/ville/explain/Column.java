package dev.ville.explain;

import dev.ville.model.Feature;
import dev.ville.model.UnusableRecord;
import dev.ville.report.Figures;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One feature's sums, before and after: for each of its commonest values, and between its deciles. */
final class Column {
    private static final MathContext CUT_DIGITS = new MathContext(6, RoundingMode.CEILING);

    final String name;
    final Profile profile;
    private final int feature;
    private final Side before;
    private final Side after;

    /** For each of the commonest values, a row that has it. */
    private final long[] examples;

    /** A slice. Its condition is spelled out only if it is shown. */
    record Candidate(String field, Supplier<String> condition, Contrast contrast) {}

    private final class Side {
        final Sums present = new Sums();
        final Sums[] ofValues = empty(profile.commonest().length);
        final Sums[] ofRanges = empty(profile.deciles().length + 1);
        final Course course = new Course();

        Sums ranges(int from, int to) {
            return Arrays.stream(ofRanges, from, to).reduce(new Sums(), Sums::plus);
        }
    }

    Column(int feature, String name, Profile profile) {
        this.feature = feature;
        this.name = name;
        this.profile = profile;
        before = new Side();
        after = new Side();
        examples = new long[profile.commonest().length];
    }

    private static Sums[] empty(int count) {
        return Stream.generate(Sums::new).limit(count).toArray(Sums[]::new);
    }

    void add(FeatureSpool.Cell cell, long row, double d, boolean isBefore) {
        Side side = isBefore ? before : after;
        long key = cell.key();
        side.present.add(d);
        side.course.add(key, cell.number);
        int value = Arrays.binarySearch(profile.commonest(), key);
        if (value >= 0) {
            side.ofValues[value].add(d);
            examples[value] = row;
        }
        if (!cell.isText()) {
            int found = Arrays.binarySearch(profile.deciles(), cell.number);
            side.ofRanges[found < 0 ? -found - 1 : found].add(d);
        }
    }

    boolean isSteady() {
        return before.course.isSteady() || after.course.isSteady();
    }

    /** Whether its values each come back several times, both before and after. */
    boolean comesRound() {
        return Math.min(before.course.changes, after.course.changes) >= 3L * profile.distinct();
    }

    /** The share of samples whose value is not that of the sample before. */
    double changes() {
        return (double) (before.course.changes + after.course.changes)
                / (double) (before.course.values + after.course.values);
    }

    /**
     * Its slices. Of two that hold the same samples, the plainer comes first.
     *
     * @param ordered false for codes, of which a larger one means nothing more than a smaller one
     */
    List<Candidate> slices(Sums allBefore, Sums allAfter, boolean ordered, FeatureSpool spool) {
        List<Candidate> slices = new ArrayList<>();
        BiConsumer<Supplier<String>, BiFunction<Side, Sums, Sums>> offer = (condition, inside) -> {
            var contrast = new Contrast(
                    new Contrast.Part(inside.apply(before, allBefore), allBefore),
                    new Contrast.Part(inside.apply(after, allAfter), allAfter));
            if (contrast.divides()) {
                slices.add(new Candidate(name, () -> shown(name) + " " + condition.get(), contrast));
            }
        };
        offer.accept(() -> "is missing", (side, all) -> all.minus(side.present));
        IntStream.range(0, examples.length)
                .forEach(value -> offer.accept(
                        () -> "= " + shown(spool.value(examples[value], feature)),
                        (side, all) -> side.ofValues[value]));
        double[] deciles = profile.deciles();
        IntStream.range(0, ordered ? deciles.length : 0).forEach(cut -> {
            offer.accept(() -> "≤ " + shown(deciles, cut), (side, all) -> side.ranges(0, cut + 1));
            offer.accept(() -> "> " + shown(deciles, cut), (side, all) -> side.ranges(cut + 1, deciles.length + 1));
        });
        return slices;
    }

    /** A long fraction is cut short if that hardly moves it. It is rounded up, so the decile itself stays on its side. */
    private static String shown(double[] deciles, int cut) {
        double exact = deciles[cut];
        double brief = BigDecimal.valueOf(exact).round(CUT_DIGITS).doubleValue();
        boolean near = brief - exact < (deciles[deciles.length - 1] - deciles[0]) / 100_000;
        return shown(new Feature.Numeric(near && exact != Math.rint(exact) ? brief : exact));
    }

    private static String shown(Feature value) {
        if (value instanceof Feature.Numeric numeric) {
            return Math.abs(numeric.value()) < 0x1p53 && numeric.value() == Math.rint(numeric.value())
                    ? Long.toString((long) numeric.value())
                    : Figures.exact(numeric.value());
        }
        return shown(((Feature.Category) value).name());
    }

    /** Text stands bare only if it cannot be taken for a part of the condition, or of the line around it. */
    private static String shown(String text) {
        return text.matches("[\\p{L}\\p{N}_][\\p{L}\\p{M}\\p{N}_ ./+:@-]{0,59}")
                ? text
                : UnusableRecord.quote(text.replaceAll("[\\p{Cf}\\p{Zl}\\p{Zp}]", "\ufffd"));
    }
}
