package dev.ville.engine.fit;

import dev.ville.config.Names;
import dev.ville.model.Sample;
import dev.ville.model.Served;
import dev.ville.model.UnusableRecord;
import dev.ville.model.Values;
import dev.ville.model.loss.Loss;
import dev.ville.report.Reasons;
import dev.ville.state.Section;
import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import dev.ville.state.Stored;
import java.util.List;
import java.util.Objects;

/** What an epoch's records have looked like, to notice a mistake in them that would pass for a good model or a bad one. */
public final class Habits implements Stored {
    final Order order = new Order();
    final RivalLabel rival = new RivalLabel();

    private final ClassFit classes = new ClassFit();
    private final ScoreFit scores = new ScoreFit();

    private int width;

    /** How many samples in a row only other models have answered. */
    private long withoutChampion;

    /** How many samples have come without the named class, in label or output; −1 once one has had it. */
    private long withoutNamed;

    /** Why the last ambiguous record was refused, and for how many more samples that stands. */
    private String ambiguity = "";

    private long ambiguityLeft;

    /** Refuses an array of features whose length is not that of the first. Its places would mean other things. */
    public void check(Sample sample) {
        if (width > 0 && sample.width() > 0 && sample.width() != width) {
            throw new UnusableRecord(
                    UnusableRecord.Reason.INVALID_VALUE,
                    "features has " + sample.width() + " values, but this monitor's samples have " + width
                            + "; if the model's inputs have changed, reset the monitor");
        }
    }

    /** The sample with the spellings made one that are plainly the same. */
    Sample reconciled(Sample sample, Reading reading) {
        boolean byLetter =
                reading.isNamed() && !Values.asBit(reading.positive()).equals(reading.positive());
        return byLetter || reading.input() == Loss.Input.NUMBER ? sample : classes.reconciled(sample);
    }

    /** Takes a sample that counts, with the served model's output. */
    void noteSample(Sample sample, Served output, Reading reading) {
        width = width == 0 ? sample.width() : width;
        ambiguityLeft = Math.max(0, ambiguityLeft - 1);
        if (sample.label() != null && !output.isNothing()) {
            classes.note(output, sample.label(), reading);
            scores.note(output, sample.label(), reading);
            if (reading.expectsNamed() && withoutNamed >= 0) {
                String named = reading.positive();
                boolean seen = Values.standsFor(sample.label(), named)
                        || named.equals(output.prediction())
                        || output.probabilities().containsKey(named);
                withoutNamed = seen ? -1 : withoutNamed + 1;
            }
        }
    }

    /** The values that were refused may be the ones that show how the others were misread. */
    void noteRefusal(Sample remains, UnusableRecord why, Reading reading) {
        if (why.reason() == UnusableRecord.Reason.AMBIGUOUS) {
            ambiguity = why.detail();
            ambiguityLeft = reading.window();
        } else if (why.reason() == UnusableRecord.Reason.INVALID_VALUE
                && !reading.isNamed()
                && (remains.label() != null || remains.served().prediction() != null)) {
            classes.note(remains.served(), remains.label(), reading);
        }
    }

    void noteChampion(boolean asked) {
        withoutChampion = asked ? 0 : withoutChampion + 1;
    }

    void addSuspicions(Reading reading, List<Suspicion> found) {
        Suspicion.addTo(found, classes.suspicion(reading));
        Suspicion.addTo(found, classes.offByOne());
        Suspicion.addTo(found, scores.suspicion(reading));
        Suspicion.addTo(found, rival.suspicion());
        if (withoutNamed >= Suspicion.MANY && found.stream().noneMatch(Suspicion::hidesErrors)) {
            found.add(new Suspicion(
                    true,
                    () -> "No label and no prediction has been the class " + UnusableRecord.quote(reading.positive())
                            + ", so nothing can count against it. If it is misspelled in positive-class, the nearest is "
                            + UnusableRecord.quote(Names.nearest(reading.positive(), classes.names())) + "."));
        }
        if (ambiguityLeft > 0) {
            found.add(new Suspicion(
                    true, () -> "Records are rejected because they can be read in two ways: " + ambiguity + "."));
        }
        if (withoutChampion > reading.window()) {
            found.add(new Suspicion(true, () -> Reasons.championIsGone(withoutChampion)));
        }
    }

    @Override
    public void save(StateWriter out) {
        out.whole(width).section(Section.CLASSES, classes::save);
        if (!scores.isEmpty()) {
            out.section(Section.SCORES, scores::save);
        }
        order.save(out);
        out.section(Section.RIVAL_LABEL, rival::save);
        if (ambiguityLeft > 0) {
            out.section(Section.AMBIGUITY, to -> to.whole(ambiguityLeft).text(ambiguity));
        }
        if (withoutChampion > 0) {
            out.section(Section.UNASKED, to -> to.whole(withoutChampion));
        }
        if (withoutNamed != 0) {
            out.section(Section.SIGHTED, to -> to.whole(withoutNamed));
        }
    }

    @Override
    public void load(StateReader in) {
        width = in.smallWhole();
        in.into(Section.CLASSES, classes);
        in.into(Section.SCORES, scores);
        order.load(in);
        in.into(Section.RIVAL_LABEL, rival);
        ambiguity = Objects.toString(
                in.optional(Section.AMBIGUITY, from -> {
                    ambiguityLeft = from.whole();
                    return from.text();
                }),
                "");
        withoutChampion = Objects.requireNonNullElse(in.optional(Section.UNASKED, StateReader::whole), 0L);
        withoutNamed = Objects.requireNonNullElse(in.optional(Section.SIGHTED, StateReader::whole), 0L);
    }
}
