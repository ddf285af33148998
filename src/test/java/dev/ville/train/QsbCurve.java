package dev.ville.train;

import dev.ville.certify.DataSet;
import dev.ville.certify.IdxFile;
import dev.ville.engine.training.Trainer;
import dev.ville.model.Example;
import dev.ville.model.loss.LimitedLoss;
import dev.ville.model.loss.LossSettings;
import dev.ville.model.posterior.Evidence;
import dev.ville.model.posterior.FeatureEncoder.Scale;
import dev.ville.model.posterior.GaussianWeights;
import dev.ville.model.posterior.Model;
import dev.ville.model.posterior.Recipe;
import dev.ville.model.posterior.Scorer;
import dev.ville.model.posterior.Seeds;
import dev.ville.model.posterior.VarianceGrid;
import dev.ville.model.posterior.Weights;
import dev.ville.train.net.Batch;
import dev.ville.train.net.Matrices;
import dev.ville.train.net.Network;
import dev.ville.train.net.Rows;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * Follows the least self-bounding constant that held-out images allow, while a network of three layers trains on MNIST
 * by the flat-minima bound: {@code mvn test-compile exec:exec@qsb-curve -Dville.data=FOLDER}.
 */
public final class QsbCurve {
    private static final LossSettings MARGIN = LossSettings.named("margin");
    private static final String RECIPE = "bound=flat-minima model=mlp depth=2 width=100 steps=3000";
    private static final Set<Long> LOOKS = Set.of(1L, 10L, 30L, 100L, 300L, 1000L, 2000L, 3000L);
    private static final int HELD_OUT = 5000;
    private static final int DRAWS = 8;

    private final Model model;
    private final List<Example> heldOut;
    private final PosteriorFit fit;

    private QsbCurve(List<Example> training, List<Example> heldOut, Recipe recipe, Matrices matrices)
            throws Trainer.Skipped {
        this.heldOut = heldOut;
        model = Hypotheses.given(training, MARGIN, recipe, Scale.UNIT_NORM, System.err::println);
        Progress looks = (stage, step, steps) -> look(step);
        var task = new Task(model, MARGIN, 0.05, recipe, false, DRAWS, List.of(), training, List.of(), 1, 2, looks);
        var rows = new Rows(model, training);
        var batch = new Batch(model.inputs(0), rows, Seeds.stream(task.posteriorSeed(), 0), matrices);
        fit = new PosteriorFit(
                task, Tasks.objective(task, rows), PriorFit.dataFree(model, task.priorSeed()), batch, matrices);
    }

    /** Takes the folder of public data, and any further choices for the recipe. */
    public static void main(String[] args) throws Trainer.Skipped {
        String choices = RECIPE + " " + String.join(" ", List.of(args).subList(1, args.length));
        System.out.println("| step | margin loss | its QSB ratio | E‖∇ℓ‖² | c_P | error rate | its QSB ratio |");
        System.out.println("|---".repeat(7) + "|");
        try (var matrices = new Matrices()) {
            List<Example> heldOut = images(args[0], "t10k").subList(0, HELD_OUT);
            new QsbCurve(images(args[0], "train"), heldOut, Tasks.recipe(choices, MARGIN), matrices).fit.minimise();
        }
    }

    private static List<Example> images(String folder, String part) {
        var set = new DataSet(column -> false);
        IdxFile.read(Path.of(folder, "mnist", part + "-images-idx3-ubyte.gz"), null, set);
        return set.examples();
    }

    /** Scores the posterior that this step drew from. It takes nothing from training's own draws. */
    private void look(long step) {
        if (!LOOKS.contains(step)) {
            return;
        }
        double[] mean = Network.flat(Arrays.stream(fit.network.layers)
                .map(layer -> layer.mean.values)
                .toArray(float[][]::new));
        double[] variance = new double[mean.length];
        Arrays.fill(variance, fit.network.rowVariances[0]);
        var weights = new GaussianWeights(mean, variance, mean, VarianceGrid.COARSE, 1);
        Evidence margin = scored(weights, MARGIN);
        Evidence errors = scored(weights, LossSettings.named("zero-one"));
        System.out.printf(
                Locale.ROOT,
                "| %,d | %.3f | %.3f | %.3g | %.5f | %.3f | %.3f |%n",
                step,
                margin.mean(),
                margin.qsbRatio(),
                margin.squaredGradient(),
                weights.poincare(),
                errors.mean(),
                errors.qsbRatio());
    }

    private Evidence scored(Weights weights, LossSettings loss) {
        var scorer = new Scorer(model, weights, loss, DRAWS, false, 3);
        var evidence = new Evidence(new LimitedLoss(loss).range(), 1);
        heldOut.forEach(example -> evidence.add(scorer.score(example)));
        return evidence;
    }
}
