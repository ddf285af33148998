package dev.ville.report;

import java.util.Locale;

/** What a monitor counts, over all its epochs. */
public enum Count {
    RECORDS("Records that were taken, each row of a batch counting as one."),
    SAMPLES("Samples that the monitor's series has taken."),
    UNLABELLED("Samples that had no label, or got none in time."),
    UNSCORED("Labelled samples that had no prediction to measure."),
    EXCLUDED("Labelled samples that did not meet the loss's condition."),
    UNSEGMENTED("Samples that count in the whole only: their segment is past the cap, or is not known."),
    DUPLICATES("Records that repeated an id, corrections included. They change no sum."),
    CORRECTIONS("Repeats of an id that gave another label."),
    IGNORED("Records that hold no sample: deletes, tombstones, empty labels, and requests that nothing needs."),
    REREAD("Records that Kafka delivered again after the offsets were lost or moved back. They change nothing."),
    UNUSABLE("Outputs of single models that could not be used, in samples that count for the others."),
    UNASKED("Samples that only other models than the champion answered."),
    EARLIER_EPOCH("Predictions that were still pending when their epoch ended. They count in no later one."),
    PENDING("Predictions that count later: they wait for their label, or for earlier predictions."),
    PREDICTIONS("Predictions that came, with their label or to wait for it, usable or not."),
    LABELLED("Usable predictions that got their label in time."),
    LATE("Labels that came after their prediction's wait."),
    WAITING("Predictions that wait for a label now."),
    UNMATCHED("Labels whose prediction has not come."),
    ORPHANED("Those of them that look like samples whose prediction is missing.");

    private final String help;

    Count(String help) {
        this.help = help;
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    public String help() {
        return help;
    }

    public boolean canFall() {
        return this == PENDING || this == WAITING || this == UNMATCHED || this == ORPHANED;
    }

    /** Whether it says anything only where labels come in records of their own. */
    public boolean isOfJoin() {
        return compareTo(PREDICTIONS) >= 0;
    }

    /** Whether the first release's records lack it. */
    public boolean isOptional() {
        return this == ORPHANED || (compareTo(UNUSABLE) >= 0 && !isOfJoin());
    }
}
