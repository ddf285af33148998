package dev.ville.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ville.Configurations;
import dev.ville.Run;
import dev.ville.engine.Rig;
import dev.ville.error.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MetricKeysTest {
    private static MonitorSettings metric(MonitorSettings settings, String name) {
        return settings.ofMetric(name).orElseThrow();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            metrics: {recal: 0.6}                                | Did you mean 'recall'?
            metrics: {recall: 65}                                | a share below 1, such as 0.65
            metrics: {recall: 0}                                 | must be positive
            metrics: {mape: 15}                                  | write 15% as 0.15
            metrics: {recall: {traget: 0.6}}                     | Did you mean 'target'?
            metrics: {recall: 0.9, Recall: 0.5}                  | is given twice
            metrics: {recall: {cutoff: 0.9}}                     | is no known key here
            metrics: {recall: {metric: precision}}               | is named after one metric, and is another
            metrics: {'a/b': {metric: recall}}                   | needs a name of up to 64
            metrics: {within: 0.9}                               | needs a tolerance
            metrics: {mae: {tolerance: 3}}                       | takes no tolerance
            metrics: {brier: {positive-class: a}}                | takes no positive-class
            metrics: {recall: 0.6, mae: 3}                       | all be about classes, or all about numbers
            metrics: {recall: 0.6, cost: 3}                      | for the metric cost, cost needs its prices
            metrics: {recall: }, threshold: 0.65                 | Give each metric its target
            metrics: {recall: 0.6}, clip: 3                      | takes no max-loss, clip or rms-limit
            metrics: {rmse: 30}, clip: 100                       | the target 30 must lie below 10
            metrics: {auc: 0.8}, labels: {missing: worst-case}   | cannot bound auc
            metrics: {mae: 3}, outlook: true                     | an outlook needs a bounded loss
            loss: given, fields: {proxy: judge}                  | an outlook needs a bounded loss
            costs: [20]                                          | needs two prices
            costs: [0, 0]                                        | needs two prices
            costs: [20, 1], threshold: 25                        | below the largest loss, 20
            outlook: true, outlook-cells: [nonsense]             | is no cell
            """)
    void aMistakeIsRefusedWithItsLineAndItsCause(String keys, String message) {
        assertThatThrownBy(() -> Rig.settings(keys))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("line 1")
                .hasMessageContaining(message);
    }

    @Test
    void aMetricsOwnKeysReachNoOther() {
        MonitorSettings settings = Rig.settings(
                "window: 300, allowance: 7, metrics: {recall: {target: 0.9, window: 100}, precision: 0.8}");

        assertThat(settings.series())
                .extracting("window", "threshold", "allowance")
                .containsExactly(100, 0.1, 7.0);
        assertThat(metric(settings, "precision").series())
                .extracting("window", "threshold", "allowance")
                .containsExactly(300, 0.2, null);
    }

    @Test
    void aClipCutsTheAbsoluteAndTheSquaredErrorOffAtTheSameError() {
        MonitorSettings settings = Rig.settings(
                "clip: 50, metrics: {within: {tolerance: 1}, mae: 3, rmse: 4, mape: 0.1, loose: {metric: mae, clip: 900}}");

        assertThat(settings.withMetrics().map(each -> each.limitedLoss().clip()))
                .containsExactly(null, 50.0, 2500.0, 1.0, 900.0);
        assertThat(metric(settings, "rmse").series().threshold()).isEqualTo(16);
    }

    @Test
    void aMonitorsMetricsAreLaidOverTheDefaultsAndAListReplacesThem() {
        Configuration configuration = Configurations.of("""
                defaults: {metrics: {recall: 0.6}}
                monitors:
                  a: {metrics: {Recall: {window: 100}, f1: 0.5}}
                  b: {metrics: [mae]}
                  c: {metrics: [], threshold: 0.1}
                """);

        assertThat(Stream.of("a", "b", "c")
                        .map(name ->
                                Key.text(configuration.monitor(name).settings().find(Keys.METRICS))))
                .containsExactly("recall=0.6,f1=0.5", "mae", "none");
    }

    @Test
    void theDefaultThresholdIsNotTakenForATarget() {
        Configuration configuration =
                Configurations.of("{defaults: {threshold: 0.65}, monitors: {a: {metrics: [recall]}}}");

        assertThat(configuration.monitor("a").settings().series().threshold()).isNull();
    }

    @Test
    void aFlagKeepsWhatTheFileSaysOfItsMetric(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("ville.yaml"), "defaults: {metrics: {recall: 0.6, f1: 0.5}}");

        assertThat(Run.of(
                                "check",
                                "--offline",
                                "--config",
                                file,
                                "--metric",
                                "recall",
                                "--metric",
                                "f1=0.7",
                                "--metric",
                                "cats=0.8,metric=precision,positive-class=cat")
                        .succeeded()
                        .out())
                .contains("metrics 'recall=0.6,f1=0.7,cats=0.8'");
    }

    @Test
    void flagsThatWouldLoseAMetricAreRefused() {
        Run.of("check", "--offline", "--metric", "recall=0.6,precision=0.7").failedWith(2, "repeat the flag");
        Run.of("check", "--offline", "--metric", "recall,positive-class=a", "--metric", "recall,positive-class=b")
                .failedWith(2, "is given twice");
    }

    @Test
    void aLimitIsNotTakenForOneOfAnInheritedMetric() {
        assertThatThrownBy(() -> Configurations.of(
                        "{defaults: {metrics: [rmse]}, monitors: {a: {clip: 10000, metrics: {mae: 95}}}}"))
                .hasMessageContaining("put it under the metric that it is for");
    }

    @Test
    void aFlagMayHoldBothPricesOfACost() {
        Run.of("check", "--offline", "--metric", "cost=0.5,costs=20,1,window=100")
                .succeeded();
    }
}
