package dev.ville.explain;

import dev.ville.config.Names;
import dev.ville.report.BoundRecord;
import dev.ville.report.Figures;
import dev.ville.report.Goal;
import dev.ville.report.Units;
import dev.ville.report.result.Explanation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares two stretches, slice by slice. A draw of the samples chooses the slices, and then all samples are summed into
 * them, so time grows with the cells and memory only with the features. The draw is seeded, and takes every sample while
 * they fit.
 */
final class Slicing {
    private static final int MOST_SHOWN = 10;
    private static final int CELLS_DRAWN_OF_A_STRETCH = 2_000_000;

    /** A shift holds at least this share of the samples after, and has gained at least {@link #SHIFT_GROWTH}. */
    private static final double SHIFT_SHARE = 0.9;

    private static final double SHIFT_GROWTH = 0.5;

    /** Two slices of the same samples may differ by this factor, through the order of their sums. */
    private static final double ROUNDING = 1 + 1e-9;

    private final FeatureSpool spool;
    private final Split split;
    private final Rise rise;
    private final Exclusions exclusions;
    private final double delta;
    private final List<Column> kept = new ArrayList<>();
    private final Map<Exclusions.Reason, List<String>> leftOut = new EnumMap<>(Exclusions.Reason.class);
    private int tried;

    Slicing(FeatureSpool spool, Split split, Exclusions exclusions, double delta) {
        this.spool = spool;
        this.split = split;
        this.exclusions = exclusions;
        this.delta = delta;
        rise = new Rise(split.before().samples(), split.after().samples());
        summed(profiled()).forEach(this::judge);
    }

    private @Nullable Column[] profiled() {
        List<String> names = spool.names();
        Profile.@Nullable Draw[] draws = new Profile.Draw[names.size()];
        for (boolean before : new boolean[] {true, false}) {
            Stretch samples = samples(before);
            long[] cells = {0};
            samples.forEach(sample -> spool.read(sample.row(), cell -> cells[0]++));
            var random = new SplittableRandom(cells[0]);
            samples.where(sample -> random.nextDouble() * (double) cells[0] < CELLS_DRAWN_OF_A_STRETCH)
                    .forEach(sample -> spool.read(sample.row(), cell -> {
                        Profile.Draw draw = Objects.requireNonNullElseGet(draws[cell.feature], Profile.Draw::new);
                        draws[cell.feature] = draw;
                        draw.add(cell, before);
                    }));
        }
        @Nullable Column[] columns = new Column[names.size()];
        for (int feature = 0; feature < columns.length; feature++) {
            Profile.Draw draw = draws[feature];
            columns[feature] = draw == null ? null : new Column(feature, names.get(feature), draw.profile());
            draws[feature] = null;
        }
        return columns;
    }

    private List<Column> summed(@Nullable Column[] columns) {
        for (boolean before : new boolean[] {true, false}) {
            samples(before).forEach(sample -> {
                double d = rise.deviation(sample.loss());
                spool.read(sample.row(), cell -> {
                    Column column = columns[cell.feature];
                    if (column != null) {
                        column.add(cell, sample.row(), d, before);
                    }
                });
            });
        }
        return Arrays.stream(columns).filter(Objects::nonNull).toList();
    }

    private Stretch samples(boolean before) {
        return (before ? split.before() : split.after()).samples().labelled();
    }

    private void judge(Column column) {
        List<Column.Candidate> slices = slices(column);
        Exclusions.Reason reason = exclusions.of(column, slices);
        if (reason != null) {
            leftOut.computeIfAbsent(reason, unused -> new ArrayList<>()).add(column.name);
        } else if (!slices.isEmpty()) {
            kept.add(column);
            tried += slices.size();
        }
    }

    private List<Column.Candidate> slices(Column column) {
        return column.slices(rise.before, rise.after, !Exclusions.isCode(column), spool);
    }

    Explanation explanation(BoundRecord series) {
        double critical = Contrast.critical(delta / Math.max(1, tried));
        List<Column.Candidate> named = best(contrast -> contrast.z() > critical, Contrast::excess);
        List<Column.Candidate> shifts = best(
                contrast -> contrast.after().share() >= SHIFT_SHARE
                        && contrast.growth() >= SHIFT_GROWTH
                        && contrast.growthZ() > critical,
                Contrast::growth);
        Explanation.Finding finding = finding(!named.isEmpty());
        Set<String> fields = named.stream().map(Column.Candidate::field).collect(Collectors.toSet());
        return new Explanation(
                series.monitor(),
                Units.ofLoss(series).name(),
                Units.ofLoss(series).notation(),
                series.goal() == null ? null : series.goal().name(),
                finding,
                split.before().period(),
                split.after().period(),
                kept.size(),
                tried,
                shown(named.stream()),
                finding == Explanation.Finding.NO_RISE
                        ? List.of()
                        : shown(shifts.stream().filter(shift -> !fields.contains(shift.field()))),
                notes(named.size(), series.goal()));
    }

    private Explanation.Finding finding(boolean anyNamed) {
        if (anyNamed) {
            return Explanation.Finding.SLICES;
        }
        if (!rise.isBeyondChance(delta)) {
            return Explanation.Finding.NO_RISE;
        }
        return kept.isEmpty() ? Explanation.Finding.NO_FEATURES : Explanation.Finding.SPREAD_EVENLY;
    }

    /** Of each feature's slices that pass, the one with the highest score; the highest first. */
    private List<Column.Candidate> best(Predicate<Contrast> passes, ToDoubleFunction<Contrast> score) {
        ToDoubleFunction<Column.Candidate> of = slice -> score.applyAsDouble(slice.contrast());
        return kept.stream()
                .filter(column -> rise.size() > 0)
                .flatMap(column -> slices(column).stream()
                        .filter(slice -> passes.test(slice.contrast()))
                        .reduce((first, next) ->
                                of.applyAsDouble(next) > ROUNDING * of.applyAsDouble(first) ? next : first)
                        .stream())
                .sorted(Comparator.comparingDouble(of).reversed())
                .toList();
    }

    private List<Explanation.Slice> shown(Stream<Column.Candidate> slices) {
        return slices.limit(MOST_SHOWN)
                .map(slice -> {
                    Contrast contrast = slice.contrast();
                    return new Explanation.Slice(
                            slice.field(),
                            slice.condition().get(),
                            contrast.after().share() + contrast.excess() / rise.size(),
                            contrast.excess() * rise.unit,
                            contrast.z(),
                            contrast.before().share(),
                            contrast.after().share(),
                            rise.risk(contrast.before().inside()),
                            rise.risk(contrast.after().inside()));
                })
                .toList();
    }

    private List<String> notes(int named, @Nullable Goal goal) {
        List<String> notes = new ArrayList<>(split.notes());
        if (goal != null) {
            notes.add("These are the samples and the loss behind the " + goal.words() + ".");
        }
        if (named > 0 && !rise.isBeyondChance(delta)) {
            notes.add("The rise over all samples is within chance, so go by a slice's risk, and not by its part.");
        }
        if (named > MOST_SHOWN) {
            notes.add("Of " + Figures.count(named) + " features with a slice that stands out, the first " + MOST_SHOWN
                    + " are shown.");
        }
        long unlabelled = split.before().unlabelled() + split.after().unlabelled();
        if (unlabelled > 0) {
            notes.add("Left out, since they never got a label: " + Figures.count(unlabelled, "prediction")
                    + " that the bounds count as the worst case.");
        }
        leftOut.forEach((reason, names) -> notes.add("Left out " + reason.words + ": " + listed(names) + "."));
        List<String> cut = kept.stream()
                .filter(column -> column.profile.distinct() > Profile.MOST_VALUES
                        && (column.profile.texts() > Profile.MOST_VALUES || Exclusions.isCode(column)))
                .map(column -> column.name)
                .toList();
        if (!cut.isEmpty()) {
            notes.add("At most the " + Profile.MOST_VALUES + " commonest values were tried of " + listed(cut) + ".");
        }
        notes.addAll(spool.notes());
        return notes;
    }

    private static String listed(List<String> names) {
        return names.size() <= MOST_SHOWN
                ? Names.listed(names)
                : Names.listed(names.subList(0, MOST_SHOWN)) + " and " + Figures.count(names.size() - MOST_SHOWN)
                        + " more";
    }
}
