package dev.ville.engine;

import dev.ville.model.Sample;
import dev.ville.model.UnusableRecord;
import dev.ville.state.Section;
import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import dev.ville.state.Stored;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** What an epoch's samples have looked like, to notice a producer's mistake that would pass for a bad model. */
final class Habits implements Stored {
    private static final int MOST_CLASSES = 8;

    private final Set<String> predicted = new TreeSet<>();
    private final Set<String> labelled = new TreeSet<>();
    private boolean shareAClass;
    private int width;

    /** How many samples in a row only other models have answered. */
    private long withoutChampion;

    /** Refuses an array of features whose length is not that of the first. Its places would mean other things. */
    void check(Sample sample) {
        if (width > 0 && sample.width() > 0 && sample.width() != width) {
            throw new UnusableRecord(
                    UnusableRecord.Reason.INVALID_VALUE,
                    "features has " + sample.width() + " values, but this monitor's samples have " + width
                            + "; if the model's inputs have changed, reset the monitor");
        }
    }

    void noteFeatures(Sample sample) {
        width = width == 0 ? sample.width() : width;
    }

    void noteClasses(String prediction, String label) {
        if (shareAClass) {
            return;
        }
        shareAClass = prediction.equals(label) || labelled.contains(prediction) || predicted.contains(label);
        if (shareAClass) {
            predicted.clear();
            labelled.clear();
        } else if (predicted.size() < MOST_CLASSES && labelled.size() < MOST_CLASSES) {
            predicted.add(prediction);
            labelled.add(label);
        }
    }

    void noteChampion(boolean asked) {
        withoutChampion = asked ? 0 : withoutChampion + 1;
    }

    long withoutChampion() {
        return withoutChampion;
    }

    List<String> warnings() {
        if (predicted.size() + labelled.size() <= 2) {
            return List.of();
        }
        return List.of("The predictions (" + quoted(predicted) + ") and the labels (" + quoted(labelled)
                + ") share no class, so every sample counts as an error. Check that both spell the classes alike.");
    }

    private static String quoted(Set<String> classes) {
        return classes.stream().map(UnusableRecord::quote).collect(Collectors.joining(", "));
    }

    @Override
    public void save(StateWriter out) {
        out.whole(width).flag(shareAClass).list(predicted, out::text).list(labelled, out::text);
        if (withoutChampion > 0) {
            out.section(Section.UNASKED, to -> to.whole(withoutChampion));
        }
    }

    @Override
    public void load(StateReader in) {
        width = in.smallWhole();
        shareAClass = in.flag();
        predicted.addAll(in.list(in::text));
        labelled.addAll(in.list(in::text));
        withoutChampion = Objects.requireNonNullElse(in.optional(Section.UNASKED, StateReader::whole), 0L);
    }
}
