package dev.ville.report;

import static dev.ville.report.Figures.count;
import static dev.ville.report.Figures.exact;
import static dev.ville.report.Figures.plain;

import dev.ville.bounds.SeriesReport;
import dev.ville.bounds.State;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Sentences for a person on call, who needs to know no statistics. */
public final class Wording {
    public static final String STALE =
            "No labelled sample has been processed for longer than stale-after allows, so the"
                    + " figures say nothing about the present. Check the producers of predictions and labels, and the monitor.";

    public static final String STALE_VERSION =
            "No sample of this version has got a label for longer than stale-after allows, so its"
                    + " figures say nothing about the present.";

    public static final String RUNS =
            "Its losses come in runs, as when the rows of one visit or one user share an outcome."
                    + " Luck that rows share counts as risk, so a run of bad luck can breach the threshold although the model's"
                    + " long-run risk is within it. A larger --allowance makes the burn alarm more patient, and --id with the visit's"
                    + " field counts one sample for each visit.";

    private static final String BREACH_WAITS =
            "A breach waits for a fifth of the window, or until the allowance is used up.";

    private Wording() {}

    /** For a replay that cannot tell which labels are still to come. */
    public static String endedBlindly(long predictions, boolean hasAsOf) {
        return count(predictions, "prediction")
                + " had no label, and were taken never to get one. If their labels are still"
                + " to come, the figures are wrong. "
                + (hasAsOf
                        ? "They have no times, so --as-of cannot tell; name the field with --time."
                        : "Give the predictions and the labels times, or say with --as-of when the labels were exported.");
    }

    /** What the risk is called under the record's loss or metric, clipping included. */
    public static String risk(BoundRecord record) {
        return Units.of(record).name();
    }

    static boolean countsErrors(BoundRecord record) {
        return record.lossName().equals("zero-one") || record.lossName().endsWith("-rate");
    }

    /** What the record's state means. */
    public static String state(BoundRecord record) {
        SeriesReport series = record.series();
        State state = series.state();
        if (series.n() == 0) {
            return record.lossName().endsWith("-rate")
                    ? "No sample has met the condition of the " + risk(record) + " yet, so it is undecided."
                    : record.goal() == null
                            ? "No sample has been measured yet."
                            : Reasons.notYetMeasured(record.goal());
        }
        if (record.goal() != null) {
            return ofMetric(record);
        }
        if (state == null) {
            return "There is no threshold, so there are bounds and no state.";
        }
        return switch (state) {
            case BREACHED -> breached(record);
            case CERTIFIED ->
                recent(record) + " is " + Units.of(record).noWorseThan(series.recentUpper()) + ", within "
                        + threshold(record) + ".";
            case WARMING_UP -> warmingUp(record);
            case UNCERTIFIED -> uncertified(record);
        };
    }

    /** A metric is always told by its interval and its target. */
    private static String ofMetric(BoundRecord record) {
        SeriesReport series = record.series();
        Units units = Units.of(record);
        String interval = recent(record) + " is " + units.between(series.recentLower(), series.recentUpper())
                + " (observed: " + units.plain(series.recentMean()) + "); ";
        State state = series.state();
        if (state == null) {
            return interval + "it has no target.";
        }
        String ending = switch (state) {
            case CERTIFIED -> "";
            case BREACHED ->
                isProvenAbove(record)
                        ? " It is proven " + units.tooBad() + "."
                        : " It was proven " + units.tooBad() + ", and has not been seen to recover.";
            case WARMING_UP ->
                isProvenAbove(record) ? " " + BREACH_WAITS : " There are too few samples yet to prove that it is met.";
            case UNCERTIFIED ->
                Double.isFinite(series.recentUpper())
                        ? " That does not prove that it is met, nor that it is missed." + worstCase(record)
                        : " An upper bound needs clip, max-loss, or an rms-limit that holds.";
        };
        return interval + "the target is " + units.limitText() + "." + ending;
    }

    private static String worstCase(BoundRecord record) {
        return record.missing() == 0 ? "" : " Samples that got no label count as their worst case.";
    }

    /** What the outlook says, and how far it can be trusted. */
    public static String outlook(BoundRecord record, OutlookReport outlook) {
        Units units = Units.of(record);
        if (Double.isNaN(outlook.value())) {
            return "There is no estimate of the " + units.name() + " before the labels yet.";
        }
        String estimate = "An estimate from the last " + count(outlook.n(), "prediction")
                + ", labelled or not, puts the " + units.name() + " at " + units.plain(outlook.value())
                + (outlook.value() > Objects.requireNonNullElse(record.threshold(), Double.NaN)
                        ? ", " + units.beyond()
                        : "")
                + ". It changes no verdict. ";
        if (Double.isNaN(outlook.errorLower())) {
            return estimate + "No label has yet shown how far off it is.";
        }
        return estimate + "Where labels have come, " + units.error(outlook.errorLower(), outlook.errorUpper())
                + (outlook.off() ? ", so the estimate is off: do not rely on it." : ".");
    }

    /** The {@code reasons} are those of a doubt or a broken assumption, which the record does not show. */
    public static String firing(Alert.Kind kind, BoundRecord record, @Nullable Onset onset, List<String> reasons) {
        Units units = Units.of(record);
        String since = onset == null ? "" : " " + began(units.worsening(), onset);
        return switch (kind) {
            case BREACH -> (record.goal() == null ? breached(record) : ofMetric(record)) + since + nextStep(record);
            case UNCERTIFIED -> record.goal() == null ? uncertified(record) : ofMetric(record);
            case SPIKE ->
                "The " + risk(record) + " has " + units.worsened() + " " + units.beyond() + ", at least for a while."
                        + since + " This is an early warning; a short burst can cause it.";
            case CERTIFICATE ->
                certificate(record) + ", which does not prove "
                        + Units.ofLoss(record).threshold() + ". It has seen too few samples, or does not fit the data.";
            case ASSUMPTION, DOUBT -> String.join(" ", reasons);
            case BURN -> Reasons.burn(record) + since + nextStep(record);
            case STALE -> record.name().version() == null ? STALE : STALE_VERSION + " It is still making predictions.";
            case OUTLOOK -> outlook(record, Objects.requireNonNull(record.outlook()));
        };
    }

    /** Such as {@code The rise began near 2026-03-01 12:00:00 UTC (sample 5,950).} */
    public static String began(String worsening, Onset onset) {
        return "The " + worsening + " began near " + Figures.moment(onset.time(), onset.n()) + ".";
    }

    private static String nextStep(BoundRecord record) {
        return Advice.nextStep(record).map(step -> " " + step).orElse("");
    }

    public static String resolved(Alert.Kind kind, BoundRecord record) {
        return switch (kind) {
            case BREACH ->
                "The breach is over. " + recent(record) + " was observed at "
                        + Units.of(record).plain(record.series().recentMean()) + ", against " + threshold(record) + ".";
            case UNCERTIFIED -> "Certified again. " + state(record);
            case SPIKE -> "The spike is over: a whole block of samples averaged within " + threshold(record) + ".";
            case CERTIFICATE ->
                certificate(record) + ", within " + Units.ofLoss(record).threshold() + ".";
            case ASSUMPTION -> "The losses keep to their declared limit again.";
            case BURN -> "The burn is over: a whole block of samples averaged within " + threshold(record) + ".";
            case DOUBT -> "The doubt is over. " + state(record);
            case STALE -> "Labelled samples are coming again.";
            case OUTLOOK ->
                "The estimate of the " + risk(record) + " has been within " + threshold(record)
                        + " for a whole block of predictions.";
        };
    }

    public static String suggestion(SuggestedLimits limits) {
        return limits.monitor() + ": the largest loss was " + plain(limits.largest()) + ", and their root mean square "
                + plain(limits.rms()) + ". For an upper bound, this data suggests --clip " + exact(limits.clip())
                + ", which at most 1 loss in 1,000 passed, or --rms-limit " + exact(limits.rmsLimit())
                + ". A limit must be fixed before the data that it is used on, so choose it from one period and use it on later ones.";
    }

    private static String warmingUp(BoundRecord record) {
        return isProvenAbove(record)
                ? provenAbove(record) + " " + BREACH_WAITS
                : "There are too few samples yet to prove anything about " + threshold(record) + ".";
    }

    static boolean isProvenAbove(BoundRecord record) {
        return record.threshold() != null && record.series().recentLower() > record.threshold();
    }

    /** Rounded outward, a bound that has only just passed the threshold would read as equal to it. */
    static String provenAbove(BoundRecord record) {
        SeriesReport series = record.series();
        Units units = Units.of(record);
        boolean shows = units.showsBeyond(series.recentLower());
        return recent(record) + " is " + (shows ? units.noBetterThan(series.recentLower()) + ", " : "") + units.beyond()
                + " (observed: " + units.plain(series.recentMean()) + ").";
    }

    private static String breached(BoundRecord record) {
        SeriesReport series = record.series();
        if (isProvenAbove(record)) {
            return provenAbove(record);
        }
        return "The " + risk(record) + " was proven above " + threshold(record) + ", and has not been seen to recover"
                + " (observed over the last " + count(series.recentN(), "sample") + ": "
                + Units.of(record).plain(series.recentMean())
                + ").";
    }

    private static String uncertified(BoundRecord record) {
        SeriesReport series = record.series();
        if (!Double.isFinite(series.recentUpper())) {
            return recent(record) + " has no upper bound: an unbounded loss needs clip, max-loss, or an rms-limit"
                    + " that holds.";
        }
        return recent(record) + " may be " + Units.of(record).asBadAs(series.recentUpper()) + ", above "
                + threshold(record)
                + " (observed: " + Units.of(record).plain(series.recentMean())
                + "). That alone does not prove it too high."
                + worstCase(record);
    }

    private static String certificate(BoundRecord record) {
        PosteriorReport newest = record.posteriors().get(0);
        return "The certificate of retrained posterior " + newest.version() + ", a bound on the "
                + Units.ofLoss(record).name()
                + " of its randomised predictor over " + count(newest.n(), "covered sample") + ", is "
                + Units.ofLoss(record).worst(newest.certificate());
    }

    private static String recent(BoundRecord record) {
        return "The true " + risk(record) + " over the last "
                + count(record.series().recentN(), "sample");
    }

    static String threshold(BoundRecord record) {
        return Units.of(record).threshold();
    }
}
