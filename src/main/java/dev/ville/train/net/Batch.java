package dev.ville.train.net;

import java.util.Arrays;
import java.util.function.DoubleSupplier;
import java.util.function.IntToDoubleFunction;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.sampling.ArraySampler;
import org.apache.commons.rng.sampling.PermutationSampler;

/** The samples of one step, dealt into one reused matrix. A step's loss is Σ weight · loss over its rows. */
public final class Batch {
    public static final int SIZE = 256;

    public final Matrices.Matrix inputs;
    public final double[] targets = new double[SIZE];
    final double[] weights = new double[SIZE];

    private final int width;
    private final Rows rows;
    private final UniformRandomProvider random;
    private final int[] order;
    private IntToDoubleFunction factor = place -> 1;
    private float dropout;
    private int next;

    public Batch(int width, Rows rows, UniformRandomProvider random, Matrices matrices) {
        this.width = width;
        this.rows = rows;
        this.random = random;
        order = PermutationSampler.natural(rows.size());
        inputs = matrices.zeros(SIZE, width);
    }

    public Rows rows() {
        return rows;
    }

    /** Multiplies each sample's loss by a factor, by its place among the rows. */
    public Batch weighted(IntToDoubleFunction newFactor) {
        factor = newFactor;
        return this;
    }

    /** Hides each input but the constant with this chance in {@link #next}, and scales up the others to match. */
    public Batch dropping(double chance) {
        dropout = (float) chance;
        return this;
    }

    /** Deals the next samples, in an order that is shuffled for each pass. */
    public Batch next() {
        Arrays.fill(inputs.values, 0);
        for (int row = 0; row < SIZE; row++) {
            if (next == 0) {
                ArraySampler.shuffle(random, order);
            }
            deal(row, order[next], 1.0 / SIZE);
            if (dropout > 0) {
                drop(row, rows.get(order[next]).places);
            }
            next = (next + 1) % order.length;
        }
        inputs.upload();
        return this;
    }

    /** Deals every sample once, weighted for the mean over all rows, and adds up what {@code each} batch gives. */
    double sumOverAll(DoubleSupplier each) {
        double sum = 0;
        for (int first = 0; first < order.length; first += SIZE) {
            Arrays.fill(inputs.values, 0);
            for (int row = 0; row < SIZE; row++) {
                deal(row, (first + row) % order.length, first + row < order.length ? 1.0 / order.length : 0);
            }
            inputs.upload();
            sum += each.getAsDouble();
        }
        return sum;
    }

    private void deal(int row, int place, double weight) {
        Rows.Row sample = rows.get(place);
        targets[row] = sample.target;
        weights[row] = weight * factor.applyAsDouble(place);
        for (int i = 0; i < sample.places.length; i++) {
            inputs.values[row * width + sample.places[i]] = sample.values[i];
        }
    }

    private void drop(int row, int[] places) {
        float kept = 1 / (1 - dropout);
        for (int i = 1; i < places.length; i++) {
            inputs.values[row * width + places[i]] *= random.nextFloat() < dropout ? 0 : kept;
        }
    }
}
