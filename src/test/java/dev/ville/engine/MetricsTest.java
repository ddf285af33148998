package dev.ville.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.ville.Simulation;
import dev.ville.codec.OutputFormat;
import dev.ville.codec.OutputReader;
import dev.ville.model.loss.Metric;
import dev.ville.report.Alert;
import dev.ville.report.BoundRecord;
import dev.ville.report.ComparisonReport;
import dev.ville.report.MetricReport;
import dev.ville.report.MonitorStatus;
import dev.ville.report.Reasons;
import dev.ville.report.SeriesStatus;
import dev.ville.report.Verdict;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class MetricsTest {
    private static String scored(double probability, Object label) {
        return "{'probability': " + probability + ", 'label': " + label + "}";
    }

    private static MetricReport metric(Rig rig, String name) {
        BoundRecord own = rig.monitor.status().bound();
        return (own.goal() != null && own.goal().name().equals(name)
                        ? own
                        : rig.series(name).bound())
                .metric();
    }

    @Test
    void metricsOfClassesAreThoseOfTheConfusionMatrixAndTheScores() {
        var rig = new Rig(
                "costs: {false-negative: 20, false-positive: 1}, metrics: [accuracy, recall, precision, specificity, f1, brier, log, cost, auc]");
        var random = new Random(1);
        double[][] counts = new double[2][2];
        double brier = 0;
        double log = 0;
        List<Double> negatives = new ArrayList<>();
        List<Double> wins = new ArrayList<>();
        int n = 3000;
        for (int i = 0; i < n; i++) {
            double p = random.nextInt(1, 100) / 100.0;
            int label = random.nextDouble() < p * p ? 1 : 0;
            rig.send(scored(p, label));
            counts[label][p >= 0.5 ? 1 : 0]++;
            brier += (p - label) * (p - label);
            log -= Math.log(label == 1 ? p : 1 - p);
            if (label == 0) {
                negatives.add(p);
            } else if (!negatives.isEmpty()) {
                wins.add(negatives.stream()
                        .skip(Math.max(0, negatives.size() - 1024))
                        .mapToDouble(other -> (1 + Math.signum(p - other)) / 2)
                        .average()
                        .orElseThrow());
            }
            if (i % 700 == 0) {
                rig.restart();
            }
        }
        double hits = counts[1][1];
        double misses = counts[1][0];
        double alarms = counts[0][1];
        Map.of(
                        "accuracy",
                        1 - (misses + alarms) / n,
                        "recall",
                        hits / (hits + misses),
                        "precision",
                        hits / (hits + alarms),
                        "specificity",
                        counts[0][0] / (counts[0][0] + alarms),
                        "f1",
                        2 * hits / (2 * hits + misses + alarms),
                        "brier",
                        brier / n,
                        "log",
                        log / n,
                        "cost",
                        (20 * misses + alarms) / n,
                        "auc",
                        wins.stream().mapToDouble(x -> x).average().orElseThrow())
                .forEach((name, value) -> {
                    MetricReport report = metric(rig, name);
                    assertThat(report.value()).as(name).isCloseTo(value, within(1e-12));
                    assertThat(value).as(name).isStrictlyBetween(report.lower(), report.upper());
                });
        assertThat(rig.series("auc").bound().series().n()).isEqualTo(wins.size());
    }

    @Test
    void metricsOfNumbersAreTheirDefinitionsAndMapeCountsTheZerosThatItLeavesOut() {
        var rig = new Rig("metrics: {mae: , rmse: , mape: , close: {metric: within, tolerance: 3}}");
        rig.send(
                        "{'prediction': 13, 'label': 10}",
                        "{'prediction': -16, 'label': -20}",
                        "{'prediction': 5, 'label': 0}",
                        "{'prediction': 13, 'label': 1}")
                .restart();

        assertThat(metric(rig, "mae").value()).isCloseTo((3 + 4 + 5 + 12) / 4.0, within(1e-12));
        assertThat(metric(rig, "rmse").value()).isCloseTo(Math.sqrt((9 + 16 + 25 + 144) / 4.0), within(1e-12));
        assertThat(metric(rig, "mape").value()).isCloseTo((0.3 + 0.2 + 1) / 3, within(1e-12));
        assertThat(metric(rig, "close").value()).isEqualTo(0.25);
        assertThat(rig.series("mape").excluded()).isEqualTo(1);
        assertThat(rig.series("mape").bound().clipped()).isEqualTo(1);
        assertThat(metric(rig, "rmse").upper()).isInfinite();
    }

    @ParameterizedTest
    @EnumSource(Metric.class)
    void aTargetIsTheMetricAtItsThreshold(Metric metric) {
        assertThat(metric.value(metric.risk(0.65))).isCloseTo(0.65, within(1e-15));
        assertThat(metric.value(0.2) < metric.value(0.1)).isEqualTo(metric.isBetterHigh());
    }

    @Test
    void anyClassCanBeThePositiveOne() {
        var rig = new Rig(
                "loss: zero-one, metrics: {cats: {metric: recall, positive-class: cat}, dogs: {metric: precision, positive-class: dog}, foxes: {metric: auc, positive-class: fox}}");
        String row = "{'probability': {'cat': %s, 'dog': %s, 'fox': %s}, 'label': '%s'}";
        rig.send(
                row.formatted(0.6, 0.1, 0.3, "cat"),
                row.formatted(0.2, 0.7, 0.1, "cat"),
                row.formatted(0.1, 0.9, 0, "dog"),
                row.formatted(0.1, 0.7, 0.2, "fox"));

        assertThat(metric(rig, "cats").value()).isEqualTo(0.5);
        assertThat(metric(rig, "dogs").value()).isCloseTo(1 / 3.0, within(1e-12));
        assertThat(metric(rig, "foxes").value()).isCloseTo(2 / 3.0, within(1e-12));
    }

    @Test
    void aSingleProbabilityStaysThatOfTheMonitorsPositiveClass() {
        var rig = new Rig(
                "positive-class: spam, metrics: {specificity: , ham: {metric: recall, positive-class: ham}, order: {metric: auc, positive-class: ham}}");
        rig.send(
                scored(0.9, "'spam'"),
                scored(0.1, "'ham'"),
                scored(0.2, "'ham'"),
                scored(0.6, "'ham'"),
                scored(0.95, "'ham'"),
                scored(0.3, "'ham'"));

        assertThat(metric(rig, "ham").value())
                .isEqualTo(0.6)
                .isEqualTo(metric(rig, "specificity").value());
        assertThat(metric(rig, "order").value()).isEqualTo(0.8);
    }

    @Test
    void aSingleProbabilityOfNoKnownClassIsNotGuessedAt() {
        var rig = new Rig("metrics: {ham: {metric: recall, positive-class: ham}}");

        assertThatThrownBy(() -> rig.send(scored(0.1, "'ham'"))).hasMessageContaining("--positive-class");
    }

    @Test
    void theMonitorsVerdictIsItsWorstMetricsAndOneWithoutATargetHasNoSay() {
        var rig = new Rig("window: 200, segment-by: shop, metrics: {recall: 0.65, precision: 0.8, f1: }");
        rig.offer(
                0,
                900,
                i -> "{'shop': '" + (i % 3 == 0 ? "a" : "b") + "', 'prediction': 1, 'label': "
                        + (i % 3 == 0 ? 1 : i % 2) + "}");

        assertThat(rig.monitor.status().whole().ownVerdict()).isEqualTo(Verdict.CERTIFIED);
        assertThat(rig.verdict()).isEqualTo(Verdict.BREACHED);
        assertThat(rig.judgement().reasons().get(0))
                .matches(
                        "The true precision over the last 2\\d\\d samples is between 5\\d\\.\\d+% and \\d\\d\\.\\d+% \\(observed: 6\\d\\.\\d+%\\); the target is 80%\\..*");
        assertThat(rig.series("shop=a").verdict()).isEqualTo(Verdict.CERTIFIED);
        assertThat(rig.series("shop=b").verdict()).isEqualTo(Verdict.BREACHED);
        assertThat(rig.alerts)
                .filteredOn(alert -> alert.kind() == Alert.Kind.BURN)
                .extracting(alert -> alert.figures().name().text())
                .containsExactlyInAnyOrder("m [precision]", "m [shop=b, precision]");
    }

    @Test
    void whatOneMetricCannotMeasureIsAHoleInItAloneAndTheCauseIsNamed() {
        var rig = new Rig("window: 200, metrics: {accuracy: 0.8, auc: 0.7}");
        rig.offer(0, 2000, i -> i % 4 == 1 ? "{'prediction': 1, 'label': 1}" : scored(i % 2 == 0 ? 0.1 : 0.9, i % 2))
                .restart();

        assertThat(rig.monitor.status().bound().series().n()).isEqualTo(2000);
        assertThat(rig.monitor.status().whole().ownVerdict()).isEqualTo(Verdict.CERTIFIED);
        assertThat(rig.verdict()).isEqualTo(Verdict.DOUBTFUL);
        assertThat(rig.monitor.status().warnings())
                .singleElement()
                .asString()
                .contains("AUC could not be measured", "needs a probability");
    }

    @Test
    void negativesThatGoMissingPutAucInDoubt() {
        var rig = new Rig("window: 200, metrics: {auc: 0.9}");
        rig.offer(
                0,
                3000,
                i -> i % 3 == 2 ? "{'probability': 'NaN', 'label': 0}" : scored(i % 3 == 0 ? 0.1 : 0.9, i % 3));

        assertThat(metric(rig, "auc").value()).isEqualTo(1);
        assertThat(rig.verdict()).isEqualTo(Verdict.DOUBTFUL);
    }

    @Test
    void aMisspelledClassOfAFurtherMetricIsNoticed() {
        var rig = new Rig("window: 200, metrics: {accuracy: 0.5, specificity: {positive-class: Fraud, target: 0.9}}");
        rig.offer(
                0,
                1000,
                i -> "{'prediction': '" + (i % 4 == 0 ? "ok" : "fraud") + "', 'label': '"
                        + (i % 2 == 0 ? "ok" : "fraud") + "'}");

        assertThat(rig.verdict()).isEqualTo(Verdict.DOUBTFUL);
    }

    static LongStream seeds() {
        return LongStream.range(0, Simulation.size(12, 300));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aFurtherMetricHasTheFiguresAndTheHolesOfAMonitorOfItsOwn(long seed) {
        var random = new Random(seed * 7919);
        String metric = List.of("recall", "precision", "specificity", "f1", "auc", "brier")
                .get((int) (seed % 6));
        String missing = List.of("ignore", "{label: 0}").get(random.nextInt(2));
        String order = List.of("arrival", "prediction").get(random.nextInt(2));
        String common = "window: 100, fields: {model-version: v}, segment-by: s, outlook: " + !metric.equals("auc")
                + ", labels: {wait: 1h, missing: " + missing + ", order: " + order + "}, metrics: ";
        var alone = new Rig(common + "{" + metric + ": 0.4}");
        var shared = new Rig(common + "{accuracy: 0.6, " + metric + ": 0.4}");
        // A segment's share of δ follows from when it first has a series.
        for (String opening : List.of(
                "0, 'probability': 0.9, 'label': 0",
                "0, 'probability': 0.1, 'label': 1",
                "1, 'probability': 0.9, 'label': 0",
                "1, 'probability': 0.1, 'label': 1")) {
            Stream.of(alone, shared).forEach(rig -> rig.send("{'v': 0, 's': " + opening + "}"));
        }
        List<String> later = new ArrayList<>();
        for (int i = 0; i < 800; i++) {
            double p = random.nextDouble();
            String head =
                    "{'id': " + random.nextInt(i + 1, i + 40 + 1) * (random.nextInt(30) == 0 ? 1 : 1000 + i) + ", ";
            String prediction = head + "'v': " + i / 300 + ", 's': " + i % 2 + ", 'probability': "
                    + (random.nextInt(40) == 0 ? "'NaN'" : p) + (random.nextInt(60) == 0 ? "" : "}");
            for (int labels = List.of(0, 1, 1, 1, 1, 1, 1, 2).get(random.nextInt(8)); labels > 0; labels--) {
                later.add(head + "'label': " + (random.nextInt(50) == 0 ? "{}" : random.nextDouble() < p ? "1" : "0")
                        + "}");
            }
            List<String> now = new ArrayList<>(List.of(prediction));
            if (random.nextInt(20) == 0) {
                Collections.shuffle(later, random);
                now.addAll(later);
                later.clear();
            }
            Duration pause = Duration.ofMinutes(random.nextInt(50) == 0 ? 50 : 0);
            Stream.of(alone, shared)
                    .forEach(rig -> rig.offer(now.toArray(String[]::new)).pass(pause));
            if (i % 200 == 199) {
                shared.restart();
                MonitorStatus expected = alone.restart().monitor.status();
                Stream.concat(Stream.of(expected.whole()), expected.parts().stream())
                        .forEach(want -> {
                            SeriesStatus got = shared.monitor.status().parts().stream()
                                    .filter(part ->
                                            part.name().equals(want.name().under(metric)))
                                    .findFirst()
                                    .orElseThrow();
                            assertThat(got.bound().series())
                                    .as(want.name().text())
                                    .isEqualTo(want.bound().series());
                            assertThat(got.bound().outlook())
                                    .isEqualTo(want.bound().outlook());
                            assertThat(got.judgement().holes())
                                    .isEqualTo(want.judgement().holes());
                            assertThat(got.verdict()).isEqualTo(want.verdict());
                        });
            }
        }
        assertThat(alone.monitor.status().bound().series().n()).isGreaterThan(100);
    }

    @Test
    void aMetricComesAndGoesAndTakesANewTargetWithoutAnEpoch() {
        var rig = new Rig("window: 100, metrics: {accuracy: 0.2, recall: 0.9}");
        rig.offer(0, 400, i -> "{'prediction': " + i % 2 + ", 'label': 1}");
        rig.configure("window: 100, metrics: {accuracy: 0.2, recall: 0.95, f1: }")
                .send("{'prediction': 1, 'label': 1}")
                .restart();

        assertThat(rig.series("recall").bound().series().n()).isEqualTo(401);
        assertThat(rig.series("recall").bound().threshold()).isEqualTo(0.05);
        assertThat(rig.series("f1").bound().series().n()).isEqualTo(1);

        rig.configure("window: 100, metrics: {accuracy: 0.2}").restart();

        assertThat(rig.verdict()).isEqualTo(Verdict.CERTIFIED);
        assertThat(rig.monitor.status().bound().epoch().number()).isZero();
        assertThat(rig.alerts(Alert.Kind.BREACH)).containsExactly("firing 20", "resolved 401");
        assertThat(rig.states).containsOnlyKeys("m", "m\0c");

        rig.configure("window: 100, metrics: {accuracy: 0.2, recall: 0.9}")
                .offer(0, 100, i -> "{'prediction': 0, 'label': 1}");
        assertThat(rig.alerts.stream().filter(Alert::firing).map(Alert::incident))
                .doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            metrics: {mae: 5, within: {tolerance: 3}} | metrics: {mae: 5, within: {tolerance: 4}} | for the metric within, a metric's positive-class or tolerance changed
            metrics: {mae: 5, mape: 0.2}              | metrics: {mae: 5, mape: {window: 50}}     | for the metric mape, window changed from 5000 to 50
            metrics: {within: {tolerance: 3}}         | metrics: {within: {tolerance: 4}}         | a metric's positive-class or tolerance changed
            metrics: {mae: , rmse: }                  | metrics: {rmse: , mae: }                  | loss changed from absolute to squared
            """)
    void aChangeToWhatAMetricMeasuresStartsAnEpoch(String before, String after, String reason) {
        var rig = new Rig(before)
                .send("{'prediction': 1, 'label': 2}")
                .configure(after)
                .restart();

        assertThat(rig.monitor.status().bound().epoch().reason()).isEqualTo(reason);
        assertThat(rig.monitor.status().parts())
                .allMatch(part -> part.bound().series().n() == 0);
    }

    @Test
    void aMonitorKeepsItsSumsWhenItsLossIsRenamedAsAMetric() {
        var rig = new Rig("loss: miss-rate, threshold: 0.35")
                .send("{'prediction': 1, 'label': 1}")
                .configure("metrics: {recall: 0.65}");

        assertThat(rig.monitor.status().bound().series().n()).isEqualTo(1);
        assertThat(rig.monitor.status().bound().threshold()).isEqualTo(0.35);
    }

    @Test
    void aChallengerThatMissesAnotherMetricsTargetIsNotPromotable() {
        var rig = new Rig("window: 200, metrics: {recall: 0.4, precision: 0.8}");
        rig.offer(
                0,
                2000,
                i -> "{'predictions': {'champion': " + (i % 4 == 1 ? 1 : 0) + ", 'eager': 1}, 'label': " + i % 2 + "}");

        ComparisonReport.Challenger eager = rig.restart()
                .monitor
                .status()
                .bound()
                .comparison()
                .challenger("eager")
                .orElseThrow();
        assertThat(eager.promotable()).isFalse();
        assertThat(Reasons.againstPromoting(eager)).hasValue("eager is better, but misses the target of precision");
    }

    @Test
    void everyStatusAndAlertIsReadBackAsItWasWritten() {
        var rig = new Rig(
                "window: 100, outlook: true, segment-by: s, fields: {model-version: v}, metrics: {recall: 0.9, precision: , auc: 0.7}");
        MonitorStatus status = rig.offer(
                        0,
                        600,
                        i -> "{'v': " + i % 3 + ", 's': 1, 'probability': 0." + i % 10 + ", 'label': " + i % 2 + "}")
                .monitor
                .status();

        assertThat(OutputReader.status(OutputFormat.status(status)).whole()).isEqualTo(status.whole());
        assertThat(status.parts())
                .hasSize(14)
                .allSatisfy(part ->
                        assertThat(OutputReader.part(OutputFormat.status(part))).isEqualTo(part));
        assertThat(status.parts().stream().map(part -> OutputFormat.statusKey(part.name())))
                .doesNotHaveDuplicates();
        assertThat(rig.alerts)
                .isNotEmpty()
                .allSatisfy(alert -> assertThat(OutputReader.alert(OutputFormat.alert(alert))
                                .figures()
                                .name())
                        .isEqualTo(alert.figures().name()));
    }

    @Test
    void aucOfSamplesThatAreSortedByScoreIsInDoubt() {
        var rig = new Rig("window: 500, metrics: {auc: 0.9}")
                .offer(0, 2000, i -> scored(i / 2000.0, i % 2))
                .restart();

        assertThat(rig.verdict()).isEqualTo(Verdict.DOUBTFUL);
        assertThat(rig.judgement().reasons()).contains(Reasons.SORTED_SCORES);
    }

    @Test
    void aucAgainstAFewNegativesIsInDoubtUntilMostPositivesHaveMetMany() {
        var rig = new Rig("window: 500, metrics: {auc: 0.9}")
                .offer(0, 600, i -> i == 0 ? scored(0.1, 0) : scored(0.9, 1))
                .restart();
        assertThat(rig.judgement().reasons()).contains(Reasons.FEW_NEGATIVES);

        assertThat(rig.offer(0, 1000, i -> scored(0.1 + 0.8 * (i % 2), i % 2)).verdict())
                .isEqualTo(Verdict.CERTIFIED);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "specificity: {target: 0.9, positive-class: cats}",
                "cost: {target: 0.5, positive-class: cats, costs: [20, 1]}"
            })
    void aClassThatNeverOccursCertifiesNothing(String metric) {
        List<String> classes = List.of("cat", "dog", "fox");
        var rig = new Rig("window: 500, metrics: {accuracy: 0.5, " + metric + "}");
        rig.offer(0, 1000, i -> "{'prediction': '" + classes.get(i % 3) + "', 'label': '" + classes.get(i % 3) + "'}")
                .restart();

        assertThat(rig.verdict()).isEqualTo(Verdict.DOUBTFUL);
        assertThat(rig.judgement().message()).contains("the nearest is 'cat'");
        assertThat(rig.send("{'prediction': 'cats', 'label': 'cats'}").restart().verdict())
                .isEqualTo(Verdict.CERTIFIED);
    }

    @Test
    void aSingleProbabilitySaysNothingOfOneClassAmongThree() {
        var rig = new Rig("positive-class: cat, metrics: {auc: , dogs: {metric: auc, positive-class: dog}}")
                .send(scored(0.2, "'fox'"));

        assertThat(rig.monitor.status().warnings())
                .singleElement()
                .asString()
                .contains("each class needs a probability of its own");
    }

    @Test
    void anErrorOfJustTheToleranceIsWithinIt() {
        var rig = new Rig("metrics: {within: {tolerance: 0.1}}")
                .send(
                        "{'prediction': 1.1, 'label': 1}",
                        "{'prediction': 1000.2, 'label': 1000.3}",
                        "{'prediction': 1.1000000000000003, 'label': 1}");

        assertThat(rig.bounds).extracting(BoundRecord::loss).containsExactly(0.0, 0.0, 1.0);
    }

    @Test
    void aClipThatCutsOffFarMoreThanWasExpectedIsADoubtWhileThatIsRecent() {
        IntFunction<String> rarelyHuge = i -> "{'label': 0, 'prediction': " + (i % 100 == 0 ? 5000 : 1) + "}";
        String settings = "loss: absolute, clip: 10, threshold: 2, window: 500";
        assertThat(new Rig(settings).offer(0, 1000, rarelyHuge).verdict()).isEqualTo(Verdict.CERTIFIED);
        assertThat(new Rig(settings + ", clip-excess: 60")
                        .offer(0, 1000, rarelyHuge)
                        .verdict())
                .isEqualTo(Verdict.CERTIFIED);

        var rig = new Rig(settings + ", clip-excess: 0.01")
                .offer(0, 1000, rarelyHuge)
                .restart();
        assertThat(rig.judgement().reasons().get(0)).startsWith("The clip has cut 49.9 off");
        assertThat(rig.monitor.status().whole().firing()).contains(Alert.Kind.DOUBT);
        assertThat(rig.offer(0, 600, i -> rarelyHuge.apply(1)).verdict()).isEqualTo(Verdict.CERTIFIED);
    }

    @Test
    void aMetricKeepsItsSumsAndLeavesNothingBehindAsItsOutlookComesAndGoes() {
        String metrics = "metrics: [accuracy, recall]";
        var rig = new Rig(metrics)
                .send(scored(0.9, 1))
                .configure(metrics + ", outlook: true")
                .send(scored(0.9, 1));
        assertThat(rig.states).containsKey("m\0t0");

        rig.configure(metrics).send(scored(0.9, 1)).restart();
        assertThat(rig.series("recall").bound().series().n()).isEqualTo(3);
        assertThat(rig.states).containsOnlyKeys("m", "m\0c");
    }
}
