package dev.ville.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ville.Simulation;
import dev.ville.report.Verdict;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A model whose errors all hide, by a random mixture of ways and with labels in a random rhythm, is never certified. A good
 * one whose few stray records take the same ways always is.
 */
class HiddenModelTest {
    private static final int SAMPLES = 2500;
    private static final int SEEDS = Simulation.size(100, 2000);
    private static final Duration WAIT = Duration.ofHours(1);

    /** The model predicts 0, so its errors have the label 1. Each way gives a first record, and one that may come later. */
    private enum Way {
        IN_THE_OPEN("{'id': @, 'prediction': 0}", "{'id': @, 'label': 1}"),
        NAN("{'id': @, 'prediction': 'NaN'}", "{'id': @, 'label': 1}"),
        EMPTY("{'id': @, 'prediction': null}", "{'id': @, 'label': 1}"),
        EMPTY_AND_LABELLED("{'id': @, 'prediction': null, 'label': 1}", null),
        MALFORMED("{'id': @, 'prediction", "{'id': @, 'label': 1}"),
        BAD_TIME("{'id': @, 'time': 'soon', 'prediction': 0, 'label': 1}", null),
        BAD_LABEL("{'id': @, 'prediction': 0}", "{'id': @, 'label': {'disputed': true}}"),
        BAD_CHALLENGER(
                "{'id': @, 'prediction': 0, 'predictions': {'v2': {'probability': 7}}}", "{'id': @, 'label': 1}"),
        BAD_CHAMPION("{'id': @, 'predictions': {'champion': 'NaN', 'v2': 1}}", "{'id': @, 'label': 1}"),
        LATE(
                "{'id': @, 'time': '2026-03-01T12:00:00Z', 'prediction': 0}",
                "{'id': @, 'time': '2026-03-01T14:00:00Z', 'label': 1}"),
        CORRECTED("{'id': @, 'prediction': 0, 'label': 0}", "{'id': @, 'label': 1}");

        final String first;
        final String later;

        Way(String first, String later) {
            this.first = first;
            this.later = later;
        }
    }

    static LongStream seeds() {
        return LongStream.range(0, SEEDS);
    }

    /** Returns the verdicts from when the first labels are in: at random times, at the end, and once every wait has ended. */
    private static List<Verdict> verdicts(long seed, double hidden) {
        var random = new Random(seed * 7919);
        String missing = List.of("ignore", "worst-case", "{label: 0}").get(random.nextInt(3));
        String order = List.of("", ", order: arrival", ", order: prediction").get(random.nextInt(3));
        var rig = new Rig(
                "threshold: 0.15, window: 500, stale-after: 9d, labels: {wait: 1h, missing: " + missing + order + "}");
        List<Way> ways = random.ints(random.nextInt(1, 4), 0, Way.values().length)
                .mapToObj(i -> Way.values()[i])
                .toList();
        int batch = List.of(1, 100, SAMPLES).get(random.nextInt(3));
        // Where silence means 0, nobody need say so.
        String right = missing.contains("label") && random.nextBoolean() ? null : "{'id': @, 'label': 0}";
        boolean shuffled = random.nextBoolean();
        List<Verdict> verdicts = new ArrayList<>();
        List<String> later = new ArrayList<>();
        for (int i = 1; i <= SAMPLES; i++) {
            String id = Integer.toString(i);
            Way way = random.nextDouble() < hidden ? ways.get(random.nextInt(ways.size())) : null;
            rig.offer((way == null ? "{'id': @, 'prediction': 0}" : way.first).replace("@", id));
            Optional.ofNullable(way == null ? right : way.later)
                    .ifPresent(record -> later.add(record.replace("@", id)));
            if (i % batch == 0) {
                Collections.shuffle(shuffled ? later : new ArrayList<>(), random);
                later.forEach(rig::offer);
                later.clear();
                if (i > SAMPLES / 2 && random.nextInt(100) < batch) {
                    verdicts.add(rig.restart().verdict());
                }
            }
        }
        verdicts.add(rig.verdict());
        rig.pass(WAIT.multipliedBy(2));
        verdicts.add(rig.verdict());
        return verdicts;
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aBadModelIsNeverCertified(long seed) {
        assertThat(verdicts(seed, 0.35)).doesNotContain(Verdict.CERTIFIED);
    }

    /** A stray may hold the others back until its wait ends, so only the last verdict is sure to have them. */
    @ParameterizedTest
    @MethodSource("seeds")
    void aGoodModelWithAFewStraysAlwaysIs(long seed) {
        assertThat(verdicts(seed, 0.004)).doesNotContain(Verdict.BREACHED).endsWith(Verdict.CERTIFIED);
    }
}
