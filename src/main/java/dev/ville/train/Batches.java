package dev.ville.train;

import dev.ville.model.Example;
import dev.ville.model.FeatureEncoder;
import dev.ville.model.LinearModel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.sampling.ListSampler;
import org.nd4j.linalg.api.ndarray.INDArray;

/** Deals encoded samples into one reused matrix, in an order that is shuffled for each pass. */
final class Batches {
    static final int SIZE = 256;

    private record Encoded(FeatureEncoder.Inputs inputs, double target) {}

    private final List<Encoded> rows = new ArrayList<>();
    private final UniformRandomProvider random;
    private final double[] dense;
    private final double[] targets = new double[SIZE];
    private final INDArray inputs;
    private int next;

    /** Leaves out samples whose label the model cannot predict: they score the top loss whatever the weights. */
    Batches(LinearModel model, List<Example> examples, UniformRandomProvider random, Matrices matrices) {
        for (Example example : examples) {
            double target = model.target().encode(example.label());
            if (!Double.isNaN(target)) {
                rows.add(new Encoded(model.encoder().encode(example.features()), target));
            }
        }
        this.random = random;
        this.dense = new double[SIZE * model.encoder().width()];
        this.inputs = matrices.zeros(SIZE, model.encoder().width());
    }

    int rows() {
        return rows.size();
    }

    /** The next batch's inputs, a row for each sample. */
    INDArray next() {
        Arrays.fill(dense, 0);
        for (int row = 0; row < SIZE; row++) {
            if (next == 0) {
                ListSampler.shuffle(random, rows);
            }
            Encoded sample = rows.get(next);
            next = (next + 1) % rows.size();
            targets[row] = sample.target();
            for (int i = 0; i < sample.inputs().size; i++) {
                dense[sample.inputs().places[i] * SIZE + row] = sample.inputs().values[i];
            }
        }
        Matrices.write(dense, inputs);
        return inputs;
    }

    double target(int row) {
        return targets[row];
    }
}
