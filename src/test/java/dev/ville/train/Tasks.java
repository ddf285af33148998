package dev.ville.train;

import dev.ville.engine.training.Trainer;
import dev.ville.model.Example;
import dev.ville.model.Feature;
import dev.ville.model.loss.LossSettings;
import dev.ville.model.posterior.FeatureEncoder.Scale;
import dev.ville.model.posterior.Recipe;
import dev.ville.train.net.Network;
import dev.ville.train.net.Rows;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** Synthetic tasks for tests and benchmarks of the training core. */
public final class Tasks {
    private Tasks() {}

    /** From choices such as {@code model=mlp width=5}. */
    public static Recipe recipe(String choices, LossSettings loss) {
        return Recipe.parse(
                        choices.isBlank() ? List.of() : List.of(choices.strip().split(" +", -1)))
                .completed(loss);
    }

    /** Gaussian features, of which the one numbered like the class is shifted by 2. */
    public static List<Example> blobs(int count, int features, int classes, long seed) {
        var random = new Random(seed);
        return IntStream.rangeClosed(1, count)
                .mapToObj(index -> {
                    int label = random.nextInt(classes);
                    Map<String, Feature> values = new HashMap<>();
                    for (int i = 0; i < features; i++) {
                        values.put("x" + i, new Feature.Numeric(random.nextGaussian() + (i == label ? 2 : 0)));
                    }
                    return new Example(index, values, Integer.toString(label));
                })
                .toList();
    }

    static Task dataFree(List<Example> examples, LossSettings loss, String choices) throws Trainer.Skipped {
        Recipe recipe = recipe(choices, loss);
        var model = Hypotheses.given(examples, loss, recipe, Scale.UNIT_NORM, remark -> {});
        return new Task(model, loss, 0.05, recipe, false, 16, List.of(), examples, List.of(), 1, 2, Progress.NONE);
    }

    static Objective objective(Task task, Rows rows) {
        return new Objective(task, Claims.before(task, rows, 1), new Declared(task, rows, Network.zeros(task.model())));
    }
}
