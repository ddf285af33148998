package dev.ville.reference;

import dev.ville.config.Keys;
import dev.ville.error.InputException;
import java.util.ArrayList;
import java.util.Optional;
import java.util.Set;

/** Tells from the values whether a model gives classes or numbers. */
final class Task {
    /** Whole numbers with no more values than this are classes, as ratings are. */
    private static final int FEW_CLASSES = 20;

    /** With more values than this, whole numbers whose misses are near may as well be counts. */
    private static final int RATINGS = 5;

    /** Among many whole numbers, a classifier hits the label at least this often, and a regression under half as often. */
    private static final double OFTEN_EQUAL = 0.3;

    private static final double PLAIN_CORRELATION = 0.3;

    private Task() {}

    /**
     * Empty if the rows hold too little to tell, which the replay will then explain.
     *
     * @param paired whether the labels are of the same rows as the predictions
     */
    static Optional<Finding> loss(
            Column predictions, Column probabilities, Column labels, Column losses, boolean paired) {
        if (!losses.isEmpty() && (labels.isEmpty() || (predictions.isEmpty() && probabilities.isEmpty()))) {
            return Set.of("0", "1").containsAll(losses.distinct())
                    ? found("zero-one", "The rows give their own loss, which is 0 or 1.")
                    : found("given", "The rows give their own loss.");
        }
        if (labels.isEmpty() || (predictions.isEmpty() && probabilities.isEmpty())) {
            return Optional.empty();
        }
        int values = labels.distinct().size();
        String classes = "The labels are classes, so the risk is the error rate.";
        String numbers = "The labels and the predictions are quantities, so the risk is the mean absolute error.";
        if (!probabilities.isEmpty() || !labels.isNumeric() || !predictions.isNumeric() || values <= 2) {
            return found("zero-one", classes);
        }
        if (predictions.hasFractions() || (labels.hasFractions() && values > FEW_CLASSES)) {
            return found("absolute", numbers);
        }
        if (values <= FEW_CLASSES && (values <= RATINGS || !paired || missesAtRandom(labels, predictions))) {
            return Optional.of(new Finding(
                    Keys.LOSS.name(),
                    null,
                    "zero-one",
                    "The labels are " + values + " numbers, which are taken for classes, so the risk is the error rate."
                            + " For quantities, give --loss absolute.",
                    true));
        }
        if (paired) {
            Agreement agreement = Agreement.of(labels, predictions);
            if (agreement.equal() < OFTEN_EQUAL / 2 && agreement.correlation() >= PLAIN_CORRELATION) {
                return found("absolute", numbers);
            }
            if (agreement.equal() >= OFTEN_EQUAL && missesAtRandom(labels, predictions)) {
                return found("zero-one", classes);
            }
        }
        throw new InputException("the labels are many whole numbers, which may be classes or quantities."
                + " Say which with --loss zero-one or --loss absolute.");
    }

    /** A count that is wrong is still near its label, and a class that is wrong is not. */
    private static boolean missesAtRandom(Column labels, Column predictions) {
        var missed = new Column("", new ArrayList<>());
        var instead = new Column("", new ArrayList<>());
        labels.pairs(predictions, (label, predicted) -> {
            if (!label.equals(predicted)) {
                missed.values().add(label);
                instead.values().add(predicted);
            }
        });
        return !(Agreement.of(missed, instead).correlation() >= PLAIN_CORRELATION);
    }

    private static Optional<Finding> found(String loss, String why) {
        return Optional.of(new Finding(Keys.LOSS.name(), null, loss, why, !loss.equals(Keys.LOSS.byDefault())));
    }
}
