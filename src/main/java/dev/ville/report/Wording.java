package dev.ville.report;

import static dev.ville.report.Figures.count;
import static dev.ville.report.Figures.exact;
import static dev.ville.report.Figures.lower;
import static dev.ville.report.Figures.plain;
import static dev.ville.report.Figures.upper;

import dev.ville.bounds.SeriesReport;
import dev.ville.bounds.State;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sentences for a person on call, who needs to know no statistics. */
public final class Wording {
    public static final String STALE =
            "No labelled sample has been processed for longer than stale-after allows, so the"
                    + " figures say nothing about the present. Check the producers of predictions and labels, and the monitor.";

    public static final String RUNS =
            "Its losses come in runs, as when the rows of one visit or one user share an outcome."
                    + " Luck that rows share counts as risk, so a run of bad luck can breach the threshold although the model's"
                    + " long-run risk is within it. A larger --allowance makes the burn alarm more patient, and --id with the visit's"
                    + " field counts one sample for each visit.";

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

    /** What the risk is called under the record's loss, clipping included. */
    public static String risk(BoundRecord record) {
        String name = switch (record.lossName()) {
            case "zero-one" -> "error rate";
            case "absolute", "squared" -> "mean " + record.lossName() + " error";
            case "given" -> "mean loss";
            case "miss-rate" -> "miss rate";
            case "false-positive-rate" -> "false-positive rate";
            case "false-discovery-rate" -> "false-discovery rate";
            default -> "mean " + record.lossName() + " loss";
        };
        return record.clip() == null ? name : name + " (clipped at " + plain(record.clip()) + ")";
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
                    : "No sample has been measured yet.";
        }
        if (state == null) {
            return "There is no threshold, so there are bounds and no state.";
        }
        return switch (state) {
            case BREACHED -> breached(record);
            case CERTIFIED ->
                recent(record) + " is at most " + upper(series.recentUpper()) + ", within " + threshold(record) + ".";
            case WARMING_UP -> warmingUp(record);
            case UNCERTIFIED -> uncertified(record);
        };
    }

    /** The {@code reasons} are those of a doubt or a broken assumption, which the record does not show. */
    public static String firing(Alert.Kind kind, BoundRecord record, @Nullable Long onset, List<String> reasons) {
        String since = onset == null
                ? ""
                : " The rise began near sample " + count(onset) + ", "
                        + count(record.series().n() - onset, "sample") + " ago.";
        return switch (kind) {
            case BREACH -> breached(record) + since;
            case UNCERTIFIED -> uncertified(record);
            case SPIKE ->
                "The " + risk(record) + " has risen above " + threshold(record) + ", at least for a while." + since
                        + " This is an early warning; a short burst can cause it.";
            case CERTIFICATE ->
                certificate(record) + ", which does not prove " + threshold(record)
                        + ". It has seen too few samples, or does not fit the data.";
            case ASSUMPTION, DOUBT -> String.join(" ", reasons);
            case BURN -> Reasons.burn(record) + since;
            case STALE -> STALE;
        };
    }

    public static String resolved(Alert.Kind kind, BoundRecord record) {
        return switch (kind) {
            case BREACH ->
                "The breach is over. " + recent(record) + " was observed at "
                        + plain(record.series().recentMean()) + ", against " + threshold(record) + ".";
            case UNCERTIFIED -> "Certified again. " + state(record);
            case SPIKE -> "The spike is over: a whole block of samples averaged within " + threshold(record) + ".";
            case CERTIFICATE -> certificate(record) + ", within " + threshold(record) + ".";
            case ASSUMPTION -> "The losses keep to their declared limit again.";
            case BURN -> "The burn is over: a whole block of samples averaged within " + threshold(record) + ".";
            case DOUBT -> "The doubt is over. " + state(record);
            case STALE -> "Labelled samples are coming again.";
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
                ? provenAbove(record) + " A breach waits for a fifth of the window, or until the allowance is used up."
                : "There are too few samples yet to prove anything about " + threshold(record) + ".";
    }

    static boolean isProvenAbove(BoundRecord record) {
        return record.threshold() != null && record.series().recentLower() > record.threshold();
    }

    /** Rounded down, a bound that has only just passed the threshold would read as equal to it. */
    static String provenAbove(BoundRecord record) {
        SeriesReport series = record.series();
        String least = lower(series.recentLower());
        boolean shows = record.threshold() != null && Double.parseDouble(least) > record.threshold();
        return recent(record) + " is " + (shows ? "at least " + least + ", " : "") + "above " + threshold(record)
                + " (observed: " + plain(series.recentMean()) + ").";
    }

    private static String breached(BoundRecord record) {
        SeriesReport series = record.series();
        if (isProvenAbove(record)) {
            return provenAbove(record);
        }
        return "The " + risk(record) + " was proven above " + threshold(record) + ", and has not been seen to recover"
                + " (observed over the last " + count(series.recentN(), "sample") + ": " + plain(series.recentMean())
                + ").";
    }

    private static String uncertified(BoundRecord record) {
        SeriesReport series = record.series();
        if (!Double.isFinite(series.recentUpper())) {
            return recent(record) + " has no upper bound: an unbounded loss needs clip, max-loss, or an rms-limit"
                    + " that holds.";
        }
        return recent(record) + " may be as high as " + upper(series.recentUpper()) + ", above " + threshold(record)
                + " (observed: " + plain(series.recentMean()) + "). That alone does not prove it too high."
                + (record.missing() == 0 ? "" : " Samples that got no label count as their worst case.");
    }

    private static String certificate(BoundRecord record) {
        PosteriorReport newest = record.posteriors().get(0);
        return "The certificate of retrained posterior " + newest.version() + ", a bound on the " + risk(record)
                + " of its randomised predictor over " + count(newest.n(), "covered sample") + ", is "
                + upper(newest.certificate());
    }

    private static String recent(BoundRecord record) {
        return "The true " + risk(record) + " over the last "
                + count(record.series().recentN(), "sample");
    }

    static String threshold(BoundRecord record) {
        return record.threshold() == null ? "no threshold" : "the threshold " + exact(record.threshold());
    }
}
