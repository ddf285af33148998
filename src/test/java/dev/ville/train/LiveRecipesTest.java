package dev.ville.train;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ville.codec.PosteriorFormat;
import dev.ville.codec.TrainingFormat;
import dev.ville.engine.Rig;
import dev.ville.engine.training.Candidate;
import dev.ville.engine.training.Trainer;
import dev.ville.model.Example;
import dev.ville.model.Feature;
import dev.ville.report.PosteriorReport;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A recipe from the configuration to the bound records, through every format on the way. */
class LiveRecipesTest {
    private static void send(Rig rig, List<Example> examples) {
        for (Example example : examples) {
            double x = ((Feature.Numeric) example.features().get("x0")).value();
            double y = ((Feature.Numeric) example.features().get("x1")).value();
            rig.send("{'features': [" + x + ", " + y + "], 'label': " + example.label() + "}");
        }
    }

    /**
     * The job covers 1,000 samples and 250 follow its activation. Only a Gaussian's certificate may count the former.
     * The block is 300, so a bound that is not anytime is about 1,200 samples.
     */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "model: mlp, width: 8, bound: catoni                       | 1250 | fixed-n  | 1200",
                "bound: flat-minima, qsb: 0.9                              | 1250 | anytime  | 1250",
                "bound: subgaussian, subgaussian: 0.3                      | 1250 | anytime  | 1250",
                "bound: poincare-data, data-poincare: 1, qsb: 0.5          | 1250 | anytime  | 1250",
                "bound: empirical-flat-minima, gradient-qsb: 1             | 1250 | anytime  | 1250",
                "bound: gradient-lipschitz, smoothness: 1, diameter: 1     | 1250 | estimate | 1200",
                "posterior: dirac, optimiser: cocob                        | 250  | estimate | 1200",
                "posterior: dirac, bound: rademacher                       | 250  | fixed-n  | 1200",
                "posterior: student, lipschitz: loss                       | 250  | fixed-n  | 1200",
                "posterior: gibbs                                          | 250  | estimate | 1200",
                "posterior: gibbs, tail-index: 1.8, tail-constant: 0.01    | 250  | estimate | 1200",
            })
    void aMonitorScoresAnyRecipeAndSurvivesARestart(String choices, long certified, String guarantee, long bounded)
            throws Trainer.Skipped {
        String settings =
                "loss: brier, window: 1500, trainer: {every: 2000, history: 2000, steps: 100, prior-steps: 100, "
                        + choices + "}";
        var rig = new Rig(settings);
        List<Example> examples = Tasks.blobs(2300, 2, 2, 1);
        send(rig, examples.subList(0, 2000));
        var job = ((TrainingFormat.JobItem) TrainingFormat.read(TrainingFormat.write(rig.jobs.get(0)))).job();
        Candidate candidate = new BoundTrainer().train(job, List.copyOf(rig.examples));
        byte[] published = PosteriorFormat.write(candidate);
        assertThat(PosteriorFormat.write(PosteriorFormat.read(published))).isEqualTo(published);

        send(rig, examples.subList(2000, 2050));
        rig.activate(PosteriorFormat.read(published));
        assertThat(Double.isNaN(rig.monitor.status().bound().posteriors().get(0).certificate()))
                .isEqualTo(certified == 250);
        send(rig, examples.subList(2050, 2100));
        rig.restart();
        assertThat(rig.monitor.settings()).isEqualTo(Rig.settings(settings));
        send(rig, examples.subList(2100, 2300));

        PosteriorReport report = rig.last().posteriors().get(0);
        assertThat(report.n()).isEqualTo(certified);
        assertThat(report.certificate()).as("guessing scores 0.25").isStrictlyBetween(report.mean(), 0.25);
        assertThat(report.qsbRatio()).isStrictlyBetween(report.mean(), 1.0);
        assertThat(report.objective().guarantee().label()).isEqualTo(guarantee);
        assertThat(choices)
                .satisfiesAnyOf(
                        given -> assertThat(given).doesNotContain("bound:"),
                        given -> assertThat(given)
                                .contains("bound: " + report.objective().name()));
        assertThat(report.objective().n()).isEqualTo(bounded);
        assertThat(report.objective().upper()).isFinite().isGreaterThan(report.mean());
    }

    @Test
    void aRecipeThatCannotWorkIsRefusedWithTheConfiguration() {
        assertThatThrownBy(() -> Rig.settings("trainer: {posterior: student}"))
                .hasMessageContaining("zero-one has none");
        assertThatThrownBy(() -> Rig.settings("trainer: {model: tree}"))
                .hasMessageContainingAll("line 1", "linear or mlp");
        assertThatThrownBy(() -> Rig.settings("trainer: {optimizer: adam}")).hasMessageContaining("'optimiser'");
    }
}
