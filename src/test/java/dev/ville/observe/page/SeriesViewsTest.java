package dev.ville.observe.page;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.Run;
import dev.ville.codec.OutputFormat;
import dev.ville.engine.Rig;
import dev.ville.model.loss.Metric;
import dev.ville.report.Alert;
import dev.ville.report.BoundRecord;
import dev.ville.report.Figures;
import dev.ville.report.Goal;
import dev.ville.report.MonitorStatus;
import dev.ville.report.SeriesName;
import dev.ville.report.SeriesStatus;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The documents of the live page, given all that a monitor with metrics and versions wrote. */
class SeriesViewsTest {
    private static final SeriesName WHOLE = SeriesName.of("m");

    private final ExecutorService thread = Executors.newSingleThreadExecutor();
    private FleetPage page;

    @AfterEach
    void stop() {
        thread.shutdownNow();
    }

    /** Recall is 1 throughout. Precision is 1 under the old version, and 0.5 under the new. */
    static Rig twoReleases() {
        return new Rig("metrics: {recall: 0.7, precision: 0.7}, window: 200, segment-by: [country],"
                        + " fields: {model-version: release}")
                .offer(
                        0,
                        600,
                        i -> "{'release': '%s', 'country': 'BR', 'label': %d, 'prediction': %d}"
                                .formatted(i < 200 ? "old" : "new", i % 2, i < 200 ? i % 2 : 1));
    }

    /** The page's own configuration has no metrics, like that of an instance that has yet to be restarted. */
    private void follow(Rig rig) {
        page = new FleetPage(name -> Rig.settings("threshold: 0.5"), () -> rig.now);
        Statuses.follow(page, rig, thread);
    }

    private JsonNode view(SeriesName name) {
        return await().pollInterval(Duration.ofMillis(5))
                .until(
                        () -> Run.parse(page.series(name).orElseThrow().toString()),
                        view -> view.get("history").asText().equals("read"));
    }

    private static List<String> column(JsonNode view, int column) {
        return view.get("points")
                .valueStream()
                .map(point -> Figures.exact(point.get(column).asDouble()))
                .toList();
    }

    private static long fired(Rig rig, Predicate<SeriesName> of) {
        return rig.alerts.stream()
                .filter(Alert::firing)
                .filter(alert -> of.test(alert.figures().name()))
                .count();
    }

    @Test
    void everyViewHasThePointsAndTheIncidentsOfItsOwnSeriesAlone() {
        Rig rig = twoReleases();
        follow(rig);
        List<SeriesName> names = Stream.concat(
                        Stream.of(WHOLE), rig.monitor.status().parts().stream().map(SeriesStatus::name))
                .toList();
        assertThat(names).hasSize(8);
        for (SeriesName name : names) {
            JsonNode view = view(name);
            List<BoundRecord> own =
                    rig.bounds.stream().filter(each -> each.name().equals(name)).toList();
            assertThat(Statuses.name(view.get("status"))).isEqualTo(name);
            assertThat(column(view, 2))
                    .as(name.text())
                    .isEqualTo(own.stream()
                            .map(each -> Figures.lower(1 - each.series().recentUpper()))
                            .toList());
            assertThat(view.get("incidents")).as(name.text()).hasSize((int) fired(rig, name::equals));
        }
        assertThat(view(WHOLE).get("incidents")).isEmpty();
        assertThat(view(WHOLE).at("/segments/0/incidents").asLong())
                .isPositive()
                .isEqualTo(fired(rig, name -> name.segment() != null));
        assertThat(view(WHOLE.under("recall"))).isEqualTo(view(WHOLE));
        assertThat(view(WHOLE.under("precision")).get("premises").has("largest_loss"))
                .isFalse();
        assertThat(page.series(WHOLE.under("f1"))).isEmpty();
    }

    @Test
    void aMetricsViewListsTheVersionsUnderThatMetric() {
        follow(twoReleases());
        assertThat(view(WHOLE).at("/versions/0/metric/value").asDouble()).isOne();
        JsonNode newest = view(WHOLE.under("precision")).at("/versions/0");
        assertThat(newest.at("/metric/value").asDouble()).isEqualTo(0.5);
        assertThat(newest.get("proven")).hasToString("[[\"worse\",\"old\",\"precision\"]]");
    }

    @Test
    void aMetricThatCannotBeReadIsListedAsSuchAndAPartOfAnUnknownKindIsNoMetric() {
        follow(twoReleases());
        page.take("m\tmetric\tprecision", new byte[] {'{'});
        page.take("m\tregion\tnorth", Statuses.bytes(Statuses.of("m", "certified")));
        assertThat(view(WHOLE).get("metrics").findValuesAsText("verdict")).containsExactly("certified", "unreadable");
        assertThat(view(WHOLE).at("/status/verdict").asText()).isEqualTo("breached");
    }

    @Test
    void aVersionThatReturnsAfterItsRetirementIsDrawnWithoutItsEarlierSeries() {
        var rig = new Rig("threshold: 0.2, window: 100, max-versions: 1, fields: {model-version: release}")
                .offer(0, 100, i -> "{'release': 'a', 'loss': 1}")
                .offer(0, 2, i -> "{'release': 'b', 'loss': 0}");
        rig.pass(Duration.ofHours(1));
        // The version that predicted last keeps its room, so the first of these finds none.
        follow(rig.offer(0, 51, i -> "{'release': 'a', 'loss': 0}"));
        JsonNode view = view(WHOLE.ofVersion("a"));
        assertThat(column(view, 3)).hasSize(50).containsOnly("0");
        assertThat(view.get("incidents"))
                .isNotEmpty()
                .allMatch(incident -> incident.path("former").asBoolean());
    }

    @Test
    void aMonitorThatUsesNoneOfThisGainsNothing() {
        follow(new Rig("threshold: 0.5, segment-by: [country]").offer(0, 10, i -> "{'country': 'BR', 'loss': 0}"));
        JsonNode view = view(WHOLE);
        assertThat(view.fieldNames())
                .toIterable()
                .containsExactlyInAnyOrder(
                        "stale",
                        "status",
                        "incidents",
                        "premises",
                        "percent",
                        "loss_percent",
                        "points",
                        "history",
                        "segment_count",
                        "segments",
                        "breached_segments",
                        "models");
        assertThat(view.get("points")).allMatch(point -> point.size() == 5);
        assertThat(Run.parse(page.fleet("", "", "", 1).toString()).at("/rows/0").fieldNames())
                .toIterable()
                .containsExactly("name", "n", "lower", "mean", "upper", "threshold", "percent", "verdict", "state");
    }

    @Test
    void aMetricsBoundsAreRoundedOutwardAfterItsMap() {
        var point = new Point(0, 1, 0, 0.12341, 0.2, 0.23451, 3, 0.30001, 0.25);
        assertThat(point.json(new Scale(new Goal("recall", Metric.RECALL, null, true))))
                .hasToString("[1,0,0.7654,0.8,0.8766,3,0.6999,0.75]");
        assertThat(point.json(new Scale(new Goal("rmse", Metric.RMSE, null, true))))
                .hasToString("[1,0,0.3512,0.4472,0.4843,3,0.5478,0.5]");
    }

    @Test
    void aNameThatComesBackAfterItsDeletionHasNoneOfTheOldHistory() {
        Rig rig = twoReleases();
        follow(rig);
        SeriesName precision = WHOLE.under("precision");
        assertThat(view(precision).get("incidents")).isNotEmpty();

        page.take("m", null);
        assertThat(page.series(precision)).isEmpty();
        assertThat(page.fleet("", "", "", 9).get("total").asInt()).isZero();

        // The topics still hold the old alerts and bounds, and the tombstones of the old parts are yet to come.
        MonitorStatus old = rig.monitor.status();
        page.take("m", inEpoch(1, OutputFormat.status(old)));
        assertThat(page.series(precision)).isEmpty();
        byte[] record = OutputFormat.status(old.metricsOf(old.whole()).get(0));
        page.take(OutputFormat.statusKey(precision), inEpoch(1, record));

        assertThat(view(precision).get("incidents")).isEmpty();
        assertThat(view(precision).get("points")).hasSize(1);
        assertThat(view(WHOLE).get("metrics").findValuesAsText("incidents")).containsExactly("0", "0");
    }

    private static byte[] inEpoch(int epoch, byte[] record) {
        return Statuses.bytes(((ObjectNode) OutputFormat.parse(record)).put("epoch", epoch));
    }
}
