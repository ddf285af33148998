package dev.ville.train;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ville.codec.PosteriorFormat;
import dev.ville.engine.training.Candidate;
import dev.ville.engine.training.Job;
import dev.ville.engine.training.Trainer;
import dev.ville.model.Example;
import dev.ville.model.Feature;
import dev.ville.model.loss.LossSettings;
import dev.ville.model.posterior.Recipe;
import dev.ville.model.posterior.Split;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.DoubleBinaryOperator;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BoundTrainerTest {
    private static final LossSettings ZERO_ONE = LossSettings.named("zero-one");

    private final Trainer trainer = new BoundTrainer();

    /** Two Gaussian inputs, shown at wildly different scales, and a category that shifts the first. */
    private static List<Example> examples(
            int count, long seed, DoubleBinaryOperator signal, Function<Double, String> label) {
        var random = new Random(seed);
        return IntStream.rangeClosed(1, count)
                .mapToObj(index -> {
                    double x = random.nextGaussian();
                    double y = random.nextGaussian();
                    boolean north = random.nextBoolean();
                    Map<String, Feature> features = Map.of(
                            "huge", new Feature.Numeric(3e200 + 1e200 * x),
                            "tiny", new Feature.Numeric(1e-200 * y),
                            "same", new Feature.Numeric(7),
                            "user", new Feature.Category("u" + index),
                            "region", new Feature.Category(north ? "north" : "south"));
                    return new Example(index, features, label.apply(signal.applyAsDouble(x + (north ? 1 : -1), y)));
                })
                .toList();
    }

    private static List<Example> binary(int count, long seed) {
        return examples(count, seed, (x, y) -> x - y, value -> value > 0 ? "yes" : "no");
    }

    private static Job job(int last, LossSettings loss) {
        return new Job("m", 3, 1, last, 50_000, loss, 0.05, Recipe.DEFAULTS, 1000, "schedule");
    }

    /** The data has no noise, and each ceiling is a third or less of what guessing would score. */
    @ParameterizedTest
    @CsvSource({"zero-one, 0.1", "brier, 0.08", "margin, 0.15", "log, 0.23"})
    void itLearnsTwoClassesFromNumbersAndCategoriesAtAnyScale(String loss, double ceiling) throws Trainer.Skipped {
        Candidate candidate = trainer.train(job(10_000, LossSettings.named(loss)), binary(10_000, 1));
        assertThat(candidate.certificate().upper()).isLessThan(ceiling);
        assertThat(candidate.posterior().model().encoder().columns())
                .extracting(column -> column.name())
                .containsExactly("huge", "region", "tiny");
    }

    /** On this clock a step takes a second, so the job would take a day. */
    @Test
    void aJobThatWouldHoldUpTheOthersIsSkippedAsSoonAsItsPaceShows() {
        var seconds = new AtomicLong();
        var slow = new BoundTrainer(() -> Instant.ofEpochSecond(seconds.incrementAndGet()));
        var job = new Job(
                "m",
                3,
                1,
                400,
                50_000,
                ZERO_ONE,
                0.05,
                Recipe.parse(List.of("prior-steps=20", "steps=86400")),
                1000,
                "schedule");

        assertThatThrownBy(() -> slow.train(job, binary(400, 1)))
                .isInstanceOfSatisfying(
                        Trainer.Unfit.class, unfit -> assertThat(unfit.limit()).isEqualTo(Trainer.Limit.TIME))
                .hasMessageContaining("Posterior had done 31 of 86,400 steps");
    }

    @Test
    void itLearnsSeveralClasses() throws Trainer.Skipped {
        List<Example> examples =
                examples(6000, 2, (x, y) -> Math.atan2(y, x), angle -> "q" + (int) Math.floor(angle / Math.PI * 2));
        Candidate candidate = trainer.train(job(6000, ZERO_ONE), examples);
        assertThat(candidate.posterior().model().target().outputs()).isEqualTo(4);
        assertThat(candidate.certificate().upper()).isLessThan(0.15);
    }

    /** The labels' deviation is 2,236, and a constant's mean absolute error about 1,800. */
    @ParameterizedTest
    @CsvSource({"absolute, 4000, , 300", "squared, 1e7, , 5e5", "absolute, , 1000, 400"})
    void itLearnsAQuantity(String name, Double clip, Double rms, double ceiling) throws Trainer.Skipped {
        List<Example> examples = examples(6000, 3, (x, y) -> 1e6 + 1500 * x - 700 * y, String::valueOf);
        LossSettings loss = LossSettings.named(name).withLimits(null, clip, rms);
        assertThat(trainer.train(job(6000, loss), examples).certificate().upper())
                .isLessThan(ceiling);
    }

    @Test
    void nothingOutsideThePriorsWindowReachesThePriorOrTheHypothesisClass() throws Trainer.Skipped {
        List<Example> examples = binary(2000, 4);
        var job = new Job("m", 3, 1000, 2000, 50_000, ZERO_ONE, 0.05, Recipe.DEFAULTS, 1000, "breach");
        Candidate first = trainer.train(job, examples);
        Split split = first.posterior().split();
        assertThat(split).isEqualTo(new Split(1500, 7, 50_000, 2000));

        List<Example> changed = new ArrayList<>();
        for (Example example : examples) {
            boolean inWindow = example.index() >= split.firstIndex() && example.index() <= split.index();
            Map<String, Feature> other = Map.of("huge", new Feature.Numeric(1), "region", new Feature.Category("west"));
            changed.add(
                    inWindow ? example : new Example(example.index(), other, example.index() % 2 == 0 ? "no" : "new"));
        }
        Candidate second = trainer.train(job, changed);
        for (String pointer : List.of("/model", "/weights/prior_mean")) {
            assertThat(PosteriorFormat.tree(second).at(pointer))
                    .isNotEmpty()
                    .isEqualTo(PosteriorFormat.tree(first).at(pointer));
        }
        assertThat(second.certificate().mean())
                .as("an unknown class scores the top loss")
                .isGreaterThanOrEqualTo(0.5);
        assertThat(PosteriorFormat.write(trainer.train(job, examples))).isEqualTo(PosteriorFormat.write(first));
    }

    @Test
    void thePriorsWindowIsAlwaysWhole() {
        var random = new Random(5);
        int chosen = 0;
        for (int i = 0; i < 5000; i++) {
            int history = 400 + random.nextInt(200_000);
            long last = 1 + random.nextLong(400_000);
            long oldest = Math.max(1, last - random.nextInt(history));
            var job = new Job(
                    "m", 0, 1 + random.nextLong(last), last, history, ZERO_ONE, 0.05, Recipe.DEFAULTS, 1000, "breach");
            try {
                assertThat(Splits.choose(job, oldest).firstIndex()).isGreaterThanOrEqualTo(oldest);
                chosen++;
            } catch (Trainer.Skipped e) {
                assertThat(last - oldest).isLessThan(history / 128 + 400);
            }
        }
        assertThat(chosen).isGreaterThan(4500);
    }

    @Test
    void dataThatGivesNoPosteriorIsSkippedWithItsReason() {
        assertThatThrownBy(() -> trainer.train(job(1000, ZERO_ONE), List.of())).hasMessageContaining("gone");
        assertThatThrownBy(() -> trainer.train(job(90, ZERO_ONE), binary(90, 1)))
                .hasMessageContaining("too few");
        assertThatThrownBy(() -> trainer.train(job(400, ZERO_ONE), examples(400, 1, (x, y) -> x, value -> "a")))
                .hasMessageContaining("one class");
        List<Example> bare = binary(400, 1).stream()
                .map(example -> new Example(example.index(), Map.of(), example.label()))
                .toList();
        assertThatThrownBy(() -> trainer.train(job(400, ZERO_ONE), bare)).hasMessageContaining("no feature");
    }
}
