package dev.ville.observe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.ville.engine.Rig;
import dev.ville.report.Backlog;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** What a scrape has of metrics, versions and outlooks. A series is written as {@code metric_target{metric=recall}}. */
class MetricsAndVersionsTest {
    private static final String VERSIONED = "fields: {model-version: release}, ";

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private Instant now = Rig.START;
    private final Fleet fleet = new Fleet(registry, () -> now);
    private Map<String, Double> scraped = Map.of();

    private void scrape(Rig rig) {
        fleet.update(rig.monitor.status());
        scraped = registry.scrape()
                .lines()
                .filter(line -> !line.startsWith("#"))
                .map(line -> line.replaceAll("^ville_|\"|,?monitor=\"m\"", "").replace("{,", "{"))
                .map(line -> line.split(" ", -1))
                .collect(Collectors.toMap(parts -> parts[0], parts -> Double.valueOf(parts[1])));
    }

    private List<String> named(String name) {
        return scraped.keySet().stream()
                .filter(series -> series.startsWith(name + "{"))
                .toList();
    }

    /** The labels of those that are 1. */
    private List<String> raised(String name) {
        return named(name).stream()
                .filter(series -> scraped.get(series) == 1)
                .map(series -> series.substring(name.length() + 1, series.length() - 1))
                .toList();
    }

    /** Of ten samples, five are positive and four of those are found; one negative in five is taken for a positive. */
    private static String usual(int i) {
        return "'label': " + (i % 10 < 5 ? 1 : 0) + ", 'prediction': " + (i % 10 < 4 || i % 10 == 5 ? 1 : 0);
    }

    /** One positive in five is found, and nothing else. */
    private static String timid(int i) {
        return "'label': " + (i % 10 < 5 ? 1 : 0) + ", 'prediction': " + (i % 10 == 0 ? 1 : 0);
    }

    private static Rig rig(String settings, int samples, IntFunction<String> fields) {
        return new Rig(settings).offer(0, samples, i -> "{" + fields.apply(i) + "}");
    }

    @Test
    void eachMetricIsInItsOwnUnitsAlsoTheOneThatIsTheMonitorsOwnSeries() {
        Rig rig = rig("metrics: {recall: 0.65, f1: 0.5}", 1000, MetricsAndVersionsTest::usual);
        scrape(rig);
        var risk = rig.monitor.status().bound().series();
        assertThat(scraped)
                .containsEntry("metric_value{metric=recall,range=recent}", 0.8)
                .containsEntry("metric_lower_bound{metric=recall,range=recent}", 1 - risk.recentUpper())
                .containsEntry("metric_upper_bound{metric=recall,range=lifetime}", 1 - risk.lower())
                .containsEntry("metric_target{metric=recall}", 0.65)
                .containsEntry("metric_samples{metric=recall,range=lifetime}", 500.0)
                .containsEntry("metric_samples{metric=f1,range=lifetime}", 600.0)
                .containsEntry("metric_excluded_total{metric=recall}", 500.0)
                .containsEntry("metric_excluded_total{metric=f1}", 400.0);
        assertThat(scraped.get("metric_value{metric=f1,range=recent}")).isCloseTo(0.8, within(1e-12));
        assertThat(raised("metric_main")).containsExactly("metric=recall");
        assertThat(raised("metric_deciding")).containsExactly("metric=recall");
        assertThat(named("loss_verdict")).isEmpty();
    }

    @Test
    void aMetricWithoutALimitHasNoUpperBoundAndOneWithoutATargetNoVerdict() {
        scrape(rig("metrics: [rmse]", 100, i -> "'label': 10, 'prediction': 13"));
        assertThat(scraped)
                .containsEntry("metric_value{metric=rmse,range=recent}", 3.0)
                .containsEntry("metric_higher_is_better{metric=rmse}", 0.0)
                .containsEntry("metric_deciding{metric=rmse}", 0.0)
                .doesNotContainKey("metric_upper_bound{metric=rmse,range=recent}");
        assertThat(named("metric_verdict")).isEmpty();
        assertThat(named("verdict")).isEmpty();
    }

    @Test
    void aFurtherMetricDecidesTheVerdictEvenWhereTheMonitorsOwnLossHasNoThreshold() {
        scrape(rig(
                "loss: zero-one, segment-by: s, metrics: {precision: 0.5, recall: 0.65}",
                1000,
                i -> "'s': 'a', " + timid(i)));
        assertThat(raised("verdict")).containsExactlyInAnyOrder("verdict=breached", "segment=s=a,verdict=breached");
        assertThat(raised("metric_verdict"))
                .containsExactlyInAnyOrder("metric=precision,verdict=certified", "metric=recall,verdict=breached");
        assertThat(raised("metric_deciding")).containsExactly("metric=recall");
        assertThat(raised("alert_firing")).isEmpty();
        assertThat(raised("metric_alert_firing")).contains("kind=burn,metric=recall");
        assertThat(raised("segment_metric_alert_firing")).contains("kind=burn,metric=recall,segment=s=a");
    }

    @Test
    void noMetricDecidesWhileTheMonitorsOwnLossIsWorse() {
        scrape(rig("loss: zero-one, threshold: 0.1, metrics: {precision: 0.5}", 1000, MetricsAndVersionsTest::timid));
        assertThat(raised("loss_verdict")).containsExactly("verdict=breached");
        assertThat(raised("metric_deciding")).isEmpty();
    }

    @Test
    void noNameThatAPlainMonitorHasGainsASeriesAndNoNameMixesAMonitorWithItsParts() {
        String plain = "loss: zero-one, threshold: 0.5, segment-by: s";
        IntFunction<String> fields = i -> "'s': 'a', 'release': 'v" + i % 3 + "', 'label': " + i % 2
                + ", 'predictions': {'champion': {'probability': 0.9}, 'other': {'probability': 0.6}}";
        scrape(rig(plain, 300, fields));
        Map<String, Double> before = scraped;
        scrape(rig(VERSIONED + "outlook: true, metrics: {recall: 0.6, precision: 0.4}, " + plain, 300, fields));
        assertThat(before.keySet().stream()
                        .map(series -> series.split("\\{", -1)[0])
                        .distinct()
                        .flatMap(name -> named(name).stream()))
                .containsExactlyInAnyOrderElementsOf(before.keySet());
        assertThat(named("metric_target")).hasSize(2);
        assertThat(named("model_metric_value")).hasSize(2 * 2);
        assertThat(named("version_metric_outlook")).hasSize(3 * 2);
        assertThat(scraped.keySet())
                .filteredOn(series -> series.startsWith("metric_") || series.startsWith("outlook"))
                .noneMatch(series -> series.matches(".*(segment|version|model)=.*"));
    }

    @Test
    void aMetricAndAVersionHaveAsManySeriesAsTheManualSays() throws IOException {
        scrape(rig(
                VERSIONED + "segment-by: s, metrics: {recall: 0.5}",
                100,
                i -> "'s': 'a', 'release': 'a', " + usual(i)));
        long ofMetric = startingWith("version_metric_");
        assertThat(Files.readString(Path.of("docs/metrics.md")))
                .contains(
                        "| " + startingWith("metric_") + ", and " + startingWith("segment_metric_")
                                + " more for each segment",
                        "| " + (startingWith("version_") - ofMetric - startingWith("version_verdict")) + ", and "
                                + ofMetric + " for each metric");
    }

    private long startingWith(String prefix) {
        return scraped.keySet().stream()
                .filter(series -> series.startsWith(prefix))
                .count();
    }

    @Test
    void metricsAndVersionsAreJudgedAtTheTimeOfTheScrape() {
        Rig rig = rig(VERSIONED + "metrics: {recall: 0.5, precision: 0.5}", 1000, i -> "'release': 'a', " + usual(i));
        fleet.readBacklogsFrom(monitor -> new Backlog(65_000, Rig.START));
        for (var step : List.of(
                Map.entry(Duration.ZERO, "certified"),
                Map.entry(Duration.ofMinutes(6), "doubtful"),
                Map.entry(Duration.ofDays(2), "stale"))) {
            now = Rig.START.plus(step.getKey());
            scrape(rig);
            for (String name : List.of("metric_verdict", "version_verdict", "version_metric_verdict")) {
                assertThat(raised(name)).isNotEmpty().allMatch(labels -> labels.contains("verdict=" + step.getValue()));
            }
        }
    }

    @Test
    void versionsAreComparedUnderEachMetricAndARetiredOneLeavesWithItsIncidents() {
        Rig rig = rig(
                VERSIONED + "retire-after: 1h, metrics: {precision: 0.5, recall: 0.65}",
                2000,
                i -> i < 1000 ? "'release': 'old', " + timid(i) : "'release': 'new', " + usual(i));
        scrape(rig);
        assertThat(raised("version_verdict"))
                .containsExactlyInAnyOrder("verdict=breached,version=old", "verdict=certified,version=new");
        assertThat(raised("version_metric_comparison"))
                .contains(
                        "against=old,metric=recall,verdict=better,version=new",
                        "against=new,metric=recall,verdict=worse,version=old");
        assertThat(raised("version_metric_alert_firing")).contains("kind=burn,metric=recall,version=old");
        assertThat(scraped)
                .containsEntry("version_metric_value{metric=recall,range=lifetime,version=new}", 0.8)
                .containsEntry("version_place{version=new}", 1.0)
                .containsEntry("versions{}", 2.0);

        rig.pass(Duration.ofHours(2));
        scrape(rig);
        assertThat(scraped).containsEntry("versions{}", 1.0);
        assertThat(scraped.keySet()).noneMatch(series -> series.contains("=old"));
    }

    @Test
    void ofManyVersionsOnlySomeHaveFiguresButEachHasItsVerdictAndItsBreach() {
        // Versions 1 to 150 miss every positive. Version 0 is the largest, and those after 150 have one sample each.
        Rig rig = new Rig(VERSIONED + "allowance: 1, metrics: {recall: 0.9}");
        rig.offer(0, 50, i -> "{'release': 'v0', 'label': 1, 'prediction': 1}");
        rig.offer(0, 150 * 20, i -> "{'release': 'v" + (1 + i / 20) + "', 'label': 1, 'prediction': 0}");
        rig.offer(151, 300, i -> "{'release': 'v" + i + "', 'label': 1, 'prediction': 1}");
        scrape(rig);
        assertThat(named("version_verdict")).hasSize(300);
        assertThat(raised("version_metric_alert_firing"))
                .filteredOn(labels -> labels.startsWith("kind=burn"))
                .hasSize(150);
        assertThat(named("version_place"))
                .hasSize(10 + 5 + 100)
                .contains("version_place{version=v0}", "version_place{version=v290}");
        assertThat(scraped.keySet())
                .filteredOn(series -> series.contains("=v289"))
                .containsExactly("version_verdict{verdict=warming_up,version=v289}");
    }

    @Test
    void anOutlookIsExportedBeforeAnyLabelAndIsOffOnceLabelsContradictIt() {
        Rig rig = rig("outlook: true, window: 500, metrics: {accuracy: 0.8}", 200, i -> "'probability': 0.7");
        scrape(rig);
        assertThat(scraped.get("outlook{}")).isCloseTo(0.3, within(1e-9));
        assertThat(scraped.get("metric_outlook{metric=accuracy}")).isCloseTo(0.7, within(1e-9));
        assertThat(scraped)
                .containsEntry("outlook_predictions{}", 200.0)
                .containsEntry("outlook_off{}", 0.0)
                .containsEntry("outlook_alert_firing{kind=outlook}", 1.0)
                .containsEntry("metric_alert_firing{kind=outlook,metric=accuracy}", 1.0)
                .doesNotContainKey("outlook_error_lower_bound{}");
        assertThat(registry.scrape()).contains("# HELP ville_outlook An estimate ");

        rig.offer(0, 300, i -> "{'id': " + i + ", 'probability': 0.7}");
        rig.offer(0, 300, i -> "{'id': " + i + ", 'label': 0}");
        scrape(rig);
        assertThat(scraped.get("outlook_error_lower_bound{}")).isBetween(0.02, 0.7);
        assertThat(scraped.get("metric_outlook_risk_error_upper_bound{metric=accuracy}"))
                .isBetween(0.7, 1.0);
        assertThat(raised("metric_outlook_off")).containsExactly("metric=accuracy");
    }

    @Test
    void aChallengerHasASeriesForTheMetricThatItMisses() {
        scrape(rig(
                "loss: zero-one, metrics: {recall: 0.65}",
                1000,
                i -> "'label': " + (i % 10 == 0 ? 1 : 0) + ", 'predictions': {'champion': 1, 'never': 0, 'same': 1}"));
        assertThat(raised("challenger_misses")).containsExactly("metric=recall,model=never");
        assertThat(scraped).containsEntry("model_metric_value{metric=recall,model=never,range=recent}", 0.0);
    }
}
