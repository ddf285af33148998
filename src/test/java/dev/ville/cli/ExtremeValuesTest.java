package dev.ville.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ville.codec.PosteriorFormat;
import dev.ville.engine.Rig;
import dev.ville.engine.training.Job;
import dev.ville.engine.training.Trainer;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** No sample that is accepted may break training, scoring, or the state that a restart reads. */
class ExtremeValuesTest {
    private static final List<String> EXTREMES = List.of("1.7e308", "-1.7e308", "1e200", "1e-320", "1e39", "0");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        loss: squared, clip: 4      | model: linear                            | 4
        loss: squared, rms-limit: 9 | model: mlp, width: 4                     | 9
        loss: absolute, max-loss: 4 | model: linear                            | 4
        loss: squared, clip: 4      | model: mlp, width: 4, posterior: student | 4
        loss: log                   | model: mlp, width: 4                     | 6.9
        loss: brier                 | model: linear                            | 1
        loss: margin                | model: linear, posterior: dirac          | 1
        loss: zero-one              | model: linear                            | 1
        """)
    void theLargestAndSmallestNumbersLeaveAStateThatLoadsAndJobsThatTrain(String loss, String recipe, double top)
            throws Trainer.Skipped {
        var rig = new Rig(
                "threshold: 0.5, " + loss + ", trainer: {every: 400, steps: 20, prior-steps: 20, " + recipe + "}");
        var random = new SplittableRandom(1);
        Runnable usual = () -> {
            double x = random.nextGaussian();
            rig.send(sample(x, x > 0 ? 1 : 0));
        };
        while (rig.jobs.isEmpty()) {
            usual.run();
        }
        rig.activate(Wiring.trainer().train(rig.jobs.get(0), rig.examples));

        for (String x : EXTREMES) {
            EXTREMES.forEach(label -> rig.send(sample(x, label)).restart());
            rig.send(sample(x, 1)).restart();
        }
        assertThat(rig.last().posteriors().get(0).deployedN()).isEqualTo(42);

        // They lie among the covered samples of the first job from here, and among the prior's of the second.
        while (rig.jobs.size() < 3) {
            usual.run();
        }
        for (Job job : List.of(rig.jobs.get(1), rig.jobs.get(2))) {
            rig.activate(PosteriorFormat.read(PosteriorFormat.write(
                    Wiring.trainer().train(job, rig.examples.subList(0, (int) job.lastIndex())))));
            rig.restart();
            for (int i = 0; i < 100; i++) {
                usual.run();
            }

            var newest = rig.last().posteriors().get(0);
            assertThat(newest.version()).isEqualTo(job.version());
            assertThat(newest.deployedN()).isEqualTo(100);
            // Weights that the extremes had spoilt would score the top loss on every usual sample.
            assertThat(newest.deployedMean()).isLessThan(top);
        }
    }

    /** The 300th sample is one of the prior's, and the 550th a covered one. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        loss: squared, clip: 4       | 1.7e308 | 300
        loss: absolute, rms-limit: 9 | 1.7e308 | 300
        loss: squared, rms-limit: 9  | 1e39    | 550
        loss: squared, rms-limit: 9  | 1e60    | 550
        """)
    void oneWildLabelDoesNotCostAJob(String loss, String label, int place) throws Trainer.Skipped {
        var rig = new Rig("threshold: 0.5, " + loss + ", trainer: {every: 800, steps: 20, prior-steps: 20}");
        var random = new SplittableRandom(1);
        for (int t = 0; rig.jobs.isEmpty(); t++) {
            double x = random.nextGaussian();
            rig.send(sample(x, t == place ? label : x > 0 ? "1" : "0"));
        }
        rig.activate(Wiring.trainer().train(rig.jobs.get(0), rig.examples));
        rig.send(sample(1, 1));

        assertThat(rig.last().posteriors().get(0).deployedMean()).isLessThan(1);
    }

    private static String sample(Object x, Object label) {
        return "{'features': {'x': " + x + ", 'y': " + x + "}, 'label': " + label + "}";
    }
}
