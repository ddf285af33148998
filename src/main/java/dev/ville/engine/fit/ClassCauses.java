package dev.ville.engine.fit;

import dev.ville.engine.fit.ClassTable.Entry;
import dev.ville.model.UnusableRecord;
import dev.ville.model.Values;
import dev.ville.report.Reasons;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The known causes of classes that do not fit, the more telling first.
 *
 * <p>Where classes are compared as they are, another spelling only adds errors. It hides them if it is also another
 * class's, or if all that is not positive counts as negative.
 *
 * @param agreed whether any prediction has equalled its label
 * @param byColumns whether the model gives a probability for each class
 * @param bySingle whether it gives only that of the positive class
 */
record ClassCauses(
        ClassTable table, Reading reading, boolean agreed, boolean byColumns, boolean bySingle, long nullPairs) {
    private static final List<Function<ClassCauses, @Nullable Suspicion>> CAUSES = List.of(
            ClassCauses::scores,
            ClassCauses::lists,
            ClassCauses::disjoint,
            ClassCauses::shifted,
            ClassCauses::noPositive,
            ClassCauses::nulls,
            ClassCauses::unnamed,
            ClassCauses::respelled,
            ClassCauses::thirdClass);

    /** One that can hide errors goes before any that cannot. */
    @Nullable
    Suspicion likeliest() {
        Suspicion first = null;
        for (Function<ClassCauses, @Nullable Suspicion> cause : CAUSES) {
            Suspicion found = cause.apply(this);
            if (found != null && found.hidesErrors()) {
                return first == null ? found : new Suspicion(true, first.sentence());
            }
            first = first == null ? found : first;
        }
        return first;
    }

    private boolean againstRest() {
        return reading.needsPositive(bySingle);
    }

    private boolean isNotable(long count) {
        return Suspicion.isNotable(count, table.samples);
    }

    /** Where the values themselves name the cause, one sample in twenty is enough. */
    private boolean isSomeShare(long count) {
        return count >= Suspicion.MANY || (count > 0 && 20 * count >= table.samples);
    }

    private @Nullable Entry any(Predicate<Entry> test) {
        for (Entry entry : table.entries) {
            if (test.test(entry)) {
                return entry;
            }
        }
        return null;
    }

    private @Nullable Suspicion scores() {
        Entry fraction = table.find(ClassTable.FRACTION);
        if (fraction == null || bySingle) {
            return null;
        }
        if (fraction.isOnlyPredicted() && isSomeShare(fraction.predicted.run)) {
            return new Suspicion(
                    againstRest(),
                    () -> "Predictions such as " + fraction.quote()
                            + " are scores" + (agreed ? "" : ", so they and the labels" + Reasons.SHARE_NO_CLASS)
                            + ". Name that field with --probability, and add"
                            + " --probability-is logit if they are logits. For quantities use --loss absolute.");
        }
        return fraction.labelled.seen && !agreed && table.samples > 2
                ? new Suspicion(
                        againstRest(),
                        () -> "Labels such as " + fraction.quote()
                                + " look like quantities, and no prediction has equalled one. Use --loss absolute or --loss squared.")
                : null;
    }

    private @Nullable Suspicion lists() {
        Entry list =
                any(entry -> (entry.key.equals(ClassTable.LIST) || (againstRest() && entry.key.equals(ClassTable.SET)))
                        && table.samples - entry.last <= reading.memory());
        if (list == null) {
            return null;
        }
        return new Suspicion(
                againstRest(),
                () -> "Values such as " + list.quote() + " list several classes, and each list counts as one class"
                        + (againstRest()
                                ? " that is never the positive one. Give a 0 or 1 for that class alone."
                                : ", as it is written. If their order does not matter, give --lists set."));
    }

    /** Whole numbers whose ranges differ by one at both ends. */
    private @Nullable Suspicion shifted() {
        var predicted = new DoubleSummaryStatistics();
        var labelled = new DoubleSummaryStatistics();
        for (Entry entry : table.entries) {
            if (entry.predicted.seen && !Double.isNaN(entry.number)) {
                predicted.accept(entry.number);
            }
            if (entry.labelled.seen && !Double.isNaN(entry.number)) {
                labelled.accept(entry.number);
            }
        }
        double step = labelled.getMin() - predicted.getMin();
        if (table.isFull()
                || Math.abs(step) != 1
                || labelled.getMax() - predicted.getMax() != step
                || predicted.getCount() < 2) {
            return null;
        }
        double spare = step > 0 ? predicted.getMin() : predicted.getMax();
        if (any(entry -> entry.number == spare && (entry.predicted.run > 2 || isSomeShare(entry.predicted.run)))
                == null) {
            return null;
        }
        return new Suspicion(
                true,
                () -> sides() + " are one apart, so one side probably counts the classes from 0 and the other from 1. "
                        + advice());
    }

    private String sides() {
        return (byColumns ? "The probabilities' classes (" : "The predictions (")
                + table.quote(entry -> entry.predicted.seen) + ") and the labels ("
                + table.quote(entry -> entry.labelled.seen) + ")";
    }

    private String advice() {
        return "Say what the labels call each of the model's classes with --predicted-as, as in 0=no,1=yes"
                + (byColumns ? ", or name an array's places with --classes." : ".");
    }

    private @Nullable Suspicion noPositive() {
        if (!againstRest()) {
            return null;
        }
        if (!reading.isNamed()) {
            return lacksNegative(entry -> entry.labelled) || lacksNegative(entry -> entry.predicted)
                    ? new Suspicion(
                            true,
                            () -> "The classes are " + table.quote(entry -> true)
                                    + ", and '1' is taken for the positive one. Name the positive class with --positive-class, or rename one side's with --predicted-as.")
                    : null;
        }
        Entry positive = table.find(reading.positive());
        Entry alike = any(entry -> !entry.equals(positive)
                && isAlike(entry.key, reading.positive())
                && (positive == null || !positive.labelled.seen || entry.key.equalsIgnoreCase(positive.key))
                && isSomeShare(entry.labelled.run + entry.predicted.run));
        boolean twoOthers = (positive == null || !positive.labelled.seen)
                && table.entries.stream()
                                .filter(entry -> entry.labelled.seen && !entry.nullWord)
                                .count()
                        == 2;
        if (alike == null && !twoOthers) {
            return null;
        }
        return new Suspicion(
                true,
                () -> "The positive class is " + UnusableRecord.quote(reading.positive()) + ", so "
                        + (alike == null
                                ? "all the labels (" + table.quote(entry -> entry.labelled.seen) + ") count"
                                : alike.quote() + " counts")
                        + " as negative. Check --positive-class, and rename other spellings with --predicted-as or --labelled-as.");
    }

    /** Such as 1 and 2, of which the 1 would pass for the positive class while the 2 is rejected. */
    private boolean lacksNegative(Function<Entry, ClassTable.Side> side) {
        return any(entry -> side.apply(entry).seen && entry.number == 1) != null
                && any(entry -> side.apply(entry).seen && entry.number == 2) != null
                && any(entry -> side.apply(entry).seen && (entry.number == 0 || entry.number == -1)) == null;
    }

    /** Such as {@code Yes} or {@code Y} for {@code yes}. */
    private static boolean isAlike(String one, String other) {
        int length = Math.min(one.length(), other.length());
        return (length == 1 || one.length() == other.length())
                && Character.isLetter(one.charAt(0))
                && one.regionMatches(true, 0, other, 0, length);
    }

    /** Among words, {@code None} is a class like any other once it has been mistaken for another. */
    private @Nullable Suspicion nulls() {
        Entry word = any(entry -> entry.nullWord && table.samples - entry.last <= reading.memory());
        if (word == null) {
            return null;
        }
        boolean amongNumbers = any(entry -> !entry.nullWord && Double.isNaN(entry.number)) == null;
        boolean paired = nullPairs >= (amongNumbers ? Suspicion.MANY : reading.window() / 10);
        boolean unmatched = !word.predicted.seen || !word.labelled.seen;
        if (!paired && !amongNumbers && !(unmatched && isSomeShare(word.labelled.run + word.predicted.run))) {
            return null;
        }
        boolean many = isNotable(word.labelled.run + word.predicted.run);
        return new Suspicion(
                paired || (againstRest() && many) || (amongNumbers && !unmatched),
                () -> word.quote() + " counts as a class. If it stands for no value, give --null-values " + word.example
                        + "; if it is one, give it another name with --predicted-as and --labelled-as.");
    }

    private @Nullable Suspicion disjoint() {
        if (bySingle
                || agreed
                || table.entries.size() <= 2
                || any(entry -> entry.predicted.seen) == null
                || any(entry -> entry.labelled.seen) == null
                || any(entry -> entry.predicted.seen && entry.labelled.seen) != null
                || (reading.rate() && !reading.isNamed())) {
            return null;
        }
        return new Suspicion(
                true,
                () -> sides()
                        + Reasons.SHARE_NO_CLASS
                        + (reading.rate() ? ". " : ", so every sample counts as an error. ")
                        + advice());
    }

    private @Nullable Suspicion unnamed() {
        Predicate<Entry> unnamed = entry -> entry.isOnlyLabelled() && isSomeShare(entry.labelled.run);
        if (!byColumns || any(unnamed) == null || (reading.rate() && !reading.isNamed())) {
            return null;
        }
        return new Suspicion(
                reading.rate() && any(unnamed.and(entry -> entry.key.equals(reading.positive()))) != null,
                () -> "No probability is given for the labels' class " + table.quote(unnamed)
                        + ", so the model always errs there. " + advice());
    }

    /** A class that only one side has ever had, while the other has one that this side has lately lacked. */
    private @Nullable Suspicion respelled() {
        if (bySingle || (reading.rate() && !reading.isNamed())) {
            return null;
        }
        for (Entry predicted : table.entries) {
            for (Entry labelled : table.entries) {
                if (predicted.predicted.run > 0 && labelled.labelled.run > 0 && areRespelled(predicted, labelled)) {
                    return new Suspicion(
                            reading.rate(),
                            () -> "The model predicts "
                                    + table.quote(entry -> entry.equals(predicted) || entry.isOnlyPredicted())
                                    + ", which the labels lack, and the labels have "
                                    + table.quote(entry -> entry.equals(labelled)
                                            || entry.isOnlyLabelled()
                                            || (!predicted.labelled.seen && isNotable(entry.labelled.run)))
                                    + ", which the predictions have lately lacked. " + advice());
                }
            }
        }
        return null;
    }

    /** Where the two sides share two classes at most, a further one on a single side may be the positive class by another name. */
    private @Nullable Suspicion thirdClass() {
        if (!againstRest()
                || table.entries.stream()
                                .filter(entry -> entry.predicted.seen && entry.labelled.seen)
                                .count()
                        > 2) {
            return null;
        }
        boolean ofLabels = bySingle || reading.ofMisses();
        Function<Entry, ClassTable.Side> side = entry -> ofLabels ? entry.labelled : entry.predicted;
        long negatives = table.entries.stream()
                .filter(entry -> side.apply(entry).seen && !Values.standsFor(entry.key, reading.positive()))
                .count();
        Entry third = any(entry -> !entry.key.equals(reading.positive())
                && side.apply(entry).run >= Suspicion.MANY
                && (bySingle
                        ? !reading.isNamed() && entry.number == -1
                        : ofLabels ? entry.isOnlyLabelled() : entry.isOnlyPredicted()));
        if (third == null || negatives < 2) {
            return null;
        }
        return new Suspicion(
                true,
                () -> "Only the " + (ofLabels ? "labels" : "predictions") + " have " + third.quote()
                        + ", which counts as negative. Say which class it stands for with "
                        + (ofLabels ? "--labelled-as" : "--predicted-as")
                        + ", or give --null-values if it is none.");
    }

    private boolean areRespelled(Entry predicted, Entry labelled) {
        if (!(predicted.isOnlyPredicted() || labelled.isOnlyLabelled()) || predicted.nullWord || labelled.nullWord) {
            return false;
        }
        long least = Math.min(predicted.predicted.run, labelled.labelled.run);
        if (isAlike(predicted.key, labelled.key)) {
            return isSomeShare(least);
        }
        // A side that has only ever had one class says nothing of how it would spell another.
        if (!(predicted.isOnlyPredicted() && labelled.isOnlyLabelled())
                && table.entries.stream()
                                .filter(entry -> (predicted.isOnlyPredicted() ? entry.labelled : entry.predicted).seen)
                                .count()
                        < 2) {
            return false;
        }
        if (reading.rate() && !labelled.key.equals(reading.positive()) && !predicted.key.equals(reading.positive())) {
            return false;
        }
        // A positive class that is rare among the labels may be common, under another name, among the predictions.
        return reading.rate()
                ? isNotable(least)
                        || (labelled.isOnlyLabelled()
                                && predicted.isOnlyPredicted()
                                && isNotable(predicted.predicted.run))
                : !table.isFull() && isNotable(least);
    }
}
