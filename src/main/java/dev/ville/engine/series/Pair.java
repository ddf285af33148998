package dev.ville.engine.series;

import dev.ville.bounds.LossRange;
import dev.ville.bounds.RiskSeries;
import dev.ville.bounds.SeriesSettings;
import dev.ville.engine.holes.Charges;
import dev.ville.engine.holes.Gap;
import dev.ville.engine.holes.Holes;
import dev.ville.engine.holes.Lack;
import dev.ville.report.ComparisonReport;
import dev.ville.report.Hole;
import dev.ville.report.PairReport;
import dev.ville.state.Section;
import dev.ville.state.Sections;
import dev.ville.state.StateReader;
import dev.ville.state.Stored;

/**
 * A contender against a rival on the same samples: the series (contender − rival + 1)/2, in units of the top loss. Its spike
 * says that the contender has been worse for a while.
 */
public final class Pair {
    /** The loss of a sample that has no label, and counts as its worst case. */
    public static final double MISSING = -1;

    public static final double EQUAL = 0.5;

    private final LossRange range;
    private RiskSeries series;
    private final Holes holes = new Holes(() -> series);

    /** It takes {@code share} of the δ of {@code own}, whose loss must be bounded, and stores itself in {@code entry}. */
    public Pair(SeriesSettings own, double share, Sections entry) {
        range = own.range();
        SeriesSettings settings = SeriesSettings.builder(new LossRange.Bounded(1))
                .delta(own.delta() * share)
                .threshold(EQUAL)
                .window(own.window())
                .build();
        series = new RiskSeries(settings);
        entry.with(
                        Section.SUMS,
                        Stored.of(
                                out -> out.flag(true).embedded(RiskSeries.MOST_BYTES, series::save),
                                in -> load(settings, in)))
                .with(Section.HOLES, holes);
    }

    /** The pairs of format 1 had no threshold. */
    private void load(SeriesSettings settings, StateReader in) {
        series = in.flag()
                ? RiskSeries.load(settings, in.embedded())
                : RiskSeries.load(settings.toBuilder().threshold(null).build(), in.embedded())
                        .continuedAs(settings);
    }

    /** Takes losses before clipping. If the contender's is {@link #MISSING}, the rival's is not read. */
    public void add(double contender, double rival) {
        if (contender == MISSING) {
            series.addMissing();
        } else {
            series.add(paired(contender, rival));
        }
    }

    /** The same for a sample that does not count. */
    public void addHole(Hole kind, double contender, double rival) {
        holes.add(new Gap(kind, paired(contender, rival), Gap.Reach.OWN), Holes.Ageing.FROM_NOW);
    }

    /** The series' sample for these losses. */
    public double paired(double contender, double rival) {
        return ((range.capped(contender) - range.capped(rival)) / range.max() + 1) / 2;
    }

    public PairReport report() {
        double lower = series.lower();
        double upper = series.upper();
        ComparisonReport.Verdict otherwise =
                lower > EQUAL ? ComparisonReport.Verdict.WORSE : ComparisonReport.Verdict.UNDECIDED;
        return new PairReport(
                upper < EQUAL ? ComparisonReport.Verdict.BETTER : otherwise,
                series.n(),
                difference(series.mean()),
                difference(lower),
                difference(upper),
                difference(series.recentMean()));
    }

    private double difference(double paired) {
        return (2 * paired - 1) * range.max();
    }

    public boolean spike() {
        return series.spike();
    }

    /** Whether the contender has been better on the recent samples. */
    public boolean isAhead() {
        return !series.spike() && series.recentMean() < EQUAL;
    }

    Charges holes() {
        return holes.own();
    }

    /** Whether it would have been ahead with its own holes, the {@code inherited} ones and a further {@code lack}. */
    public boolean staysAhead(Charges inherited, Lack lack) {
        Charges all = holes.own().plus(inherited);
        // A corrected sample is no further one: it may turn a win that was counted into a loss.
        double samples = (double) (series.recentN() + all.count());
        return lack.worst(all.added(series, series.recentMean()) * samples / (samples - (double) all.replaced()), 1)
                < EQUAL;
    }
}
