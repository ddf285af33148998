package dev.ville.train;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ville.Simulation;
import dev.ville.bounds.Certificate;
import dev.ville.bounds.Claim;
import dev.ville.bounds.Complexity;
import dev.ville.bounds.Guarantee;
import dev.ville.bounds.Inequality;
import dev.ville.bounds.LifetimeBound;
import dev.ville.bounds.LossRange;
import dev.ville.engine.training.Candidate;
import dev.ville.engine.training.Job;
import dev.ville.engine.training.Trainer;
import dev.ville.model.Example;
import dev.ville.model.Feature;
import dev.ville.model.loss.LimitedLoss;
import dev.ville.model.loss.LossSettings;
import dev.ville.model.posterior.FeatureEncoder;
import dev.ville.model.posterior.GaussianWeights;
import dev.ville.model.posterior.Model;
import dev.ville.model.posterior.Posterior;
import dev.ville.model.posterior.Provenance;
import dev.ville.model.posterior.Recipe;
import dev.ville.model.posterior.Scaling;
import dev.ville.model.posterior.Scorer;
import dev.ville.model.posterior.Split;
import dev.ville.model.posterior.Target;
import dev.ville.model.posterior.VarianceGrid;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.commons.statistics.distribution.NormalDistribution;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The one feature is a uniform category, so a Gaussian posterior's output is N(m, s²) in each, and its true risk is a sum
 * of normal integrals. A class is 1 with chance 0.35 or 0.65, by category; a quantity is N(0, 1) in all.
 */
class CertificateCoverageTest {
    private static final double DELTA = 0.05;
    private static final int CATEGORIES = 400;
    private static final int AFTER_ACTIVATION = Simulation.size(300, 5000);
    private static final NormalDistribution NORMAL = NormalDistribution.of(0, 1);
    private static final List<String> NAMES =
            IntStream.range(0, CATEGORIES).mapToObj(c -> "c" + c).toList();

    private record Wrong(boolean certificate, boolean variation, boolean deployed, boolean withoutKl) {}

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aPosteriorThatMemorisesItsSamplesIsStillCoveredAndOnlyThanksToKl(boolean regression) {
        int streams = Simulation.size(200, 1000);
        List<Wrong> wrong = IntStream.range(0, streams)
                .parallel()
                .mapToObj(seed -> {
                    var random = new Random(seed);
                    List<Example> covered = examples(101, 1300, regression, random);
                    return follow(memoriser(seed, covered, regression), covered, random);
                })
                .toList();
        assertCovered("memoriser, regression " + regression, wrong);
        assertThat((double) wrong.stream().filter(Wrong::withoutKl).count()).isGreaterThan(DELTA * streams);
    }

    @Test
    void oneDrawOfAPosteriorThatMemorisesIsCoveredAndOnlyThanksToItsDensityRatio() {
        int streams = Simulation.size(200, 2000);
        int wrong = 0;
        int withoutRatio = 0;
        for (int seed = 0; seed < streams; seed++) {
            var random = new Random(seed);
            List<Example> covered = examples(101, 1300, false, random);
            Posterior memoriser = memoriser(seed, covered, false);
            var claim = new Claim(
                    Inequality.CERTIFICATE,
                    Complexity.of(0),
                    new LossRange.Binary(),
                    Claim.Scoring.DRAWS,
                    16,
                    ((GaussianWeights) memoriser.weights()).gridShare(),
                    Guarantee.ANYTIME,
                    List.of());
            Learner.Learned drawn =
                    new Learner.Learned(memoriser.weights(), claim, new Provenance(null, null, Map.of())).drawn(seed);
            var fixed = new Posterior(
                    "m",
                    0,
                    memoriser.loss(),
                    DELTA,
                    memoriser.split(),
                    memoriser.model(),
                    drawn.weights(),
                    1,
                    true,
                    null,
                    1000,
                    null);
            var scorer = new Scorer(fixed);
            double risk = risk(fixed, false);
            double total = covered.stream()
                    .mapToDouble(example -> scorer.score(example).losses()[0])
                    .sum();
            withoutRatio += claim.scoredBy(Claim.Scoring.EXACT, 1).upper(1200, total / 1200, 0, DELTA) < risk ? 1 : 0;
            double least = drawn.claim().upper(1200, total / 1200, 0, DELTA);
            for (Example example : examples(1201, 1200 + AFTER_ACTIVATION / 5, false, random)) {
                total += scorer.score(example).losses()[0];
                least = Math.min(
                        least, drawn.claim().upper(example.index(), total / (double) example.index(), 0, DELTA));
            }
            wrong += least < risk ? 1 : 0;
        }

        Simulation.report("one draw: of %d streams, ever wrong %d, without the ratio %d", streams, wrong, withoutRatio);
        assertThat((double) wrong).isLessThanOrEqualTo(DELTA * streams);
        assertThat((double) withoutRatio).isGreaterThan(DELTA * streams);
    }

    @Test
    void theTrainersOwnPosteriorsAreCovered() throws Trainer.Skipped {
        Wrong[] wrong = new Wrong[Simulation.size(6, 200)];
        for (int seed = 0; seed < wrong.length; seed++) {
            var random = new Random(seed);
            List<Example> examples = examples(1, 2000, false, random);
            var job = new Job(
                    "m" + seed,
                    0,
                    1,
                    2000,
                    2000,
                    LossSettings.named("zero-one"),
                    DELTA,
                    Recipe.DEFAULTS,
                    1000,
                    "schedule");
            Candidate candidate = new BoundTrainer().train(job, examples);
            wrong[seed] = follow(candidate.posterior(), examples.subList(1000, 2000), random);
            assertThat(candidate.certificate().upper()).isStrictlyBetween(risk(candidate.posterior(), true), 1.0);
        }
        assertCovered("trainer", Arrays.asList(wrong));
    }

    private static void assertCovered(String name, List<Wrong> wrong) {
        long certificate = wrong.stream().filter(Wrong::certificate).count();
        long variation = wrong.stream().filter(Wrong::variation).count();
        long deployed = wrong.stream().filter(Wrong::deployed).count();
        Simulation.report(
                "%s: of %d streams, ever wrong: certificate %d, variation %d, deployed %d, without KL %d",
                name,
                wrong.size(),
                certificate,
                variation,
                deployed,
                wrong.stream().filter(Wrong::withoutKl).count());
        assertThat((double) Math.max(certificate, Math.max(variation, deployed)))
                .isLessThanOrEqualTo(DELTA * wrong.size());
    }

    /** Scores the covered samples, then looks after every later one. */
    private static Wrong follow(Posterior posterior, List<Example> covered, Random random) {
        var loss = new LimitedLoss(posterior.loss());
        var scorer = new Scorer(posterior);
        Certificate certificate = posterior.newCertificate();
        var withoutKl = new Certificate(loss.range(), posterior.draws(), 0, DELTA);
        LifetimeBound deployed = posterior.newDeployedBound();
        for (Example example : covered) {
            double[] losses = scorer.score(example).losses();
            certificate.add(losses);
            withoutKl.add(losses);
        }
        double risk = risk(posterior, true);
        double deployedRisk = risk(posterior, false);
        boolean[] wrong = {false, false, false, withoutKl.upper() < risk};
        int last = (int) posterior.split().lastIndex();
        for (Example example : examples(last + 1, last + AFTER_ACTIVATION, isRegression(posterior), random)) {
            wrong[0] |= !(certificate.upper() >= risk);
            wrong[1] |= !(certificate.variationUpper() >= risk);
            Scorer.Scores scores = scorer.score(example);
            certificate.add(scores.losses());
            deployed.add(loss.capped(scores.deployed()));
            wrong[2] |= !(deployed.upper() >= deployedRisk);
        }
        return new Wrong(wrong[0], wrong[1], wrong[2], wrong[3]);
    }

    /** Moves each category's weight to whatever its few samples say. */
    private static Posterior memoriser(int seed, List<Example> covered, boolean regression) {
        double[] mean = new double[CATEGORIES + 1];
        double[] counts = new double[CATEGORIES + 1];
        for (Example example : covered) {
            int place = 1 + NAMES.indexOf(((Feature.Category) example.features().get("kind")).name());
            double label = Double.parseDouble(example.label());
            mean[place] += regression ? label : 2 * label - 1;
            counts[place]++;
        }
        Arrays.setAll(mean, j -> regression ? mean[j] / Math.max(1, counts[j]) : 1.2 * Math.signum(mean[j]));
        double[] variance = new double[CATEGORIES + 1];
        Arrays.fill(variance, regression ? 0.1 : 0.3);
        variance[0] = 1e-3;
        var model = Model.linear(
                new FeatureEncoder(List.of(new FeatureEncoder.Column("kind", null, NAMES))),
                regression ? new Target.Quantity(new Scaling(0, 1)) : new Target.Classes(List.of("0", "1")));
        // E ℓ² is 1 + m² + s² on average, which is about 1.5 here, under 1.4².
        LossSettings loss = regression
                ? LossSettings.named("absolute").withLimits(null, null, 1.4)
                : LossSettings.named("zero-one");
        var weights = new GaussianWeights(
                mean, variance, new double[CATEGORIES + 1], VarianceGrid.PAPER, regression ? 150 : 1);
        return new Posterior(
                "m" + seed, 0, loss, DELTA, new Split(100, 1, 2000, 1300), model, weights, 16, false, null, 1000, null);
    }

    private static double risk(Posterior posterior, boolean randomised) {
        double sum = 0;
        for (int c = 0; c < CATEGORIES; c++) {
            FeatureEncoder.Inputs inputs = posterior.model().encoder().encode(features(c));
            double m = 0;
            double variance = 0;
            for (int i = 0; i < inputs.size; i++) {
                m += posterior.weights().mean(inputs.places[i]);
                variance += randomised ? posterior.weights().variance(inputs.places[i]) : 0;
            }
            if (isRegression(posterior)) {
                double s = Math.sqrt(1 + variance);
                sum += 2 * s * NORMAL.density(m / s) + m * (1 - 2 * NORMAL.cumulativeProbability(-m / s));
            } else {
                double saysOne = randomised ? NORMAL.cumulativeProbability(m / Math.sqrt(variance)) : m > 0 ? 1 : 0;
                sum += saysOne * (1 - chanceOfOne(c)) + (1 - saysOne) * chanceOfOne(c);
            }
        }
        return sum / CATEGORIES;
    }

    private static boolean isRegression(Posterior posterior) {
        return posterior.model().target() instanceof Target.Quantity;
    }

    private static double chanceOfOne(int category) {
        return category % 2 == 0 ? 0.35 : 0.65;
    }

    private static Map<String, Feature> features(int category) {
        return Map.of("kind", new Feature.Category(NAMES.get(category)));
    }

    private static List<Example> examples(int first, int last, boolean regression, Random random) {
        return IntStream.rangeClosed(first, last)
                .mapToObj(index -> {
                    int c = random.nextInt(CATEGORIES);
                    String label = regression
                            ? Double.toString(random.nextGaussian())
                            : random.nextDouble() < chanceOfOne(c) ? "1" : "0";
                    return new Example(index, features(c), label);
                })
                .toList();
    }
}
