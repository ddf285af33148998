package dev.ville.engine.fit;

import dev.ville.model.Ids;
import dev.ville.report.Count;
import dev.ville.report.Figures;
import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import dev.ville.state.Stored;
import dev.ville.state.Tally;
import java.util.function.DoublePredicate;
import org.jspecify.annotations.Nullable;

/** Judges whether labels find their predictions. Like the join's counts, it runs on across epochs. */
final class Matching implements Stored {
    /** A topic of labels may cover other monitors, and few predictions may be labelled. Both at once, it is suspect. */
    private static final int UNMATCHED_PER_MATCH = 20;

    private record Counts(long predictions, long labelled, long unmatched) {
        static final Counts ZERO = new Counts(0, 0, 0);

        Counts since(Counts earlier) {
            return new Counts(
                    predictions - earlier.predictions, labelled - earlier.labelled, unmatched - earlier.unmatched);
        }

        long leastUnmatched() {
            return Math.min(unmatched, predictions - labelled);
        }

        void save(StateWriter out) {
            out.whole(predictions).whole(labelled).whole(unmatched);
        }

        static Counts load(StateReader in) {
            return new Counts(in.whole(), in.whole(), in.whole());
        }
    }

    private final Tally<Count> counts;

    /** The counts one and two windows of records ago, so that ids which change their spelling one day are noticed. */
    private Counts newer = Counts.ZERO;

    private Counts older = Counts.ZERO;
    private @Nullable String predictionId;
    private @Nullable String labelId;

    /** Labels for a row other than the first; −1 once a prediction has been for one. */
    private long labelsOfRows;

    Matching(Tally<Count> counts) {
        this.counts = counts;
    }

    /** Takes the id of a prediction that found no label. */
    void waits(String id) {
        predictionId = id;
    }

    /** Takes the id of a label that found no prediction. */
    void unmatched(String id) {
        labelId = id;
        labelsOfRows += labelsOfRows >= 0 && Ids.hasRow(id) ? 1 : 0;
    }

    /** Takes the id of a prediction, or of a label that found one. */
    void known(String id) {
        labelsOfRows = Ids.hasRow(id) ? -1 : labelsOfRows;
    }

    /** For a source without an end, after each record. */
    void advance(int window) {
        Counts fresh = now().since(newer);
        if (fresh.predictions() >= window
                && fresh.labelled() + fresh.unmatched() >= Math.max(UNMATCHED_PER_MATCH, window / 5)) {
            older = newer;
            newer = now();
        }
    }

    private Counts now() {
        return new Counts(counts.count(Count.PREDICTIONS), counts.count(Count.LABELLED), counts.count(Count.UNMATCHED));
    }

    /**
     * Null if labels find their predictions.
     *
     * @param ended whether no further record can mend it
     * @param defaults whether a prediction that finds no label gets one all the same, so that each miss is a wrong label
     * @param matters whether it matters that this share of the predictions may lack their labels
     */
    @Nullable
    Suspicion suspicion(boolean ended, boolean defaults, DoublePredicate matters) {
        // Labels whose predictions were all rejected say nothing about the ids.
        if (counts.count(Count.UNMATCHED) == 0 || (predictionId == null && labelsOfRows <= 0)) {
            return null;
        }
        if (labelsOfRows > 0 && 20 * labelsOfRows >= counts.count(Count.LABELLED) && counts.count(Count.LABELLED) > 0) {
            return new Suspicion(
                    true,
                    () ->
                            "Labels come as lists, which are read as one label for each row of a request, but no prediction has"
                                    + " several rows. If they are one-hot, give --lists one-hot; if they name several classes, --lists set.");
        }
        Counts lately = now().since(older);
        boolean weak = lately.leastUnmatched()
                >= Math.max(ended ? 1 : Suspicion.MANY, UNMATCHED_PER_MATCH * lately.labelled());
        boolean defaulted = defaults
                && counts.count(Count.UNLABELLED) > 0
                && lately.unmatched() > Suspicion.MANY + lately.labelled();
        if (!weak && !defaulted) {
            long alone = Math.min(lately.unmatched(), counts.count(Count.UNLABELLED) + counts.count(Count.WAITING));
            return ended && alone >= Math.max(Suspicion.MANY, lately.labelled() / 4)
                    ? new Suspicion(
                            false,
                            () -> "Many labels and predictions have found no partner: "
                                    + Figures.count(lately.unmatched()) + " and "
                                    + Figures.count(lately.predictions() - lately.labelled()) + "." + advice())
                    : null;
        }
        return new Suspicion(
                matters.test((double) lately.unmatched() / (double) Math.max(1, lately.predictions())),
                () -> "Most labels have found no prediction: " + Figures.count(lately.unmatched()) + " have not, and "
                        + Figures.count(lately.labelled()) + " have."
                        + (defaults ? " Their predictions may be getting the default label." : "") + advice());
    }

    private String advice() {
        return (predictionId == null || labelId == null
                        ? ""
                        : " A prediction without a label has the id " + Ids.quote(predictionId)
                                + ", and a label without a prediction " + Ids.quote(labelId) + ".")
                + (predictionId != null && Ids.hasRow(predictionId)
                        ? " If the field 'row' is no row of a request, give --row none."
                        : "")
                + " Check --id and --labels-id, and that both sides spell the ids alike and cover the same period.";
    }

    @Override
    public void save(StateWriter out) {
        newer.save(out);
        older.save(out);
        out.whole(labelsOfRows).text(predictionId).text(labelId);
    }

    @Override
    public void load(StateReader in) {
        newer = Counts.load(in);
        older = Counts.load(in);
        labelsOfRows = in.whole();
        predictionId = in.optionalText();
        labelId = in.optionalText();
    }
}
