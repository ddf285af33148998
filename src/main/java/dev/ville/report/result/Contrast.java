package dev.ville.report.result;

import dev.ville.bounds.SeriesReport;
import dev.ville.report.BoundRecord;
import dev.ville.report.Figures;
import dev.ville.report.Goal;
import dev.ville.report.Notation;
import dev.ville.report.SeriesName;
import dev.ville.report.Units;
import dev.ville.report.Wording;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A series' lifetime risk against its reference's. Each side has an interval at δ/2, so both hold together with
 * probability 1 − δ, and the difference then lies between L − U₀ and U − L₀. A metric is a monotone map of the risk,
 * so the same holds in its units.
 *
 * @param window the series', as is the allowance
 */
public record Contrast(Side before, Side after, int window, double allowance) {

    /** A series at its end, with its lifetime interval at δ/2. */
    public record Side(BoundRecord figures, double lower, double upper) {}

    /** NaN where there is no sample, and infinite where there is no bound. */
    public record Estimate(double value, double lower, double upper) {
        private Estimate in(@Nullable Goal target) {
            return target == null
                    ? this
                    : new Estimate(
                            target.kind().value(value),
                            target.kind().lower(lower, upper),
                            target.kind().upper(lower, upper));
        }

        private Estimate minus(Estimate other) {
            return new Estimate(value - other.value, lower - other.upper, upper - other.lower);
        }
    }

    public enum Answer {
        WORSE,
        BETTER,
        UNDECIDED;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** A series' lifetime upper bound in its own units, such as {@code at least 0.61} for a recall. */
    public static String noWorseThan(BoundRecord figures) {
        return Units.of(figures).asConfigured().noWorseThan(figures.series().upper());
    }

    public SeriesName name() {
        return after.figures().name();
    }

    /** Null unless the series is a metric's. */
    public @Nullable Goal goal() {
        return after.figures().goal();
    }

    public Notation notation() {
        return Units.of(after.figures()).notation();
    }

    /** A side's usual lifetime interval, in the units of a metric; with null, of the loss. */
    public static Estimate lifetime(Side side, @Nullable Goal units) {
        SeriesReport series = side.figures().series();
        return new Estimate(series.mean(), series.lower(), series.upper()).in(units);
    }

    /** The series less the reference, in the units of a metric; with null, of the loss. */
    public Estimate difference(@Nullable Goal units) {
        return half(after).in(units).minus(half(before).in(units));
    }

    private static Estimate half(Side side) {
        return new Estimate(side.figures().series().mean(), side.lower(), side.upper());
    }

    public Answer answer() {
        Estimate risk = difference(null);
        return risk.lower() > 0 ? Answer.WORSE : risk.upper() < 0 ? Answer.BETTER : Answer.UNDECIDED;
    }

    /** Is it worse than before, and by how much? */
    public String sentence() {
        String risk = Wording.risk(after.figures());
        Estimate change = difference(goal());
        if (Double.isNaN(change.value()) || Double.isNaN(change.lower())) {
            return (after.figures().series().n() == 0
                            ? "This log has no labelled sample for the "
                            : "There are no figures to compare for the ")
                    + risk + ", so nothing is proven.";
        }
        String figures = "The " + risk + " went from "
                + notation().plain(lifetime(before, goal()).value()) + " to "
                + notation().plain(lifetime(after, goal()).value()) + ", and the true change is "
                + notation().differences(change.lower(), change.upper())
                + ".";
        return switch (answer()) {
            case WORSE -> "It is worse than the reference. " + figures;
            case BETTER -> "It is better than the reference. " + figures;
            case UNDECIDED -> "It is not proven worse than the reference, or better. " + figures;
        };
    }

    /** What the verdict was judged by. */
    public String limits() {
        return "The verdict is by " + Units.of(after.figures()).threshold() + ", a window of " + Figures.count(window)
                + " and an allowance of " + Figures.plain(allowance) + ".";
    }
}
