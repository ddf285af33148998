package dev.ville.engine.fit;

import dev.ville.model.Served;
import dev.ville.model.UnusableRecord;
import dev.ville.model.Values;
import dev.ville.model.loss.Loss;
import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import dev.ville.state.Stored;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** Judges whether a single probability is that of the positive class, and whether scores by class are for one answer. */
final class ScoreFit implements Stored {
    private static final int FEW = 50;
    private static final double LARGEST_SUM = 1.2;

    /** How many negative predictions came with a probability, up to a few; and by how many those above ½ have lately led. */
    private int negatives;

    private int lead;

    /** One cut-off, however high, keeps these two apart. */
    private double highestNegative = Double.NEGATIVE_INFINITY;

    private double lowestPositive = Double.POSITIVE_INFINITY;

    /** The samples without a prediction, until one has a probability under ½, and their negative labels. */
    private long high;

    private long highAndNegative;

    /** Grows while over a tenth of the scores by class add up to more than probabilities can; −1 once one has been a logit. */
    private int overOne;

    void note(Served output, @Nullable String label, Reading reading) {
        Double probability = output.probability();
        String prediction = output.prediction();
        if (!output.probabilities().isEmpty() && prediction == null && reading.input() == Loss.Input.CLASS) {
            noteByClass(output.probabilities().values());
        }
        if (probability == null || !output.probabilities().isEmpty()) {
            return;
        }
        if (prediction == null && label != null && reading.input().isOfClasses()) {
            high = high < 0 || probability < 0.5 ? -1 : high + 1;
            highAndNegative = high < 0 ? 0 : highAndNegative + (Values.standsFor(label, reading.scored()) ? 0 : 1);
        } else if (prediction != null && reading.input() == Loss.Input.PROBABILITY) {
            noteBeside(probability, Values.standsFor(prediction, reading.scored()));
        }
    }

    private void noteByClass(Collection<Double> scores) {
        double sum = 0;
        for (double score : scores) {
            sum += score >= 0 && score <= 1 ? score : Double.NaN;
        }
        overOne = overOne < 0 || Double.isNaN(sum)
                ? -1
                : Math.max(0, Math.min(FEW * FEW, overOne + (sum > LARGEST_SUM ? FEW / 5 : -1)));
    }

    private void noteBeside(double probability, boolean positive) {
        if (positive) {
            lowestPositive = Math.min(lowestPositive, probability);
        } else {
            highestNegative = Math.max(highestNegative, probability);
            negatives = Math.min(Suspicion.MANY, negatives + 1);
            lead = Math.max(0, Math.min(FEW, lead + (int) Math.signum(probability - 0.5)));
        }
    }

    @Nullable
    Suspicion suspicion(Reading reading) {
        boolean apart = negatives == Suspicion.MANY && highestNegative < lowestPositive && lowestPositive <= 1;
        if (lead >= Math.max(2, negatives) && !apart) {
            return new Suspicion(
                    true,
                    () -> "The probability is mostly above 0.5 where the prediction is not the positive class, "
                            + UnusableRecord.quote(reading.scored())
                            + ". If it is the confidence in the predicted class, give --probability-is confidence."
                            + " If it is another class's probability, name that with --positive-class.");
        }
        if (overOne > FEW / 5) {
            return new Suspicion(
                    true,
                    () ->
                            "A row's scores lie between 0 and 1 and add up to far more than 1, and only the highest counts. If they are"
                                    + " for several tags or rows, log the predicted classes. If the highest is the answer, give --probability-is logit.");
        }
        if (high >= FEW && 4 * highAndNegative >= high) {
            return new Suspicion(
                    true,
                    () ->
                            "No probability has been under 0.5, although many labels are negative. If it is the confidence in a"
                                    + " prediction, name that with --prediction, and give --probability-is confidence.");
        }
        return null;
    }

    boolean isEmpty() {
        return negatives == 0 && high == 0 && lowestPositive > 1 && overOne == 0;
    }

    @Override
    public void save(StateWriter out) {
        out.whole(negatives)
                .whole(lead)
                .number(highestNegative)
                .number(lowestPositive)
                .whole(high)
                .whole(highAndNegative)
                .whole(overOne);
    }

    @Override
    public void load(StateReader in) {
        negatives = in.smallWhole();
        lead = in.smallWhole();
        highestNegative = in.number();
        lowestPositive = in.number();
        high = in.whole();
        highAndNegative = in.whole();
        overOne = in.smallWhole();
    }
}
