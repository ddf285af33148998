package dev.ville.train;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ville.bounds.Claim;
import dev.ville.bounds.DeclaredClaim;
import dev.ville.bounds.DeclaredInequality.PoincareData;
import dev.ville.engine.training.Trainer;
import dev.ville.model.Example;
import dev.ville.model.Feature;
import dev.ville.model.loss.LimitedLoss;
import dev.ville.model.loss.LossSettings;
import dev.ville.model.posterior.FeatureEncoder.Scale;
import dev.ville.model.posterior.GaussianWeights;
import dev.ville.model.posterior.Lipschitz;
import dev.ville.model.posterior.Model;
import dev.ville.model.posterior.Recipe;
import dev.ville.model.posterior.Scorer;
import dev.ville.model.posterior.Target;
import dev.ville.model.posterior.VarianceGrid;
import dev.ville.train.net.Network;
import dev.ville.train.net.Rows;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The constants that Ville proves for a declared bound, against finite differences of the loss. */
class DeclaredTest {
    private static final LossSettings BRIER = LossSettings.named("brier");

    /** Near x = 0 the constant is all of the input, and there a linear model with one output reaches its gain. */
    @ParameterizedTest
    @CsvSource({"2, model=linear, 0.0001, 0.9", "3, model=linear, 0.3, 0.02", "3, model=mlp width=4, 0.1, 0.001"})
    void theInputGainBoundsTheGradientInTheData(int classes, String shape, double variance, double reached)
            throws Trainer.Skipped {
        List<Example> rows = Tasks.blobs(30, 3, classes, 1);
        Recipe recipe = Tasks.recipe("bound=poincare-data data-poincare=1 " + shape, BRIER);
        Model model = Hypotheses.given(rows, BRIER, recipe, Scale.NONE, remark -> {});
        var task = new Task(model, BRIER, 0.05, recipe, false, 16, List.of(), rows, List.of(), 1, 2, Progress.NONE);
        var random = new Random(2);
        double[] mean = IntStream.range(0, model.weights())
                .mapToDouble(j -> random.nextGaussian())
                .toArray();
        double[] variances = new double[mean.length];
        Arrays.fill(variances, variance);
        var weights = new GaussianWeights(mean, variances, mean, VarianceGrid.COARSE, 1);
        var encoded = new Rows(model, rows);
        Claim claim = Claims.before(task, encoded, 1);
        var declared = (DeclaredClaim) new Declared(task, encoded, Network.zeros(model))
                .of(claim.with(claim.terms().withFlatness(variance, 1), 1), weights);
        double gain = ((PoincareData) declared.declared()).inputGain();

        var scorer = new Scorer(model, weights, BRIER, 1, false, 3);
        double largest = 0;
        for (int i = 0; i < rows.size(); i++) {
            largest = Math.max(largest, ratio(scorer, rows.get(i), Math.pow(0.8, i)));
        }
        assertThat(largest).isBetween(reached * gain, gain);
    }

    /** ‖∇_x Err‖² / E‖∇ℓ‖² at a multiple of a row, with the same draws on both sides of each difference. */
    private static double ratio(Scorer scorer, Example row, double factor) {
        int draws = 200;
        double step = 1e-6;
        double[] slopes = new double[3];
        double inWeights = 0;
        for (int draw = 0; draw < draws; draw++) {
            for (int i = 0; i < slopes.length; i++) {
                for (int sign : new int[] {1, -1}) {
                    Map<String, Feature> moved = new HashMap<>();
                    for (int k = 0; k < slopes.length; k++) {
                        double x = ((Feature.Numeric) row.features().get("x" + k)).value();
                        moved.put("x" + k, new Feature.Numeric(factor * x + (k == i ? sign * step : 0)));
                    }
                    Scorer.Scores scores = scorer.score(new Example(draw, moved, row.label()));
                    slopes[i] += sign * scores.losses()[0] / (2 * step * draws);
                    inWeights += scores.squaredGradient() / (2.0 * slopes.length * draws);
                }
            }
        }
        return Arrays.stream(slopes).map(slope -> slope * slope).sum() / inWeights;
    }

    @ParameterizedTest
    @CsvSource({"2, 1, 0.999", "2, 2, 0.2", "5, 5, 0.2"})
    void briersCurvatureStaysWithinItsConstant(int classes, int outputs, double reached) {
        var target = new Target.Classes(
                IntStream.range(0, classes).mapToObj(Integer::toString).toList(), outputs);
        var loss = new LimitedLoss(BRIER).trainable();
        var random = new Random(1);
        double step = 1e-3;
        double largest = 0;
        double[] scores = new double[classes];
        for (int trial = 0; trial < 20_000; trial++) {
            double[] centre = random.doubles(outputs, -5, 5).toArray();
            double[] direction = random.doubles(outputs, -1, 1).toArray();
            double bend = 0;
            for (int side = -1; side <= 1; side++) {
                double[] moved = centre.clone();
                for (int k = 0; k < outputs; k++) {
                    moved[k] += side * step * direction[k];
                }
                target.toScores(moved, scores);
                bend += (side == 0 ? -2 : 1) * loss.of(scores, 0) / (step * step);
            }
            double length = Arrays.stream(direction).map(each -> each * each).sum();
            largest = Math.max(largest, length < 0.01 ? 0 : Math.abs(bend) / length);
        }
        double constant = Lipschitz.ofGradient(target, 1);
        assertThat(largest).isBetween(reached * constant, constant);
    }
}
