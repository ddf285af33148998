package dev.ville.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.ville.Simulation;
import dev.ville.bounds.Bisection;
import dev.ville.model.Sample;
import dev.ville.model.Served;
import dev.ville.report.BoundRecord;
import dev.ville.report.ComparisonReport;
import dev.ville.report.MonitorStatus;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Several models, segments and missing labels, on streams whose truth is known. */
class ComparisonTest {
    private static final int STREAMS = Simulation.size(100, 1000);
    private static final double MOST_WRONG = 0.05 * STREAMS;

    private static void take(Rig rig, SplittableRandom random, double... risks) {
        Map<String, Served> models = new LinkedHashMap<>();
        for (int i = 0; i < risks.length; i++) {
            models.put("m" + i, Served.ofPrediction(random.nextDouble() < risks[i] ? "0" : "1"));
        }
        rig.take(Sample.Kind.PLAIN, new Sample(null, null, false, Map.of(), 0, null, Served.NOTHING, models, "1"));
    }

    private static long streamsThat(Predicate<SplittableRandom> fail) {
        return IntStream.range(0, STREAMS)
                .parallel()
                .filter(seed -> fail.test(new SplittableRandom(seed)))
                .count();
    }

    @Test
    void eachChallengerGetsItsVerdictAndTheChampionIsTheMonitorsOwnSeries() {
        var rig = new Rig("threshold: 0.3");
        var random = new SplittableRandom(1);
        for (int i = 0; i < 3000; i++) {
            take(rig, random, 0.2, 0.1, 0.5, 0.2);
            if (i % 500 == 0) {
                rig.restart();
            }
        }
        MonitorStatus status = rig.monitor.status();
        ComparisonReport comparison = status.bound().comparison();

        assertThat(comparison.challengers())
                .extracting(each -> each.model() + " " + each.verdict().label())
                .containsExactly("m1 better", "m2 worse", "m3 undecided");
        assertThat(status.bound().series())
                .isEqualTo(status.parts().get(0).bound().series());
        assertThat(comparison.choice().best()).isEqualTo("m1");
        double errors = 3000 * status.parts().get(1).bound().series().mean();
        assertThat(comparison.choice().bestCertificate())
                .isCloseTo(Bisection.bernoulli(3000, errors, 0.025, Math.log(4)), within(1e-6))
                .isGreaterThanOrEqualTo(comparison.choice().certificate());
        assertThat(rig.alerts).as("a bad challenger pages nobody").isEmpty();
    }

    @Test
    void aModelThatJoinsLaterIsPairedAndCertifiedOnlyFromThen() {
        var rig = new Rig("");
        var random = new SplittableRandom(1);
        IntStream.range(0, 100).forEach(i -> take(rig, random, 0.2, 0.2));
        IntStream.range(0, 30).forEach(i -> take(rig, random, 0.2, 0.2, 0.2));
        ComparisonReport comparison = rig.monitor.status().bound().comparison();

        assertThat(comparison.challengers())
                .extracting(ComparisonReport.Challenger::n)
                .containsExactly(130L, 30L);
        assertThat(comparison.choice().n()).isEqualTo(30);
    }

    @Test
    void amongEqualModelsNoVerdictAndNoCertificateIsEverWrongMoreOftenThanDelta() {
        double[] equal = new double[8];
        Arrays.fill(equal, 0.3);
        long wrong = streamsThat(random -> {
            var rig = new Rig("");
            IntStream.range(0, 300).forEach(i -> take(rig, random, equal));
            return rig.bounds.stream()
                    .map(BoundRecord::comparison)
                    .filter(Objects::nonNull)
                    .anyMatch(comparison -> comparison.choice().certificate() < 0.3
                            || comparison.challengers().stream()
                                    .anyMatch(each -> each.verdict() != ComparisonReport.Verdict.UNDECIDED));
        });
        Simulation.report(
                "8 equal models: a verdict or a certificate was ever wrong on %d of %d streams", wrong, STREAMS);

        assertThat((double) wrong).isLessThanOrEqualTo(MOST_WRONG);
    }

    @Test
    void allSegmentsTogetherAreEverWrongOnAtMostDeltaOfTheStreams() {
        long wrong = streamsThat(random -> {
            var rig = new Rig("segment-by: s");
            for (int i = 0; i < 4000; i++) {
                rig.take(
                        Sample.Kind.PLAIN,
                        new Sample(
                                null,
                                null,
                                false,
                                Map.of(),
                                0,
                                "s=" + i % 40,
                                Served.ofLoss(random.nextDouble() < 0.3 ? 1 : 0),
                                Map.of(),
                                null));
            }
            return rig.bounds.stream().anyMatch(record -> !record.name().isWhole() && misses(record, 0.3));
        });
        Simulation.report("40 segments: any was ever wrong on %d of %d streams", wrong, STREAMS);

        assertThat((double) wrong).isLessThanOrEqualTo(MOST_WRONG);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theWorstCaseHoldsWhenLabelsGoMissingBecauseOfTheirLossAndIgnoringThemDoesNot(boolean errorsVanish) {
        long worstCase = streamsThat(random -> missesWithLostLabels("worst-case", errorsVanish, random));
        long ignoring = streamsThat(random -> missesWithLostLabels("ignore", errorsVanish, random));
        Simulation.report(
                "lost labels: ever wrong on %d of %d streams as worst cases, and on %d if ignored",
                worstCase, STREAMS, ignoring);

        assertThat((double) worstCase).isLessThanOrEqualTo(MOST_WRONG);
        assertThat((double) ignoring).isGreaterThan(MOST_WRONG);
    }

    private static boolean missesWithLostLabels(String policy, boolean errorsVanish, SplittableRandom random) {
        var rig = new Rig("labels: {missing: " + policy + "}");
        for (int id = 0; id < 1000; id++) {
            boolean error = random.nextDouble() < 0.3;
            String label = error == errorsVanish && random.nextBoolean() ? null : "1";
            rig.take(
                    Sample.Kind.PLAIN,
                    new Sample(
                            "" + id,
                            null,
                            false,
                            Map.of(),
                            0,
                            null,
                            Served.ofPrediction(error ? "0" : "1"),
                            Map.of(),
                            label));
            rig.deliver(turn -> turn.endWaits(null));
        }
        return rig.bounds.stream().anyMatch(record -> misses(record, 0.3));
    }

    private static boolean misses(BoundRecord record, double risk) {
        return !(record.series().lower() <= risk && risk <= record.series().upper());
    }
}
