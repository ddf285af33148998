package dev.ville.certify;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.ville.engine.training.Trainer;
import dev.ville.model.Example;
import dev.ville.model.loss.LossSettings;
import dev.ville.model.posterior.FeatureEncoder.Scale;
import dev.ville.report.result.Audit;
import dev.ville.report.result.Certified;
import dev.ville.train.Progress;
import dev.ville.train.Tasks;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GroupsTest {
    private static final LossSettings ZERO_ONE = LossSettings.named("zero-one");

    /** So small that, of all the runs here, a valid bound fails on any with a chance under 3%. */
    private static final double DELTA = 0.0005;

    private static Certified certify(Labelled data, String choices, double prior, double test, long seed)
            throws Trainer.Skipped {
        var recipe = Tasks.recipe("prior-steps=150 " + choices, ZERO_ONE);
        return new Certifier(ZERO_ONE, DELTA, recipe, Scale.UNIT_NORM, false, prior, test, true, seed, false)
                .certify(data, Labelled.NONE, Progress.NONE, remark -> {});
    }

    private static Labelled repeated(List<Example> rows, int times) {
        return grouped(rows.stream().map(row -> Collections.nCopies(times, row)).toList());
    }

    private static Labelled grouped(List<List<Example>> groups) {
        return new Labelled("visit", groups, Audit.Intake.WHOLE);
    }

    private static Example labelled(Example row, int label) {
        return new Example(row.index(), row.features(), Integer.toString(label));
    }

    /** The labels are fair coins, so every predictor errs on half of new groups. A model of 100 features learns them all. */
    @ParameterizedTest
    @CsvSource({"0, steps=150 draws=4", "0.5, steps=150 draws=4", "0.5, posterior=dirac"})
    void noiseInRepeatedGroupsIsCertifiedOnlyIfTheGroupsAreIgnored(double prior, String choices)
            throws Trainer.Skipped {
        for (int seed = 0; seed < 5; seed++) {
            var random = new Random(seed);
            List<Example> noise = Tasks.blobs(100, 100, 1, seed + 100).stream()
                    .map(row -> labelled(row, random.nextInt(2)))
                    .toList();
            Labelled groups = repeated(noise, 40);

            Certified result = certify(groups, choices, prior, 0.2, seed);

            assertThat(result.bound()).isGreaterThan(0.5);
            assertThat(result.evidence().n() + result.priorN()).isEqualTo(80);
            assertThat(result.audit().test().rows()).isEqualTo(20 * 40);
            if (seed == 0) {
                var rows = Labelled.of(
                        groups.groups().stream().flatMap(List::stream).toList());
                assertThat(certify(rows, choices, prior, 0.2, seed).bound()).isLessThan(0.5);
            }
        }
    }

    /** The best rule errs on 0.08, and guessing on a half. */
    @ParameterizedTest
    @CsvSource({"0, steps=150 draws=4", "0.5, posterior=dirac"})
    void signalInRepeatedGroupsIsStillCertified(double prior, String choices) throws Trainer.Skipped {
        Certified result = certify(repeated(Tasks.blobs(1000, 3, 2, 1), 5), choices, prior, 0.2, 1);

        assertThat(result.bound()).isBetween(result.audit().test().risk(), 0.25);
        assertThat(result.caveats().warnings()).isEmpty();
    }

    /** Each group's first row is easy, and its other three have a coin's label, so its risk is at least 3/8. */
    @Test
    void everyRowOfAGroupCanBeTheOneThatIsScored() throws Trainer.Skipped {
        var random = new Random(1);
        List<List<Example>> groups = Tasks.blobs(2000, 3, 2, 2).stream()
                .map(row -> {
                    Example coin = labelled(row, random.nextInt(2));
                    return List.of(row, coin, coin, coin);
                })
                .toList();

        assertThat(certify(grouped(groups), "posterior=dirac", 0.5, 0, 1).bound())
                .isGreaterThan(3.0 / 8);
    }

    @Test
    void eachGroupWeighsTheSameAndLargeGroupsThatFareWorseGetAWarning() throws Trainer.Skipped {
        List<List<Example>> groups = new ArrayList<>();
        for (Example row : Tasks.blobs(1000, 3, 2, 3)) {
            Example flipped = labelled(row, 1 - Integer.parseInt(row.label()));
            groups.add(row.index() % 20 == 0 ? Collections.nCopies(40, flipped) : List.of(row));
        }

        Certified result = certify(grouped(groups), "steps=150 draws=16", 0, 0, 1);

        // Both are means of 16,000 independent scores with one expectation: Hoeffding gives 0.03 a chance under 10⁻⁵.
        assertThat(result.audit().covered().risk()).isCloseTo(result.evidence().mean(), within(0.03));
        assertThat(result.audit().covered().rowRisk()).isGreaterThan(result.bound());
        assertThat(result.caveats().warnings()).singleElement().asString().contains("Large groups fare worse");
    }

    /** Ten test rows often have a loss above the bound, which proves nothing. */
    @Test
    void anUnluckyTestOnIndependentRowsRefutesNothing() throws Trainer.Skipped {
        int above = 0;
        for (int seed = 0; seed < 20; seed++) {
            Certified result =
                    certify(Labelled.of(Tasks.blobs(4000, 3, 2, seed)), "posterior=dirac", 0.1, 0.0025, seed);
            above += result.audit().test().risk() > result.bound() ? 1 : 0;
            assertThat(result.caveats().warnings()).isEmpty();
        }
        assertThat(above).isPositive();
    }
}
