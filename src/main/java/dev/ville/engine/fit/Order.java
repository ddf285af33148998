package dev.ville.engine.fit;

import dev.ville.model.Clues;
import dev.ville.model.UnusableRecord;
import dev.ville.state.Section;
import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import dev.ville.state.Stored;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Judges by whichever times the records have whether the last of them are the latest. */
final class Order implements Stored {
    private final Chronology predictions = new Chronology();
    private final Chronology labels = new Chronology();

    /** Of predictions that have no time of their own: that of a field with no role, or else when they were sent. */
    private final Chronology implied = new Chronology();

    private String field = "";
    private boolean likely;

    void noteLabel(long millis, int window) {
        labels.note(millis, window);
    }

    void notePrediction(long millis, int window) {
        predictions.note(millis, window);
    }

    /** A null clue stands for the time at which the record was sent. */
    void noteImplied(long millis, Clues.@Nullable Time clue, int window) {
        field = clue == null ? "" : clue.field();
        likely = clue != null && clue.likely();
        implied.note(millis, window);
    }

    /** A {@code finite} source can be sorted, and its labels may all come first. */
    @Nullable
    Suspicion suspicion(boolean finite, boolean labelsCameFirst) {
        if (predictions.isOutOfOrder(finite)) {
            boolean backwards = predictions.runsBackwards(finite);
            return disorder(
                    true,
                    () -> backwards ? "The times run backwards" : "The times are out of order",
                    () -> remedy(finite)
                            + "; or, if they are in order and that field means something else, give --time none."
                            + (finite || backwards
                                    ? ""
                                    : " After a backlog that was read one partition at a time, this ends by itself."));
        }
        // Any date may be shuffled among the rows, but one that falls from row to row is what they were sorted by.
        boolean backwards = implied.runsBackwards(finite);
        if (backwards || (finite && likely && implied.isOutOfOrder(true))) {
            return disorder(
                    backwards,
                    () -> (field.isEmpty() ? "The records' timestamps" : "The times in " + UnusableRecord.quote(field))
                            + (backwards ? " run backwards" : " are out of order"),
                    () -> field.isEmpty()
                            ? remedy(false) + "."
                            : remedy(finite)
                                    + ", and name that field with --time; or give --time none if it is not the samples' time.");
        }
        // A label may bear the time of its prediction, and those are shuffled by their delays.
        if (labels.runsBackwards(finite) && (!labelsCameFirst || (predictions.isEmpty() && implied.isEmpty()))) {
            return disorder(
                    true,
                    () -> "The labels' times run backwards"
                            + (labelsCameFirst ? ", and the predictions have none" : ""),
                    () -> labelsCameFirst
                            ? "Put the predictions oldest first, and then give --labels-time none; or give them their times, and --sort."
                            : remedy(finite) + ".");
        }
        return null;
    }

    private static String remedy(boolean finite) {
        return finite ? "Give --sort" : "Reset the monitor and send the records in order, a file with --sort";
    }

    private static Suspicion disorder(boolean hidesErrors, Supplier<String> finding, Supplier<String> remedy) {
        return new Suspicion(
                hidesErrors,
                () -> finding.get() + ", so the recent figures may not be those of the latest samples. "
                        + remedy.get());
    }

    @Override
    public void save(StateWriter out) {
        if (!predictions.isEmpty()) {
            out.section(Section.CHRONOLOGY, predictions::save);
        }
        if (!labels.isEmpty()) {
            out.section(Section.LABEL_CHRONOLOGY, labels::save);
        }
        if (!implied.isEmpty()) {
            out.section(
                    Section.IMPLIED_CHRONOLOGY,
                    to -> implied.save(to.text(field).flag(likely)));
        }
    }

    @Override
    public void load(StateReader in) {
        in.into(Section.CHRONOLOGY, predictions);
        in.into(Section.LABEL_CHRONOLOGY, labels);
        var unused = in.optional(Section.IMPLIED_CHRONOLOGY, from -> {
            field = from.text();
            likely = from.flag();
            return from.into(implied);
        });
    }
}
