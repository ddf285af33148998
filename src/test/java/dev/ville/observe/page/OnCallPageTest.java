package dev.ville.observe.page;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.Browser;
import dev.ville.engine.Rig;
import dev.ville.observe.HttpRoutes;
import dev.ville.report.Alert;
import dev.ville.report.Figures;
import dev.ville.report.SeriesName;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** The live page as somebody on call uses it: with a keyboard, a phone, and an address to pass on. */
class OnCallPageTest {
    private static final Instant FIRST = Rig.START.minus(Duration.ofHours(10));
    private static final int DESKTOP = 1300;
    private static final int PHONE = 360;

    /** A sample a minute, of which the last 200 of 600 are wrong. */
    private static final Rig DRIFTED = new Rig("loss: zero-one, threshold: 0.2, window: 200")
            .offer(
                    0,
                    600,
                    i -> "{'time': '%s', 'label': 1, 'predictions': {'champion': %d, 'next': 1}}"
                            .formatted(FIRST.plusSeconds(60L * i), i < 400 ? 1 : 0));

    @TempDir
    static Path folder;

    private static Browser browser;

    private final FleetPage page = new FleetPage(name -> Rig.settings("threshold: 0.2"), () -> Rig.START);
    private final ExecutorService thread = Executors.newSingleThreadExecutor();
    private HttpRoutes routes;

    @BeforeAll
    static void startBrowser() throws IOException {
        browser = Browser.start(folder);
        browser.setTimeZone("Asia/Kolkata");
    }

    @BeforeEach
    void listen() throws IOException {
        routes = new HttpRoutes("127.0.0.1", 0);
        routes.show(page);
        Statuses.follow(page, DRIFTED, thread);
        take(
                Statuses.of("fraud", "certified"),
                Statuses.segment("fraud", "country=BR", "breached"),
                Statuses.segment("fraud", "country=DE", "certified"),
                Statuses.of("calm", "certified"));
        await().pollInterval(Duration.ofMillis(5))
                .until(() -> page.series(SeriesName.of("m"))
                        .orElseThrow()
                        .get("history")
                        .asText()
                        .equals("read"));
    }

    @AfterEach
    void noScriptFailed() {
        thread.shutdownNow();
        routes.close();
        assertThat(browser.faults).isEmpty();
    }

    @AfterAll
    static void stopBrowser() {
        if (browser != null) {
            browser.close();
        }
    }

    private void take(ObjectNode... records) {
        Stream.of(records).forEach(record -> page.take(Statuses.key(record), Statuses.bytes(record)));
    }

    private void open(String fragment, int width) {
        browser.open(routes.address() + fragment, width);
    }

    private static String fragment() {
        return browser.evaluate("location.hash").asText();
    }

    private static String focused(String property) {
        return browser.evaluate("document.activeElement." + property).asText();
    }

    private static int slider(String attribute) {
        return browser.of("#canvas", "getAttribute('aria-value" + attribute + "')")
                .asInt();
    }

    private static double edge(String selector, String side) {
        return browser.of(selector, "getBoundingClientRect()." + side).asDouble();
    }

    /** As when somebody returns to the tab, which spares the wait for the next refresh. */
    private static void refresh() {
        browser.evaluate("document.dispatchEvent(new Event('visibilitychange'))");
    }

    @Test
    void theFirstScreenOfAPhoneSaysSinceWhenAndWhatToDoInPlainWords() {
        open("", PHONE);

        assertThat(browser.text(".when"))
                .contains(
                        "Breached since\n"
                                + Figures.time(DRIFTED.monitor
                                        .status()
                                        .whole()
                                        .judgement()
                                        .since()),
                        "The rise began near\n2026-03-01 08:40:00 UTC\n3 hours ago · 1 Mar, 14:10 GMT+5:30, your time");
        assertThat(browser.of(".command code", "textContent").asText()).isEqualTo("ville explain --monitor m");
        assertThat(edge(".command code", "bottom")).isLessThan(700);
        assertThat(browser.text(".steps")).contains("challenger 'next'", "VilleBurning");
        assertThat(browser.text(".tiles")).contains("True error rate", "Threshold\n20%");
        assertThat(browser.text("#models"))
                .contains(
                        "all samples of the epoch, from 2026-03-01 02:00:00 UTC on",
                        "not only the last 200",
                        "600 samples");
        assertThat(DRIFTED.monitor.status().whole().firing()).contains(Alert.Kind.UNCERTIFIED);
        assertThat(browser.text("main")).doesNotContain("[M]", "⟨M⟩");
        assertThat(browser.text("#summary")).doesNotContain("uncertified");
        assertThat(browser.texts("#incidents tr:has([data-state=uncertified])"))
                .singleElement()
                .asString()
                .contains("became a breach");
        assertThat(edge(".incident[data-kind=uncertified]", "right"))
                .isLessThanOrEqualTo(edge(".incident[data-kind=burn]", "left") + 0.5);

        browser.of(".command button", "focus()");
        browser.press(Keys.ENTER);
        browser.awaitText(".command button", "Copied");
        browser.of("#search", "focus()");
        browser.paste();
        assertThat(focused("value")).isEqualTo("ville explain --monitor m");

        browser.click("#assumptions summary");
        browser.awaitText("#assumptions", "[M] and ⟨M⟩");
        assertThat(fragment()).contains("details=open");
    }

    @Test
    void aPhoneShowsEveryColumnAndKeepsTheWarningInView() {
        open("", PHONE);
        assertThat(browser.evaluate("[...document.querySelectorAll('td')].map(e => e.getBoundingClientRect().right)"))
                .hasSizeGreaterThan(20)
                .allMatch(right -> right.asDouble() <= PHONE);
        assertThat(edge("#incidents table", "bottom")).isLessThanOrEqualTo(edge("#incidents .scroll", "bottom"));

        browser.of("#incidents", "scrollIntoView()");
        routes.close();
        refresh();
        browser.awaitText("#notices", "Out of date");
        assertThat(edge("#summary", "bottom")).isNegative();
        assertThat(edge(".notice", "top")).isZero();
    }

    @Test
    void aBreachedSegmentIsCountedNamedLinkedAndFound() {
        open("#monitor=fraud&verdict=breached", DESKTOP);
        assertThat(browser.texts("#counts button")).containsExactly("2 breached (1 only in part)", "1 certified");
        assertThat(browser.texts(".row > .name")).containsExactly("m", "fraud");
        assertThat(browser.texts(".part")).containsExactly("segment country=BR is breached");
        assertThat(
                        browser.texts(
                                "#rows [data-state=certified], .summary[data-state=certified], .summary [data-state=certified]"))
                .isEmpty();
        browser.click("#summary .lead a");
        browser.awaitText("h2", "fraud › country=BR");

        browser.type("#search", " Fraud [country=de] ");
        browser.awaitText("#rows", "segment country=DE");
        browser.press(Keys.ENTER);
        browser.awaitText("h2", "fraud › country=DE");
        assertThat(page.fleet("calm ", "", "", 9).get("matched").asInt()).isOne();
    }

    @Test
    void theAddressNamesWhatThePageChoseAndReproducesASearch() {
        open("", DESKTOP);
        assertThat(fragment()).isEqualTo("#monitor=m");
        browser.type("#search", "calm ");
        browser.awaitText("h2", "calm");
        String passedOn = fragment();

        take(Statuses.of("calmer", "breached"));
        open(passedOn, DESKTOP);

        assertThat(browser.text("h2")).isEqualTo("calm");
        assertThat(browser.of("#search", "value").asText()).isEqualTo("calm");
        assertThat(browser.texts(".row > .name")).containsExactly("calmer", "calm");
    }

    @Test
    void theFocusSurvivesEnterAndAChangeOfOrder() {
        open("", DESKTOP);
        browser.of("#counts [data-state=certified]", "focus()");
        browser.press(Keys.ENTER);
        browser.awaitText("h2", "calm");
        assertThat(focused("ariaPressed")).isEqualTo("true");

        browser.of(".row", "focus()");
        browser.press(Keys.ENTER);
        take(Statuses.of("ahead", "certified"));
        refresh();
        browser.awaitText(".entry:first-child", "ahead");
        assertThat(focused("firstChild.textContent")).isEqualTo("calm");
        assertThat(browser.text("h2")).isEqualTo("calm");

        open("#monitor=fraud", DESKTOP);
        browser.of("#segments a", "focus()");
        browser.press(Keys.ENTER);
        browser.awaitText("h2", "country=BR");
        assertThat(focused("tagName")).isEqualTo("H2");
    }

    @Test
    void theChartsFiguresAreReachedByTouchAndByKeyboard() {
        open("", PHONE);
        browser.tap(".lane", 0.25);
        browser.awaitText("#tip:not([hidden])", "sample 150\n2026-03-01 04:29:00 UTC", "observed\n0%");

        open("", DESKTOP);
        browser.of("#canvas", "focus()");
        browser.press(Keys.ARROW_LEFT, Keys.ARROW_LEFT);
        assertThat(browser.text("#tip:not([hidden])")).contains("sample 598");
        browser.press(Keys.HOME, Keys.ARROW_RIGHT);
        assertThat(focused("ariaValueText")).startsWith("sample 2 2026-03-01 02:01:00 UTC, proven range 0% to");
        browser.press(Keys.END, "+");
        assertThat(slider("min")).isEqualTo(300);
        assertThat(focused("id")).isEqualTo("canvas");
    }

    @Test
    void aRangeIsZoomedByDraggingByAButtonAndByTimesAndTheAddressKeepsIt() {
        open("", DESKTOP);
        browser.drag(".lane", 0.5, 0.75);
        List<Integer> range = List.of(slider("min"), slider("max"));
        assertThat(range.get(0)).isBetween(299, 300);
        assertThat(range.get(1)).isBetween(450, 451);
        open(fragment(), DESKTOP);
        assertThat(List.of(slider("min"), slider("max"))).isEqualTo(range);
        assertThat(edge(".incident[data-kind=spike]", "right")).isLessThanOrEqualTo(edge(".lane", "right") + 0.5);

        browser.of("[data-key='last hour']", "focus()");
        browser.press(Keys.ENTER);
        assertThat(slider("min")).isEqualTo(540);
        assertThat(focused("textContent")).isEqualTo("last hour");

        browser.evaluate(
                "Object.assign(document.getElementById('from'), {value: '2026-03-01T05:00'}).dispatchEvent(new Event('change', {bubbles: true}))");
        assertThat(slider("min")).isEqualTo(181);
        assertThat(fragment()).isEqualTo("#monitor=m&from=2026-03-01T05%3A00Z");

        open("#monitor=m&from=9000&to=soon&last=-1&rows=x", DESKTOP);
        assertThat(browser.text("#chart")).contains("holds none of these samples");
    }

    @Test
    void aChartWithNoWidthIsDrawnOnceItHasOne() {
        open("", DESKTOP);
        double width = edge(".plot", "width");
        browser.of("main", "toggleAttribute('hidden')");
        await().until(() -> browser.of(".plot", "getAttribute('width')").asInt() < 200);
        browser.of("main", "toggleAttribute('hidden')");
        await().until(() -> edge(".plot", "width") == width);
    }

    @Test
    void aDeletedMonitorLeavesThePageAndItsAddressSaysSo() {
        open("#monitor=fraud&segment=country%3DBR", DESKTOP);
        page.take("fraud", null);
        refresh();

        browser.awaitText("#summary", "There is no monitor named “fraud”. It was deleted");
        assertThat(browser.texts("#counts button")).containsExactly("1 breached", "1 certified");
        assertThat(browser.text("body")).doesNotContain("country=BR");

        browser.click("#summary a");
        browser.awaitText("h2", "m");
        page.take("m", null);
        page.take("calm", null);
        refresh();
        browser.awaitText("#summary", "No monitor has had a sample yet");

        page.take("junk", new byte[] {'['});
        open("#monitor=junk", DESKTOP);
        assertThat(browser.text("#summary")).contains("cannot read").doesNotContain("no monitor");
    }
}
