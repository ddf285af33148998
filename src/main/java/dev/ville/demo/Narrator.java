package dev.ville.demo;

import dev.ville.bounds.SeriesReport;
import dev.ville.bounds.State;
import dev.ville.report.Alert;
import dev.ville.report.BoundRecord;
import dev.ville.report.Figures;
import dev.ville.report.Notation;
import dev.ville.report.PosteriorReport;
import dev.ville.report.Units;
import dev.ville.report.Verdict;
import java.io.PrintWriter;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** Prints what changes from one bound record of a monitor to the next. */
public final class Narrator {
    private final PrintWriter out;
    private final boolean knownTruth;
    private final Map<String, BoundRecord> previous = new HashMap<>();

    /** With {@code knownTruth}, the records are those of the {@link DemoStream}. */
    public Narrator(PrintWriter out, boolean knownTruth) {
        this.out = out;
        this.knownTruth = knownTruth;
    }

    public void tell(BoundRecord record) {
        if (!record.name().isWhole()) {
            return;
        }
        BoundRecord before = previous.put(record.monitor(), record);
        SeriesReport series = record.series();
        long n = series.n();
        Units units = Units.of(record);
        if (knownTruth && n > 1 && DemoStream.risk(n) != DemoStream.risk(n - 1)) {
            say(
                    record,
                    "(drift)",
                    "the true error rate goes from " + Notation.PERCENT.plain(DemoStream.risk(n - 1)) + " to "
                            + Notation.PERCENT.plain(DemoStream.risk(n)) + "; Ville is not told");
        }
        boolean spike = series.spike();
        if (spike != (before != null && before.series().spike())) {
            say(
                    record,
                    spike ? "spike" : "calm",
                    spike ? "early warning: the risk has risen above the threshold" : "the spike is over");
        }
        Verdict verdict = verdict(record);
        if (record.threshold() != null && (before == null || verdict != verdict(before))) {
            boolean byBurn = record.burn() && series.state() != State.BREACHED;
            say(
                    record,
                    verdict.label(),
                    byBurn
                            ? "a burn: the losses are proven to exceed the threshold's budget by "
                                    + Figures.lower(record.overspend())
                            : "true recent " + units.name() + " " + units.recentInterval() + ", " + units.threshold());
        }
        PosteriorReport newest = record.newestPosterior();
        PosteriorReport last = before == null ? null : before.newestPosterior();
        if (newest != null && (last == null || newest.version() != last.version())) {
            say(
                    record,
                    "retrained",
                    "posterior " + newest.version() + ", certificate "
                            + Units.ofLoss(record).notation().upper(newest.certificate()) + " (randomised predictor, "
                            + Figures.count(newest.n()) + " covered samples)");
        }
        boolean wasAny = before != null && before.recommendedPosterior().isPresent();
        record.recommendedPosterior()
                .filter(unused -> !wasAny)
                .ifPresent(best -> say(
                        record,
                        "recommended",
                        "posterior " + best.version() + " is proven better than the served model"));
    }

    /** A bound record shows no holes, so a doubt is told from its alert. */
    private static Verdict verdict(BoundRecord record) {
        return Verdict.of(record.series().state(), record.burn(), false);
    }

    public void tell(Alert alert) {
        if (alert.kind() == Alert.Kind.DOUBT && alert.figures().name().isWhole()) {
            say(alert.figures(), alert.firing() ? Verdict.DOUBTFUL.label() : "no doubt", alert.message());
        }
    }

    private void say(BoundRecord record, String what, String detail) {
        out.println(String.format(
                Locale.ROOT,
                "%s  n = %-8s %-12s %s",
                record.monitor(),
                Figures.count(record.series().n()),
                what,
                detail));
        out.flush();
    }
}
