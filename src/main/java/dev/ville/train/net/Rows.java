package dev.ville.train.net;

import dev.ville.model.Example;
import dev.ville.model.posterior.FeatureEncoder;
import dev.ville.model.posterior.Model;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Encoded samples. Those whose label the model cannot predict score the top loss anyway, and are only counted. */
public final class Rows {
    /** The inputs that are not zero, and the label as the loss's target. */
    static final class Row {
        final int[] places;
        final float[] values;
        final double target;

        private Row(FeatureEncoder.Inputs inputs, double target) {
            this.target = target;
            places = Arrays.copyOf(inputs.places, inputs.size);
            values = new float[inputs.size];
            for (int i = 0; i < values.length; i++) {
                values[i] = (float) inputs.values[i];
            }
        }
    }

    private final List<Row> rows = new ArrayList<>();
    private final int samples;
    private double squares;
    private double largestSquare;

    public Rows(Model model, List<Example> examples) {
        samples = examples.size();
        for (Example example : examples) {
            double target = model.target().encode(example.label());
            if (!Double.isNaN(target)) {
                var row = new Row(model.encoder().encode(example.features()), target);
                double square = Matrices.dot(row.values, row.values);
                squares += square;
                largestSquare = Math.max(largestSquare, square);
                rows.add(row);
            }
        }
    }

    Row get(int place) {
        return rows.get(place);
    }

    /** The loss's target in the row at this place. */
    public double target(int place) {
        return rows.get(place).target;
    }

    public int size() {
        return rows.size();
    }

    /** All the samples, with those that have no row. */
    public int samples() {
        return samples;
    }

    /** The mean loss over all samples, from the mean over the rows, both in units of the top loss. */
    public double withUnknown(double risk) {
        return (risk * size() + samples - size()) / samples;
    }

    /** The mean over all samples of what is 0 for those that have no row, from its mean over the rows. */
    public double overAll(double mean) {
        return mean * size() / samples;
    }

    /** The mean of ‖x‖², without the constant input. */
    public double meanSquare() {
        return squares / size() - 1;
    }

    /** The largest ‖x‖ here, with the constant input. */
    public double largestNorm() {
        return Math.sqrt(largestSquare);
    }
}
