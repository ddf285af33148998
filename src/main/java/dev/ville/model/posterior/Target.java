package dev.ville.model.posterior;

import dev.ville.model.Served;
import dev.ville.model.Values;
import dev.ville.model.loss.LimitedLoss;
import dev.ville.model.loss.Probabilities;
import dev.ville.model.loss.TrainableLoss;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What a model predicts, and how its outputs become the scores that a {@link TrainableLoss} reads. */
public sealed interface Target {
    int outputs();

    int scores();

    /** The label as the loss's target; NaN if the model cannot predict it. */
    double encode(String label);

    void toScores(double[] outputs, double[] scores);

    /** Carries a gradient in the scores back to the outputs. */
    void toOutputGradient(double[] scoreGradient, double[] outputGradient);

    /** The loss that reads these scores, before its limits. */
    default TrainableLoss loss(LimitedLoss limits) {
        return this instanceof Classes classes ? limits.trainable().over(classes.names()) : limits.trainable();
    }

    /** What a model with these scores says, as a served model would. */
    Served output(double[] scores);

    /** One logit per class. If there is one output fewer, the first logit is fixed at 0. */
    record Classes(List<String> names, int outputs) implements Target {
        /** Two classes get one output, which halves the weights. */
        public Classes(List<String> names) {
            this(names, names.size() == 2 ? 1 : names.size());
        }

        public Classes {
            names = List.copyOf(names);
            if (names.size() < 2) {
                throw new IllegalArgumentException("a classifier needs two classes or more");
            }
            if (outputs != names.size() && outputs != names.size() - 1) {
                throw new IllegalArgumentException(names.size() + " classes cannot have " + outputs + " outputs");
            }
        }

        @Override
        public int scores() {
            return names.size();
        }

        @Override
        public double encode(String label) {
            int place = names.indexOf(label);
            return place < 0 ? Double.NaN : place;
        }

        @Override
        public void toScores(double[] outputs, double[] scores) {
            scores[0] = 0;
            System.arraycopy(outputs, 0, scores, scores() - outputs(), outputs());
        }

        @Override
        public void toOutputGradient(double[] scoreGradient, double[] outputGradient) {
            System.arraycopy(scoreGradient, scores() - outputs(), outputGradient, 0, outputs());
        }

        @Override
        public Served output(double[] scores) {
            double[] shares = new double[scores.length];
            Probabilities.softmax(scores, 1, shares);
            Map<String, Double> probabilities = new LinkedHashMap<>();
            for (int k = 0; k < shares.length; k++) {
                probabilities.put(names.get(k), Math.min(1, shares[k]));
            }
            return new Served(names.get(Probabilities.highest(scores)), null, probabilities, null);
        }
    }

    /** One number, which the model predicts in standardised units. */
    record Quantity(Scaling scaling) implements Target {
        @Override
        public int outputs() {
            return 1;
        }

        @Override
        public int scores() {
            return 1;
        }

        @Override
        public double encode(String label) {
            double number = Values.number(label);
            return Double.isFinite(number) ? number : Double.NaN;
        }

        @Override
        public void toScores(double[] outputs, double[] scores) {
            scores[0] = scaling.centre() + scaling.scale() * outputs[0];
        }

        @Override
        public void toOutputGradient(double[] scoreGradient, double[] outputGradient) {
            outputGradient[0] = scaling.scale() * scoreGradient[0];
        }

        @Override
        public Served output(double[] scores) {
            return Served.ofPrediction(Double.toString(scores[0]));
        }
    }
}
