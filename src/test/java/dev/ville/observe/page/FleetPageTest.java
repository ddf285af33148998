package dev.ville.observe.page;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.Browser;
import dev.ville.Configurations;
import dev.ville.HostileNames;
import dev.ville.Run;
import dev.ville.codec.OutputFormat;
import dev.ville.config.MonitorSettings;
import dev.ville.engine.Rig;
import dev.ville.observe.HttpRoutes;
import dev.ville.report.Backlog;
import dev.ville.report.Figures;
import dev.ville.report.MonitorStatus;
import dev.ville.report.Notation;
import dev.ville.report.Reasons;
import dev.ville.report.SeriesName;
import dev.ville.report.VariedMonitors;
import dev.ville.report.Wording;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The live page and the API, given status records and a clock. */
class FleetPageTest {
    private static final MonitorSettings SETTINGS =
            Configurations.of("defaults: {threshold: 0.5}").defaults().settings();

    @TempDir
    static Path folder;

    private static Browser browser;

    private volatile Instant now = Rig.START;
    private final FleetPage page = new FleetPage(name -> SETTINGS, () -> now);
    private HttpRoutes routes;
    private String address;
    private boolean opened;

    @BeforeEach
    void listen() throws IOException {
        routes = new HttpRoutes("127.0.0.1", 0);
        routes.show(page);
        address = routes.address();
        page.completeAsOf(now);
    }

    @AfterEach
    void noScriptFailedAndOnlyTheServerWasAsked() {
        routes.close();
        if (opened) {
            assertThat(browser.faults).isEmpty();
            assertThat(browser.requests)
                    .contains(address)
                    .allMatch(each -> each.startsWith(address) || each.startsWith("data:"));
        }
    }

    @AfterAll
    static void stopBrowser() {
        if (browser != null) {
            browser.close();
        }
    }

    private void open() throws IOException {
        if (browser == null) {
            browser = Browser.start(folder);
        }
        browser.open(address, 1300);
        opened = true;
    }

    private void take(ObjectNode... records) {
        for (ObjectNode record : records) {
            page.take(Statuses.key(record), Statuses.bytes(record));
        }
    }

    private void take(Rig rig) {
        MonitorStatus status = rig.monitor.status();
        page.take(rig.monitor.name(), OutputFormat.status(status));
        status.parts()
                .forEach(part -> page.take(OutputFormat.statusKey(part.bound().name()), OutputFormat.status(part)));
    }

    private JsonNode json(String path) throws IOException, InterruptedException {
        return Run.parse(get(path).body());
    }

    private HttpResponse<String> get(String path) throws IOException, InterruptedException {
        return HttpClient.newHttpClient()
                .send(HttpRequest.newBuilder(URI.create(address + path)).build(), HttpResponse.BodyHandlers.ofString());
    }

    private List<String> api() throws IOException, InterruptedException {
        return Run.parse(get("api/v1/monitors").body())
                .valueStream()
                .map(record -> Statuses.name(record).text())
                .toList();
    }

    @Test
    void theApiGivesEveryRecordWorstFirst() throws Exception {
        ObjectNode spiking = Statuses.of("spiking", "certified");
        spiking.putArray("firing").add("spike");
        take(
                Statuses.of("a", "certified"),
                Statuses.of("nearer", "certified").put("recent_mean", 0.3),
                Statuses.of("new", "warming_up"),
                spiking,
                Statuses.of("unsure", "uncertified").put("recent_mean", 0.45),
                Statuses.judged("with holes", "doubtful"),
                Statuses.of("quiet", "certified").put("stale", true),
                Statuses.of("split", "certified"),
                Statuses.segment("split", "x", "breached"),
                Statuses.segment("a", "of another epoch", "breached").put("epoch", 7),
                Statuses.of("worst", "breached"));
        assertThat(api())
                .containsExactly(
                        "worst",
                        "split",
                        "split [x]",
                        "quiet",
                        "with holes",
                        "unsure",
                        "spiking",
                        "new",
                        "nearer",
                        "a");

        page.take("split\tsegment\tx", null);
        assertThat(api()).endsWith("nearer", "a", "split");
    }

    @Test
    void aRecordThatCannotBeReadIsListedAsSuchAndHidesNoOther() throws Exception {
        take(Statuses.of("a", "certified"), Statuses.of("newer", "certified").put("format", 99));
        page.take("junk", "[1".getBytes(UTF_8));
        assertThat(Run.parse(get("page/fleet?state=unreadable").body()).findValuesAsText("name"))
                .containsExactly("junk", "newer");
        assertThat(api()).containsExactly("a");
        assertThat(get("page/series?monitor=junk").body()).isEqualTo("null");
        assertThat(Run.parse(get("page/fleet?rows=many&text").body()).get("rows"))
                .hasSize(3);
    }

    @Test
    void aRecordThatLacksAFieldIsUnreadableAndSuchASegmentIsListedInAnyEpoch() throws Exception {
        take(
                Statuses.of("a", "certified").put("epoch", 3),
                Statuses.segment("a", "x", "breached").put("epoch", 3).without("n"),
                Statuses.of("b", "certified").without("recent_upper"));
        assertThat(Run.parse(get("page/fleet").body()).findValuesAsText("state"))
                .containsExactly("unreadable", "certified");
        assertThat(Run.parse(get("page/series?monitor=a").body())
                        .get("segments")
                        .findValuesAsText("state"))
                .containsExactly("unreadable");
    }

    @Test
    void aMonitorThatNobodyRunsGoesStaleWithItsSegments() throws Exception {
        take(Statuses.of("a", "certified"), Statuses.segment("a", "x", "certified"), Statuses.of("b", "certified"));
        open();
        assertThat(browser.texts("[data-state=certified]")).isNotEmpty();

        now = now.plus(Duration.ofDays(2));
        page.completeAsOf(now);
        browser.awaitText("#summary", Wording.STALE, "last label 2 days ago", "The state was certified");
        browser.awaitText("#counts", "2 stale");
        assertThat(browser.texts("[data-state=certified]")).isEmpty();
        assertThat(Run.parse(get("api/v1/monitors").body()).findValuesAsText("stale"))
                .containsExactly("true", "true", "true");
    }

    @Test
    void theStateKeepsItsFieldsAndItsFilterBesideTheVerdict() throws Exception {
        take(
                Statuses.judged("burning", "breached"),
                Statuses.judged("holed", "doubtful"),
                Statuses.of("quiet", "breached").put("stale", true),
                Statuses.of("released", "certified").without(List.of("verdict", "reasons")));
        JsonNode fleet = json("page/fleet");
        assertThat(fleet.get("rows"))
                .extracting(row -> Stream.of("name", "verdict", "state", "was")
                        .map(field -> row.path(field).asText())
                        .toList())
                .containsExactly(
                        List.of("burning", "breached", "certified", ""),
                        List.of("quiet", "breached", "stale", "breached"),
                        List.of("holed", "doubtful", "certified", ""),
                        List.of("released", "certified", "certified", ""));
        assertThat(fleet.get("counts")).isEqualTo(Run.parse("{\"certified\": 3, \"stale\": 1}"));
        assertThat(json("page/fleet?state=certified").findValuesAsText("name"))
                .containsExactly("burning", "holed", "released");
        assertThat(json("page/fleet?verdict=certified").findValuesAsText("name"))
                .containsExactly("released");

        open();
        assertThat(browser.texts("#counts button")).containsExactly("2 breached", "1 doubtful", "1 certified");
        assertThat(
                        browser.evaluate(
                                "[...document.querySelectorAll('#counts button')].map(e => getComputedStyle(e).getPropertyValue('--tone'))"))
                .doesNotHaveDuplicates();
        browser.click("#counts [data-state=certified]");
        browser.awaitText("#summary .heading", "released\ncertified");
        assertThat(browser.texts("#rows .name")).containsExactly("released");
    }

    @Test
    void aBacklogIsSaidAtOnceAndPutsTheVerdictInDoubtAfterFiveMinutes() throws Exception {
        take(Statuses.of("a", "certified"), Statuses.segment("a", "x", "certified"), Statuses.of("b", "certified"));
        var backlog = new Backlog(65_000, now);
        page.readBacklogsFrom(monitor -> monitor.equals("a") ? backlog : null);
        now = now.plus(Backlog.LIMIT);
        page.completeAsOf(now);
        open();
        assertThat(browser.text("#source"))
                .contains("1 monitor: 65,000 records behind, as of 2026-03-01 12:00:00 UTC")
                .doesNotContain("live");
        assertThat(browser.text("#summary"))
                .contains("certified", Reasons.behind(backlog, now))
                .doesNotContain("last label");

        now = now.plusSeconds(1);
        page.completeAsOf(now);
        browser.awaitText(
                "#summary",
                "doubtful",
                "Doubtful since\n2026-03-01 12:05:00 UTC",
                Reasons.LONG_BACKLOG,
                Reasons.behind(backlog, now));
        browser.awaitText("#segments", "doubtful");
        browser.awaitText("#counts", "1 doubtful", "1 certified");
        JsonNode records = json("api/v1/monitors");
        assertThat(records.findValuesAsText("verdict")).containsExactly("doubtful", "doubtful", "certified");
        assertThat(records.findValuesAsText("state")).containsOnly("certified");
        assertThat(records.at("/0/backlog/records").asInt()).isEqualTo(65_000);
        assertThat(json("page/series?monitor=a&segment=x").at("/status/verdict").asText())
                .isEqualTo("doubtful");

        page.readBacklogsFrom(monitor -> null);
        browser.awaitText("#source", "live");
        browser.awaitText("#counts", "2 certified");
    }

    @Test
    void theListGivesTheVerdictOfTheRecordWhateverItsAgeAndBacklog() {
        for (String verdict : List.of("breached", "doubtful", "uncertified", "warming_up", "certified")) {
            for (int flags = 0; flags < 8; flags++) {
                ObjectNode record = Statuses.judged("a", verdict).put("stale", (flags & 1) > 0);
                if ((flags & 2) > 0) {
                    record.putObject("backlog").put("records", 9).put("as_of", "2026-03-01T11:00:00Z");
                }
                var found = new Backlog(5, now.minusSeconds((flags & 4) > 0 ? 600 : 1));
                page.readBacklogsFrom(monitor -> found);
                take(record, Statuses.segment("a", "x", "certified").put("verdict", verdict));
                JsonNode series = page.series(SeriesName.of("a")).orElseThrow();
                assertThat(List.of(
                                Run.parse(page.fleet("", "", "", 1).toString()).at("/rows/0/verdict"),
                                series.at("/segments/0/verdict"),
                                page.series(SeriesName.of("a").ofSegment("x"))
                                        .orElseThrow()
                                        .at("/status/verdict")))
                        .as("%s, %d", verdict, flags)
                        .containsOnly(series.at("/status/verdict"));
            }
        }
    }

    @Test
    void aBreachOutlastsItsLabels() throws Exception {
        take(VariedMonitors.losses("threshold: 0.2, window: 100", 100, 1));
        now = now.plus(Duration.ofDays(2));
        page.completeAsOf(now);
        open();
        assertThat(browser.text("#summary")).contains("m\nbreached", "is at least", Wording.STALE);
        assertThat(browser.texts("#counts button")).containsExactly("1 breached");
    }

    @Test
    void aLostKafkaOrALostServerTakesTheColourOutOfThePage() throws Exception {
        take(Statuses.of("a", "certified"));
        open();
        String filter = "getComputedStyle(document.getElementById('columns')).filter";
        assertThat(browser.evaluate(filter).asText()).isEqualTo("none");

        now = now.plusSeconds(30);
        browser.awaitText("#notices", "not been able to read Kafka since 2026-03-01 12:00:00 UTC");
        assertThat(browser.evaluate(filter).asText()).isEqualTo("grayscale(1)");
        assertThat(get("api/v1/monitors").statusCode()).isEqualTo(503);

        page.completeAsOf(now);
        browser.awaitText("#source", "live");
        routes.close();
        browser.awaitText("#notices", "has not answered since");
        assertThat(browser.evaluate("document.title").asText()).startsWith("Out of date");
    }

    @Test
    void theChartGrowsAndThePageTurnsToAMonitorThatBreaches() throws Exception {
        open();
        assertThat(browser.text("#summary")).contains("No monitor has had a sample yet");
        take(Statuses.of("a", "certified"), Statuses.of("b", "certified"));
        browser.awaitText("#chart", "joins 1 of");
        take(
                Statuses.of("a", "certified").put("n", 500),
                Statuses.of("a", "certified").put("n", 900));
        browser.awaitText("#chart", "joins 3 of");
        browser.click("[data-key='last 200']");
        browser.awaitText("#chart", "of 200 records");
        browser.click("h1 a");

        take(Statuses.of("b", "breached"));
        browser.awaitText("#summary .heading", "b\nbreached");
    }

    @Test
    void tenThousandMonitorsAreCountedSearchedAndFiltered() throws Exception {
        int empty = get("").body().length();
        for (int i = 0; i < 10_000; i++) {
            take(Statuses.of("m" + i, i % 2500 == 7 ? "breached" : "certified"));
        }
        HostileNames.ALL.forEach(name -> take(Statuses.of(name, "uncertified")));
        assertThat(get("").body().length() - empty).as("the first rows alone").isLessThan(10_000);
        open();
        assertThat(browser.texts("#counts button")).containsExactly("4 breached", "8 uncertified", "9,996 certified");
        assertThat(browser.texts("#rows .name")).hasSize(50).startsWith("m2507", "m5007", "m7", "m7507");
        browser.click("#more");
        browser.awaitText("#more", "200 of 10,008");

        browser.click("#counts [data-state=uncertified]");
        await().untilAsserted(() ->
                assertThat(browser.texts("#rows .name")).containsExactlyInAnyOrderElementsOf(HostileNames.ALL));
        for (String name : HostileNames.ALL) {
            browser.type("#search", name);
            await().untilAsserted(() -> assertThat(browser.texts("#rows .name")).containsExactly(name));
            browser.click(".row");
            browser.awaitText("h2", name);
        }
    }

    @Test
    void theFleetNamesTheMetricThatDecidesAndFollowsABreachedVersionUntilItIsRetired() throws Exception {
        take(SeriesViewsTest.twoReleases());
        ObjectNode canary = Statuses.version("canaried", "next", 1, "breached");
        take(Statuses.of("a", "uncertified"), Statuses.of("canaried", "certified"), canary);
        assertThat(api())
                .containsExactly(
                        "m",
                        "m [country=BR]",
                        "m [version new]",
                        "m [version old]",
                        "m [precision]",
                        "m [country=BR, precision]",
                        "m [version new, precision]",
                        "m [version old, precision]",
                        "canaried",
                        "canaried [version next]",
                        "a");
        JsonNode precision = json("page/series?monitor=m&metric=precision").at("/status/metric");
        open();
        assertThat(browser.text(".entry:nth-child(1)"))
                .contains("precision "
                        + Notation.PERCENT.interval(
                                precision.get("recent_lower").asDouble(),
                                precision.get("recent_upper").asDouble()))
                .doesNotContain("recall");
        assertThat(browser.text(".entry:nth-child(2)")).contains("certified as a whole", "version next is breached");

        browser.click(".entry:nth-child(2) .row");
        browser.awaitText("#summary", "Its version next is breached");
        browser.click("#versions a");
        browser.awaitText("#summary .heading", "canaried › version next\nbreached");
        page.take(Statuses.key(canary), null);
        browser.awaitText("#summary", "next has no status record", "retired");
        assertThat(api()).endsWith("a", "canaried");
    }

    @Test
    void theScriptRoundsBoundsAsTheTerminalDoes() throws Exception {
        ObjectNode status = Statuses.of("a", "certified");
        var challengers = status.putObject("comparison").put("champion", "v0").putArray("challengers");
        var random = new Random(1);
        List<Double> values = new ArrayList<>(List.of(0.0, 0.1235, 0.99999, -0.99999, 0.1 + 0.2, 1.1, 12345.6));
        random.doubles(100, -2, 2).forEach(values::add);
        for (int i = 0; i < values.size(); i++) {
            String model = "v" + (1000 + i);
            challengers
                    .addObject()
                    .put("model", model)
                    .put("verdict", "undecided")
                    .put("n", 100)
                    .put("difference", values.get(i))
                    .put("lower", values.get(i))
                    .put("upper", values.get(i));
            take(Statuses.of("a", "certified").put("model", model));
        }
        take(status);
        open();
        assertThat(browser.texts("#models td:nth-child(3)"))
                .containsExactlyElementsOf(values.stream()
                        .map(value -> Notation.PERCENT.differences(value, value))
                        .toList());

        take(status.put("loss_name", "absolute"));
        open();
        assertThat(browser.texts("#models td:nth-child(3)"))
                .containsExactlyElementsOf(values.stream()
                        .map(value -> Figures.interval(value, value))
                        .toList());
        JsonNode point = new Point(0, 1, 0, 0.12349, 0.12345, 0.12341, 3, 0.20001, Double.NaN).json(Scale.LOSS);
        assertThat(point).hasToString("[1,0,0.1234,0.1234,0.1235,3,0.2001]");
    }
}
