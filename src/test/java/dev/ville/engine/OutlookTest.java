package dev.ville.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.ville.Configurations;
import dev.ville.codec.OutputFormat;
import dev.ville.model.Clues;
import dev.ville.model.Marks;
import dev.ville.model.Sample;
import dev.ville.model.SampleSink;
import dev.ville.replay.Replay;
import dev.ville.report.Alert;
import dev.ville.report.BoundRecord;
import dev.ville.report.OutlookReport;
import dev.ville.report.Verdict;
import dev.ville.report.Wording;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OutlookTest {
    private static OutlookReport outlook(Rig rig) {
        return rig.monitor.status().bound().outlook();
    }

    @Test
    void aForecastWeighsItsCellsLabelsAgainstTwoOfItsOwnGuess() {
        var rig = new Rig("outlook: true, window: 5");
        rig.send("{'probability': 0.8}");
        assertThat(outlook(rig).value()).isCloseTo(0.2, within(1e-12));
        assertThat(outlook(rig).errorLower()).isNaN();

        rig.send(
                        "{'probability': 0.82, 'label': 0}",
                        "{'probability': 0.82, 'label': 0}",
                        "{'probability': 0.1, 'label': 1}")
                .restart();
        rig.offer(0, 6, i -> "{'probability': 0.84}");
        assertThat(outlook(rig).value()).isCloseTo((2 * 1 + 2 * 0.16) / 4, within(1e-12));
        assertThat(outlook(rig).n()).isEqualTo(5);
    }

    @Test
    void aRateIsTheForecastErrorsOverTheForecastCondition() {
        var rig = new Rig("outlook: true, metrics: [recall, precision, f1]")
                .send("{'probability': 0.8}", "{'probability': 0.3}");

        assertThat(outlook(rig).value()).isCloseTo(0.3 / 1.1, within(1e-12));
        assertThat(rig.series("precision").bound().outlook().value()).isCloseTo(0.2, within(1e-12));
        assertThat(rig.series("f1").bound().outlook().value()).isCloseTo(0.5 / 1.3, within(1e-12));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            positive-class: spam | "prediction": "ham", "probability": 0.3                     | 0.3
            loss: zero-one       | "prediction": 1, "probability": 0.3                         | 0.7
            loss: zero-one       | "probability": {"a": 0.5, "b": 0.3, "c": 0.2}               | 0.5
            loss: brier          | "probability": 0.3                                          | 0.21
            costs: [20, 1]       | "probability": 0.3                                          | 6
            """)
    void theOwnGuessIsTheLossExpectedUnderTheModelsProbabilities(String settings, String output, double expected) {
        assertThat(outlook(new Rig("outlook: true, " + settings).send("{" + output + "}"))
                        .value())
                .isCloseTo(expected, within(1e-12));
    }

    @Test
    void aRepeatedPredictionCountsOnce() {
        var rig = new Rig("outlook: true")
                .send(
                        "{'id': 1, 'probability': 0.8}",
                        "{'id': 1, 'probability': 0.8}",
                        "{'id': 1, 'probability': 0.8, 'label': 1}");

        assertThat(outlook(rig).n()).isEqualTo(1);
    }

    @Test
    void itWarnsAfterAWholeBlockAboveTheThresholdAndChangesNoVerdict() {
        var rig = new Rig("outlook: true, threshold: 0.2, window: 100")
                .offer(0, 500, i -> "{'probability': 0.99, 'label': 1}");
        // With the 48th of these, 0.45 · 48/108 is 0.2, and the earlier forecasts add a little. A block has 20.
        rig.offer(0, 66, i -> "{'probability': 0.55}").restart();
        assertThat(rig.alerts).isEmpty();
        rig.send("{'probability': 0.55}");

        assertThat(rig.alerts)
                .singleElement()
                .satisfies(alert -> assertThat(alert.message())
                        .contains("An estimate", "above the threshold 20%", "changes no verdict"));
        assertThat(rig.verdict()).isEqualTo(Verdict.CERTIFIED);

        rig.offer(0, 100, i -> "{'probability': 0.99}");
        assertThat(rig.alerts(Alert.Kind.OUTLOOK)).containsExactly("firing 500", "resolved 500");
    }

    @Test
    void aNewVersionHasAnOutlookBeforeItsFirstLabel() {
        var rig = new Rig("outlook: true, threshold: 0.2, window: 100, fields: {model-version: v}");
        rig.offer(
                        0,
                        400,
                        i -> "{'id': " + i + ", 'v': '"
                                + (i % 4 == 0 ? "new', 'probability': 0.6}" : "old', 'probability': 0.95}"))
                .restart();

        assertThat(rig.series("version new").bound().outlook().value()).isCloseTo(0.4, within(1e-9));
        assertThat(rig.series("version new").verdict()).isEqualTo(Verdict.WARMING_UP);
        assertThat(rig.alerts)
                .extracting(alert -> alert.figures().name().text())
                .containsExactly("m [version new]");
    }

    /** The judge calls an answer wrong half as often as it is. People's verdicts come 500 answers later. */
    @Test
    void peoplesLabelsOnTwoPercentRemoveAJudgesBias() {
        var configuration = Configurations.of("defaults: {threshold: 0.3, fields: {proxy: judge}}");
        var random = new Random(1);
        Queue<Sample> verdicts = new ArrayDeque<>();
        try (var replay = new Replay(configuration, null, (name, record) -> {}, new PrintWriter(Writer.nullWriter()))) {
            SampleSink sink = replay.sink("m", false);
            for (int i = 0; i < 100_000; i++) {
                double judged = 0.2 * random.nextDouble();
                sink.take(
                        Sample.Kind.PLAIN,
                        Sample.unreadable(null)
                                .withId("" + i, Clues.NONE)
                                .marked(new Marks(null, judged, Map.of(), Marks.NO_ROW)));
                if (i % 50 == 0) {
                    verdicts.add(Sample.unreadable(null)
                            .withId("" + i, Clues.NONE)
                            .answered(null, random.nextDouble() < 2 * judged ? 1.0 : 0.0));
                }
                if (verdicts.size() > 10) {
                    sink.take(Sample.Kind.PLAIN, verdicts.remove());
                }
            }
            BoundRecord record = replay.statuses().get(0).bound();

            assertThat(record.series().n()).isEqualTo(1990);
            // The judge says 0.1. Three standard errors of 1,990 labels are 0.027.
            assertThat(record.outlook().value()).isCloseTo(0.2, within(3 * Math.sqrt(0.2 * 0.8 / 1990)));
            assertThat(0.0)
                    .isBetween(record.outlook().errorLower(), record.outlook().errorUpper());
            assertThat(record.outlook().off()).isFalse();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"threshold: 0.2", "metrics: {recall: 0.8}", "metrics: {precision: 0.8}"})
    void whenLabelsChangeTheirMeaningItMissesThatAndTheAuditMarksItAsOff(String settings) {
        var rig = new Rig("outlook: true, window: 500, labels: {}, " + settings);
        IntFunction<String> prediction = i -> "{'id': " + i + ", 'probability': " + (i % 2 == 0 ? 0.9 : 0.1) + "}";
        IntFunction<Integer> truth = i -> (i % 2 == 0) == (i / 2 % 10 != 0) ? 1 : 0;
        rig.offer(0, 1000, prediction).offer(0, 1000, i -> "{'id': " + i + ", 'label': " + truth.apply(i) + "}");
        assertThat(outlook(rig).off()).isFalse();

        rig.offer(1000, 2000, prediction).restart();
        rig.offer(1000, 2000, i -> "{'id': " + i + ", 'label': " + (1 - truth.apply(i)) + "}");

        assertThat(outlook(rig).value()).isCloseTo(0.1, within(0.005));
        assertThat(rig.alerts(Alert.Kind.OUTLOOK)).isEmpty();
        assertThat(rig.verdict()).isEqualTo(Verdict.BREACHED);
        assertThat(outlook(rig).off()).isTrue();
        assertThat(0.8).isBetween(outlook(rig).errorLower(), outlook(rig).errorUpper());
        assertThat(Wording.outlook(rig.monitor.status().bound(), outlook(rig)))
                .endsWith("so the estimate is off: do not rely on it.");
    }

    @Test
    void theAuditOfARecallSeesHitsThatFailToComeWhileTheMissesStayTheSame() {
        var rig = new Rig("outlook: true, window: 2000, labels: {}, metrics: {recall: 0.7}");
        rig.offer(0, 2000, i -> "{'id': " + i + ", 'probability': " + (i % 2 == 0 ? 0.8 : 0.2) + "}");
        rig.offer(0, 2000, i -> "{'id': " + i + ", 'label': " + (i % 10 == 1 ? 1 : 0) + "}");

        assertThat(outlook(rig).value()).isCloseTo(0.2, within(1e-9));
        assertThat(outlook(rig).off()).isTrue();
    }

    @Test
    void aProxyThatCannotBeALossCostsNoSampleAndIsReported() {
        var rig = new Rig("fields: {proxy: judge}")
                .send("{'judge': 4, 'loss': 1}", "{'judge': 'n/a', 'loss': 1}", "{'judge': 'good', 'loss': 0}")
                .restart();

        assertThat(rig.monitor.status().bound().series().n()).isEqualTo(3);
        assertThat(outlook(rig).n()).isZero();
        assertThat(rig.monitor.status().warnings())
                .singleElement()
                .asString()
                .startsWith("Some proxies are no loss between 0 and 1");
    }

    @Test
    void whatItHasLearnedCanBeGivenToAnotherMonitor() {
        var taught = new Rig("outlook: true")
                .offer(
                        0,
                        99,
                        i -> "{'prediction': 'a b', 'probability': {'a b': 0.9, 'c': 0.1}, 'label': '"
                                + (i % 3 == 0 ? "c" : "a b") + "'}");
        assertThat(taught.monitor.outlookCells()).containsExactly(Map.entry("", List.of("18 99 0.333333 1 a b")));

        var rig = new Rig("outlook: true, outlook-cells: [18 99 0.333333 1 a b]")
                .restart()
                .send("{'probability': {'a b': 0.9, 'c': 0.1}}");
        assertThat(outlook(rig).value()).isCloseTo((33 + 0.2) / 101, within(1e-6));
    }

    @Test
    void turningItOffClosesItsWarningAndKeepsTheSums() {
        var rig = new Rig("outlook: true, threshold: 0.2, window: 100")
                .offer(0, 50, i -> "{'probability': 0.55}")
                .send("{'loss': 0}");
        rig.configure("threshold: 0.2, window: 100").restart();

        assertThat(outlook(rig)).isNull();
        assertThat(rig.alerts(Alert.Kind.OUTLOOK)).containsExactly("firing 0", "resolved 1");
    }

    @Test
    void aMonitorThatUsesNoneOfThisHasNoNewField() {
        var rig = new Rig("threshold: 0.2")
                .send("{'version': 3, 'model-version': 3, 'proxy': 0.5, 'probability': 0.8, 'label': 1}");

        assertThat(new String(OutputFormat.status(rig.monitor.status()), UTF_8))
                .doesNotContain("metric", "version", "outlook", "own_verdict");
        assertThat(rig.states).containsOnlyKeys("m", "m\0c");
    }
}
