package dev.ville.engine.fit;

import dev.ville.model.Sample;
import dev.ville.model.Served;
import dev.ville.model.Values;
import dev.ville.model.loss.Loss;
import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import dev.ville.state.Stored;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Judges whether the predicted classes and the labels mean the same things.
 *
 * <p>A model may well never predict a rare class, or have a class of its own such as {@code unsure}. What gives a
 * misreading away is a class on each side that the other side lacks, or values that are no classes at all.
 */
final class ClassFit implements Stored {
    private static final int MOST_FEW = 6;

    private final ClassTable table = new ClassTable();

    /** Whether any prediction has equalled its label. */
    private boolean agreed;

    /** What the last output was: a probability for each class, or that of the positive class alone. */
    private boolean byColumns;

    private boolean bySingle;

    /** Samples that had the same word for null on both sides, since such a word last met a class. */
    private long nullPairs;

    /** Among many classes: by how much labels one above, or one below, their predictions have lately led all others. */
    private int above;

    private int below;

    /** How many classes there were when they were last found plain. They stay so until a class or a kind of output is new. */
    private int plainSize = -1;

    /** Reads {@code t} and {@code f} as 1 and 0 where the other side has those, unless there are many classes. */
    Sample reconciled(Sample sample) {
        String label = sample.label();
        if (label == null
                || label.length() > 1
                || (label.charAt(0) <= '9' && isPlainDigit(sample))
                || table.entries.size() > MOST_FEW) {
            return sample;
        }
        boolean letter = isLetter(label);
        if (letter ? !says(sample, ClassFit::isBit) : !(isBit(label) && says(sample, ClassFit::isLetter))) {
            return sample;
        }
        return sample.answered(Values.asBit(label), null)
                .withOutputs(output -> output.prediction() == null
                        ? output
                        : output.withPrediction(Values.asBit(output.prediction())));
    }

    /** Rules out the usual sample at a glance. */
    private static boolean isPlainDigit(Sample sample) {
        String prediction = sample.served().prediction();
        return prediction != null
                && prediction.charAt(0) <= '9'
                && sample.models().isEmpty();
    }

    private static boolean says(Sample sample, Predicate<String> test) {
        return says(sample.served(), test)
                || (!sample.models().isEmpty()
                        && sample.models().values().stream().anyMatch(output -> says(output, test)));
    }

    private static boolean says(Served output, Predicate<String> test) {
        String predicted = output.predictedClass();
        return predicted != null && test.test(predicted);
    }

    private static boolean isBit(String name) {
        return name.length() == 1 && (name.charAt(0) | 1) == '1';
    }

    private static boolean isLetter(String name) {
        return !isBit(name) && isBit(Values.asBit(name));
    }

    /** Takes a sample that counted, or what could be read of one that was refused. */
    void note(Served output, @Nullable String label, Reading reading) {
        if (!reading.input().isOfClasses()) {
            return;
        }
        Served read = reading.input() == Loss.Input.CLASS || output.prediction() == null
                ? output
                : output.withPrediction(null);
        String predicted = read.predictedClass();
        table.samples++;
        table.forget(reading.memory());
        if (predicted != null || read.probability() != null) {
            byColumns = predicted != null && read.prediction() == null;
            plainSize = bySingle == (predicted == null) ? plainSize : -1;
            bySingle = predicted == null;
        }
        if (predicted != null && predicted.equals(label)) {
            table.noteAgreed(predicted, reading.positive());
        } else {
            table.note(predicted, true, reading.positive());
            table.note(label, false, reading.positive());
        }
        if (label != null && predicted != null) {
            notePair(predicted, label, read);
        }
    }

    private void notePair(String predicted, String label, Served output) {
        boolean same = predicted.equals(label);
        agreed |= same;
        if (!same && byColumns && output.probabilities().containsKey(label)) {
            table.noteNamed(label);
        }
        if (Values.isNullWord(label) || Values.isNullWord(predicted)) {
            nullPairs = same ? nullPairs + 1 : 0;
        }
        if (table.isFull()) {
            double step = same ? 0 : Values.number(label) - Values.number(predicted);
            above = lead(above, step == 1);
            below = lead(below, step == -1);
        }
    }

    private static int lead(int lead, boolean gains) {
        return Math.max(0, Math.min(4 * Suspicion.MANY, lead + (gains ? 1 : -1)));
    }

    List<String> names() {
        return table.entries.stream().map(entry -> entry.key).toList();
    }

    /** The likeliest cause of a misfit; null if there is none. */
    @Nullable
    Suspicion suspicion(Reading reading) {
        if (table.entries.size() == plainSize || isPlain(reading)) {
            plainSize = table.entries.size();
            return null;
        }
        return new ClassCauses(table, reading, agreed, byColumns, bySingle, nullPairs).likeliest();
    }

    /** Whether labels are mostly one away from their predictions, among more classes than the table holds. */
    @Nullable
    Suspicion offByOne() {
        if (Math.max(above, below) < 2 * Suspicion.MANY) {
            return null;
        }
        String direction = above > below ? "above" : "below";
        return new Suspicion(
                false,
                () -> "Most labels are exactly one " + direction
                        + " their prediction, so one side probably counts the classes"
                        + " from 0 and the other from 1. Say what the labels call each class with --predicted-as, or --classes for an array.");
    }

    /** The usual case, told without allocating: every class has been on both sides, or the labels are 0 and 1. */
    private boolean isPlain(Reading reading) {
        boolean positive = !reading.needsPositive(bySingle);
        for (ClassTable.Entry entry : table.entries) {
            boolean fits =
                    bySingle ? entry.number == 0 || entry.number == 1 : entry.predicted.seen && entry.labelled.seen;
            if (!fits || !entry.isClass() || entry.nullWord) {
                return false;
            }
            positive |= entry.key.equals(reading.positive())
                    && (reading.isNamed() || table.entries.size() == 1 || table.find("0") != null);
        }
        return positive;
    }

    @Override
    public void save(StateWriter out) {
        table.save(out);
        out.flag(agreed)
                .flag(byColumns)
                .flag(bySingle)
                .whole(nullPairs)
                .whole(above)
                .whole(below);
    }

    @Override
    public void load(StateReader in) {
        table.load(in);
        agreed = in.flag();
        byColumns = in.flag();
        bySingle = in.flag();
        nullPairs = in.whole();
        above = in.smallWhole();
        below = in.smallWhole();
    }
}
