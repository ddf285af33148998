package dev.ville.certify;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.ville.bounds.GaussianPair;
import dev.ville.engine.training.Trainer;
import dev.ville.model.Example;
import dev.ville.model.Feature;
import dev.ville.model.loss.LossSettings;
import dev.ville.model.posterior.FeatureEncoder.Scale;
import dev.ville.model.posterior.GaussianWeights;
import dev.ville.model.posterior.VarianceGrid;
import dev.ville.model.posterior.Weights;
import dev.ville.report.result.Certified;
import dev.ville.train.Progress;
import dev.ville.train.Tasks;
import dev.ville.train.net.Backend;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CertifierTest {
    private static final LossSettings MARGIN = LossSettings.named("margin");
    private static final List<Example> ROWS = Tasks.blobs(3000, 3, 2, 1);

    private static Certified certify(List<Example> rows, Scale scale, double prior, String choices)
            throws Trainer.Skipped {
        String draws = choices.contains("dirac") ? "" : " draws=8";
        return new Certifier(
                        MARGIN,
                        0.05,
                        Tasks.recipe("steps=200 prior-steps=100 " + choices + draws, MARGIN),
                        scale,
                        false,
                        prior,
                        0.3,
                        false,
                        1,
                        false)
                .certify(Labelled.of(rows), Labelled.NONE, Progress.NONE, remark -> {});
    }

    /** Guessing scores ½ and the best rule about 0.08, so a test loss under 0.2 shows that something was learned. */
    @ParameterizedTest
    @CsvSource({
        "0,   bound=certificate,                                      anytime",
        "0,   bound=certificate optimiser=cocob,                      anytime",
        "0,   bound=variation,                                        anytime",
        "0,   bound=second-moment,                                    anytime",
        "0,   bound=maurer variance=shared,                           fixed-n",
        "0,   bound=kl,                                               fixed-n",
        "0,   bound=catoni,                                           fixed-n",
        "0,   bound=kl-wasserstein,                                   fixed-n",
        "0.3, posterior=dirac,                                        estimate",
        "0.3, posterior=dirac lipschitz=loss,                         fixed-n",
        "0.3, posterior=dirac lipschitz=loss model=mlp width=8,       estimate",
        "0.3, posterior=dirac bound=amit lipschitz=loss,              fixed-n",
        "0.3, posterior=dirac bound=certificate,                      anytime",
        "0.3, posterior=dirac bound=rademacher,                       fixed-n",
        "0.3, posterior=student lipschitz=loss,                       fixed-n",
        "0.3, posterior=student,                                      estimate",
        "0.3, bound=reverse-kl lipschitz=loss,                        fixed-n",
        "0.3, bound=hellinger lipschitz=loss,                         fixed-n",
        "0.3, bound=total-variation lipschitz=loss,                   fixed-n",
        "0,   bound=catoni-wasserstein,                               fixed-n",
        "0,   bound=supermartingale-wasserstein,                      anytime",
        "0.3, bound=fast-rate-wasserstein posterior=dirac,            anytime",
        "0,   bound=flat-minima,                                      anytime",
        "0.3, bound=flat-minima model=mlp width=8,                    estimate",
        "0,   bound=poincare-data data-poincare=0.001,                anytime",
        "0,   bound=empirical-flat-minima smoothness=100,             estimate",
        "0,   bound=subgaussian subgaussian=0.3,                      anytime",
        "0.3, bound=subgaussian subgaussian=0.3 posterior=dirac,      anytime",
        "0.3, bound=reverse-kl intermediate=posterior,                fixed-n",
        "0.3, bound=total-variation intermediate=prior lipschitz=loss, fixed-n",
        "0,   posterior=gibbs,                                        estimate",
        "0,   posterior=gibbs tail-index=1.9 tail-constant=0.001,     estimate",
        "0,   bound=gradient-lipschitz smoothness=1 diameter=1,       estimate",
        "0,   model=mlp width=30,                                     anytime",
        "0.3, model=mlp width=8 depth=2 dropout=0.1,                  anytime",
    })
    void everyRecipeLearnsAndItsBoundIsLabelledAndLiesAboveTheTestLoss(double prior, String choices, String guarantee)
            throws Trainer.Skipped {
        Certified result = certify(ROWS, Scale.UNIT_NORM, prior, choices);
        assertThat(result.claim().guarantee().label()).isEqualTo(guarantee);
        assertThat(result.claim().assumes().stream().anyMatch(each -> each.contains("identically")))
                .isEqualTo(!result.claim().inequality().guarantee().label().equals("anytime"));
        assertThat(result.evidence().n() + result.priorN()).isEqualTo(2100);
        assertThat(result.audit().test().risk()).isLessThan(0.2);
        assertThat(result.bound())
                .isFinite()
                .isGreaterThan(result.audit().test().risk());
    }

    @Test
    void anIntermediateAtOneEndLeavesOneTerm() throws Trainer.Skipped {
        var atPrior = certify(ROWS, Scale.UNIT_NORM, 0, "bound=hellinger intermediate=prior lipschitz=0");
        assertThat(atPrior.claim().terms().divergence()).isZero();
        assertThat(atPrior.claim().terms().searched()).isZero();
        var atPosterior = certify(ROWS, Scale.UNIT_NORM, 0, "bound=kl-wasserstein intermediate=posterior");
        assertThat(atPosterior.claim().terms().distance()).isZero();
        assertThat(atPosterior.kl())
                .isPositive()
                .isCloseTo(atPosterior.weights().kl(), within(1e-6));
    }

    @Test
    void anEarlierSearchGivesTheSameEstimate() throws Trainer.Skipped {
        Certified first = certify(ROWS, Scale.UNIT_NORM, 0.3, "posterior=dirac");
        Certified again = certify(
                ROWS,
                Scale.UNIT_NORM,
                0.3,
                "posterior=dirac lipschitz=" + first.claim().terms().searched());
        assertThat(again.claim()).isEqualTo(first.claim());
        assertThat(again.bound()).isEqualTo(first.bound());
    }

    @Test
    void unscaledInputsHaveNoProvenLipschitzConstant() throws Trainer.Skipped {
        Certified result = certify(ROWS, Scale.NONE, 0.3, "posterior=dirac lipschitz=loss");
        assertThat(result.claim().guarantee().label()).isEqualTo("estimate");
        assertThat(result.claim().assumes()).anyMatch(each -> each.contains("no input is longer"));
    }

    /** The labels are fair coins, so every predictor's true risk is ½ or more. */
    @ParameterizedTest
    @CsvSource({
        "bound=certificate",
        "bound=kl",
        "bound=flat-minima",
        "bound=poincare-data data-poincare=0.01 qsb=0.7",
        "bound=empirical-flat-minima smoothness=100",
        "bound=subgaussian subgaussian=0.5",
        "posterior=dirac lipschitz=loss",
        "model=mlp width=20"
    })
    void labelsOfPureNoiseAreNeverCertifiedUnderOneHalf(String choices) throws Trainer.Skipped {
        var random = new Random(1);
        List<Example> noise = Tasks.blobs(200, 150, 1, 2).stream()
                .map(row -> new Example(row.index(), row.features(), "c" + random.nextInt(2)))
                .toList();
        assertThat(certify(noise, Scale.UNIT_NORM, 0, choices).bound()).isGreaterThan(0.5);
    }

    @Test
    void theTermsAreThoseOfThePublishedWeights() throws Trainer.Skipped {
        for (String choices : List.of("variance=each", "variance=shared")) {
            Certified result = certify(ROWS, Scale.UNIT_NORM, 0, choices);
            var weights = (GaussianWeights) result.weights();
            assertThat(result.kl()).isCloseTo(weights.kl(), within(1e-9)).isGreaterThan(1);
            assertThat(result.claim().share()).isCloseTo(VarianceGrid.COARSE.share(weights.gridPoint()), within(1e-12));
        }
        Certified result = certify(ROWS, Scale.UNIT_NORM, 0, "posterior=student degrees=30");
        var student = (Weights.Student) result.weights();
        double squares = IntStream.range(0, 4)
                .mapToDouble(j -> Math.pow(student.mean(j), 2))
                .sum();
        assertThat(result.kl())
                .isCloseTo(squares / (2 * student.squaredScale()), within(1e-6))
                .isGreaterThan(1);
        assertThat(result.claim().terms().distance())
                .isCloseTo(Math.sqrt(student.squaredScale()) * GaussianPair.studentDistance(30, 4), within(1e-12));
    }

    @ParameterizedTest
    @CsvSource({"STANDARD, 0.3, model=linear", "STANDARD, 0.3, model=mlp width=5", "UNIT_NORM, 0, model=mlp width=5"})
    void thePriorAndTheHypothesisClassOweNothingToTheCoveredRows(Scale scale, double prior, String choices)
            throws Trainer.Skipped {
        Certified first = certify(ROWS, scale, prior, choices);
        Map<String, Feature> other =
                Map.of("x0", new Feature.Numeric(50), "x1", new Feature.Numeric(3), "x2", new Feature.Numeric(3));
        List<Example> changed = ROWS.stream()
                .map(row -> row.index() <= first.priorN()
                        ? row
                        : new Example(
                                row.index(),
                                row.index() % 2 == 0 ? other : row.features(),
                                row.index() % 7 == 0 ? "0" : "1"))
                .toList();
        Certified second = certify(changed, scale, prior, choices);
        assertThat(second.model().encoder().columns())
                .isEqualTo(first.model().encoder().columns());
        assertThat(priorMean(second)).containsExactly(priorMean(first));
        assertThat(second.evidence().mean()).isNotEqualTo(first.evidence().mean());
    }

    private static double[] priorMean(Certified result) {
        var weights = (GaussianWeights) result.weights();
        return IntStream.range(0, weights.size())
                .mapToDouble(weights::priorMean)
                .toArray();
    }

    @Test
    void thePapersEarlyStoppingPaysForEveryStageThatItCouldChoose() throws Trainer.Skipped {
        var recipe = Tasks.recipe("steps=50 prior-steps=100 bound=maurer draws=2", MARGIN);
        Certified result = new Certifier(MARGIN, 0.05, recipe, Scale.UNIT_NORM, true, 0.25, 0, true, 1, false)
                .certify(Labelled.of(ROWS), Labelled.NONE, Progress.NONE, remark -> {});
        assertThat(result.model().target().outputs()).isEqualTo(2);
        assertThat(result.claim().share() * 20)
                .isCloseTo(VarianceGrid.PAPER.share(((GaussianWeights) result.weights()).gridPoint()), within(1e-12));
        assertThat(result.parts().get("scoring")).isCloseTo(Math.sqrt(2 * Math.log(40) / 1000), within(1e-12));
    }

    @Test
    void aFailureToStartNamesItsCauseAndForCudaTheCardsThatWork() {
        var failure = new ExceptionInInitializerError(new UnsatisfiedLinkError("libcudart.so.11.0 is missing\nmore"));
        assertThat(Backend.explain(true, failure))
                .contains("CUDA", "(libcudart.so.11.0 is missing)", "A100", "default build");
        assertThat(Backend.explain(false, failure))
                .contains("build Ville on this one")
                .doesNotContain("CUDA");
    }
}
