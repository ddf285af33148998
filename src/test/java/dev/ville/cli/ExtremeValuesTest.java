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
        loss: squared, clip: 4      | model: linear
        loss: squared, rms-limit: 9 | model: mlp, width: 4
        loss: absolute, max-loss: 4 | model: linear
        loss: squared, clip: 4      | model: mlp, width: 4, posterior: student
        loss: log                   | model: mlp, width: 4
        loss: brier                 | model: linear
        loss: margin                | model: linear, posterior: dirac
        loss: zero-one              | model: linear
        """)
    void theLargestAndSmallestNumbersLeaveAStateThatLoads(String loss, String recipe) throws Trainer.Skipped {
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
        for (Job job : rig.jobs.subList(1, 3)) {
            try {
                rig.activate(PosteriorFormat.read(PosteriorFormat.write(
                        Wiring.trainer().train(job, rig.examples.subList(0, (int) job.lastIndex())))));
            } catch (Trainer.Skipped e) {
                assertThat(e).hasMessageContaining("diverged");
            }
            rig.restart();
        }
    }

    private static String sample(Object x, Object label) {
        return "{'features': {'x': " + x + ", 'y': " + x + "}, 'label': " + label + "}";
    }
}
