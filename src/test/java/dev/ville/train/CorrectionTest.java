package dev.ville.train;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.ville.codec.PosteriorFormat;
import dev.ville.codec.TrainingFormat;
import dev.ville.engine.training.Candidate;
import dev.ville.engine.training.Job;
import dev.ville.engine.training.Trainer;
import dev.ville.model.Example;
import dev.ville.model.Feature;
import dev.ville.model.Served;
import dev.ville.model.loss.LimitedLoss;
import dev.ville.model.loss.LossSettings;
import dev.ville.model.loss.Terms;
import dev.ville.model.loss.TrainableLoss;
import dev.ville.model.posterior.Recipe;
import dev.ville.model.posterior.Scorer;
import dev.ville.model.posterior.ServedInputs;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.commons.statistics.distribution.NormalDistribution;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Training under costs, and on the served model's output. A label is 1 with chance σ(2x − 3), for a standard normal x. */
class CorrectionTest {
    private static final LossSettings COST =
            new LossSettings("cost", null, null, null, 25, 0.5, null, new Terms(null, 0, 20, 1));

    /** With {@code served}, x reaches the trainer only through the served probability, beside 60 features of noise. */
    private static List<Example> examples(int count, long seed, boolean served) {
        var random = new Random(seed);
        return IntStream.rangeClosed(1, count)
                .mapToObj(index -> {
                    double x = random.nextGaussian();
                    double chance = 1 / (1 + Math.exp(3 - 2 * x));
                    Map<String, Feature> features = new HashMap<>();
                    for (int i = 0; i < (served ? 60 : 1); i++) {
                        features.put("x" + i, new Feature.Numeric(served ? random.nextGaussian() : x));
                    }
                    return new Example(
                            index,
                            served
                                    ? ServedInputs.added(features, new Served(null, chance, Map.of(), null), COST)
                                    : features,
                            random.nextDouble() < chance ? "1" : "0");
                })
                .toList();
    }

    private static Job job(int last, LossSettings loss, String... recipe) {
        return new Job("m", 0, 1, last, 50_000, loss, 0.05, Recipe.parse(List.of(recipe)), 1000, "schedule");
    }

    /** That of saying 1 where its chance is above the cut-off. */
    private static double trueCost(double cutoff) {
        double cost = 0;
        for (int i = -6000; i < 6000; i++) {
            double chance = 1 / (1 + Math.exp(3 - 2e-3 * i));
            cost += 1e-3 * NormalDistribution.of(0, 1).density(1e-3 * i) * (chance > cutoff ? 1 - chance : 20 * chance);
        }
        return cost;
    }

    /** The least cost is 0.50, against 0.87 for always saying 1 and 1.65 at a cut-off of ½. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theCostComesNearTheLeastThatAnyModelHas(boolean served) throws Trainer.Skipped {
        Candidate trained =
                new BoundTrainer().train(job(2000, COST, "use-served=" + served), examples(2000, 1, served));
        Candidate candidate = PosteriorFormat.read(PosteriorFormat.write(trained));

        var scorer = new Scorer(candidate.posterior());
        double cost = examples(20_000, 2, served).stream()
                .mapToDouble(example -> scorer.score(example).deployed())
                .average()
                .orElseThrow();
        assertThat(cost).isCloseTo(trueCost(1.0 / 21), within(0.07));
        assertThat(candidate.certificate().upper())
                .isEqualTo(trained.certificate().upper())
                .isGreaterThan(trueCost(1.0 / 21));
        assertThat(candidate.posterior().loss()).isEqualTo(COST);
        assertThat(candidate
                        .posterior()
                        .trivial()
                        .prediction(candidate.posterior().model().target()))
                .isEqualTo("1");
        assertThat(candidate.provenance().notes())
                .isEqualTo(trained.provenance().notes());
        assertThat(candidate.provenance().run()).isEqualTo(trained.provenance().run());
    }

    @Test
    void aJobCarriesItsCosts() {
        Job job = job(2000, COST, "use-served=true");

        assertThat(TrainingFormat.read(TrainingFormat.write(job))).isEqualTo(new TrainingFormat.JobItem(job));
    }

    @Test
    void servedOutputsFromBeforeTheKeyWasTurnedOffAreNoInputs() throws Trainer.Skipped {
        Candidate candidate =
                new BoundTrainer().train(job(400, COST, "steps=5", "prior-steps=5"), examples(400, 1, true));

        assertThat(candidate.posterior().model().encoder().columns()).hasSize(60);
    }

    @Test
    void aPositiveClassThatNeverOccursIsNoReasonForACostOfZero() {
        var misspelled = new LossSettings("cost", null, null, null, 25, 0.5, "fraud", COST.terms());

        assertThatThrownBy(() -> new BoundTrainer().train(job(400, misspelled), examples(400, 1, false)))
                .isInstanceOf(Trainer.Skipped.class)
                .hasMessageContaining("positive class, 'fraud'");
    }

    @Test
    void trainingFollowsTheGradientOfTheExpectedCost() {
        var named = new LossSettings("cost", null, null, null, 25, 0.5, "b", COST.terms());
        TrainableLoss loss = new LimitedLoss(named).trainable().over(List.of("a", "b", "c"));
        double[][] prices = {{0, 1, 0}, {20, 0, 20}, {0, 1, 0}};
        double[] gradient = new double[3];

        for (int label = 0; label < 3; label++) {
            loss.gradient(new double[] {0.1, -0.2, 0.3}, label, gradient);
            for (int k = 0; k < 3; k++) {
                double slope = (expected(prices[label], k, 1e-5) - expected(prices[label], k, -1e-5)) / 2e-5;
                assertThat(gradient[k]).isCloseTo(slope, within(1e-6));
            }
        }
    }

    private static double expected(double[] prices, int moved, double by) {
        double[] scores = {0.1, -0.2, 0.3};
        scores[moved] += by;
        return IntStream.range(0, 3)
                        .mapToDouble(k -> prices[k] * Math.exp(4 * scores[k]))
                        .sum()
                / Arrays.stream(scores).map(score -> Math.exp(4 * score)).sum();
    }
}
