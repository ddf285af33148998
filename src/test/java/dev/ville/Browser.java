package dev.ville;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.codec.Json;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.chrome.AddHasCdp;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.chromium.ChromiumDriverCommandExecutor;
import org.openqa.selenium.chromium.HasCdp;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.remote.RemoteExecuteMethod;
import org.openqa.selenium.remote.RemoteWebDriver;
import org.openqa.selenium.remote.http.ClientConfig;

/** Headless Chromium, driven by Selenium. It can resolve no host but loopback. */
public final class Browser implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final List<String> asked = new ArrayList<>();
    private final List<String> failed = new ArrayList<>();
    private final RemoteWebDriver driver;
    private final HasCdp devTools;

    /** Since the last {@link #open}: every address asked for; and every exception, dialog and breach of policy. */
    public final List<String> requests = upToDate(asked);

    public final List<String> faults = upToDate(failed);

    /** Skips the test where there is no Chromium, or no driver for it. */
    public static Browser start(Path folder) throws IOException {
        var options = new ChromeOptions()
                .setBinary(onPath("chromium", "chromium-browser", "google-chrome"))
                .addArguments(
                        "--headless",
                        // The sandbox does not start as root, or in most containers.
                        "--no-sandbox",
                        "--disable-gpu",
                        "--disable-dev-shm-usage",
                        "--disable-background-networking",
                        "--no-proxy-server",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                        "--user-data-dir=" + Files.createTempDirectory(folder, "profile"));
        options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "SEVERE", LogType.PERFORMANCE, "ALL"));
        return new Browser(onPath("chromedriver"), options);
    }

    private static File onPath(String... names) {
        Optional<Path> program = Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                .flatMap(each -> Stream.of(names).map(name -> Path.of(each, name)))
                .filter(Files::isExecutable)
                .findFirst();
        assumeTrue(program.isPresent(), names[0] + " is not on the PATH");
        return program.get().toFile();
    }

    private Browser(File program, ChromeOptions options) {
        // ChromeDriver's own constructors need Selenium Manager, which is left out.
        var service =
                new ChromeDriverService.Builder().usingDriverExecutable(program).build();
        var commands = new AddHasCdp();
        driver = new RemoteWebDriver(
                new ChromiumDriverCommandExecutor(
                        service, commands.getAdditionalCommands(), ClientConfig.defaultConfig()),
                options);
        devTools = commands.getImplementation(options, new RemoteExecuteMethod(driver));
    }

    /** Loads a page in a window of that width, and waits until it has drawn. */
    public void open(Object address, int width) {
        driver.get("about:blank");
        // A real window cannot be as narrow as a phone.
        devTools.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", 900, "deviceScaleFactor", 1, "mobile", false));
        readLogs();
        asked.clear();
        failed.clear();
        driver.get(address.toString());
        await().atMost(PATIENCE)
                .failFast(() -> assertThat(faults).isEmpty())
                .until(() -> !texts("#summary .card").isEmpty());
    }

    public JsonNode evaluate(String expression, Object... arguments) {
        return Json.MAPPER.valueToTree(driver.executeScript("return " + expression, arguments));
    }

    /** The rendered text of each element that the CSS selector finds. */
    public List<String> texts(String selector) {
        return evaluate("[...document.querySelectorAll(arguments[0])].map(e => e.innerText ?? e.textContent)", selector)
                .valueStream()
                .map(JsonNode::asText)
                .toList();
    }

    public String text(String selector) {
        return String.join("\n", texts(selector));
    }

    public void awaitText(String selector, String... parts) {
        await().atMost(PATIENCE).untilAsserted(() -> assertThat(text(selector)).contains(parts));
    }

    /** A property of the first element that the selector finds, such as {@code getBBox().x}. */
    public JsonNode of(String selector, String property) {
        return evaluate("document.querySelector(arguments[0])." + property, selector);
    }

    public void click(String selector) {
        of(selector, "click()");
    }

    /** Replaces a field's text, with any characters, even those that no key has. */
    public void type(String selector, String text) {
        of(selector, "select()");
        devTools.executeCdpCommand("Input.insertText", Map.of("text", text));
    }

    public void hover(String selector) {
        new Actions(driver)
                .moveToElement(driver.findElement(By.cssSelector(selector)))
                .perform();
    }

    /** Presses keys in whatever has the focus. */
    public void press(CharSequence... keys) {
        new Actions(driver, Duration.ZERO).sendKeys(keys).perform();
    }

    public void paste() {
        new Actions(driver, Duration.ZERO)
                .keyDown(Keys.CONTROL)
                .sendKeys("v")
                .keyUp(Keys.CONTROL)
                .perform();
    }

    /** Touches an element at that share of its width, and lifts the finger. */
    public void tap(String selector, double share) {
        devTools.executeCdpCommand(
                "Input.dispatchTouchEvent",
                Map.of("type", "touchStart", "touchPoints", List.of(pointIn(selector, share))));
        devTools.executeCdpCommand("Input.dispatchTouchEvent", Map.of("type", "touchEnd", "touchPoints", List.of()));
    }

    /** Drags the mouse across an element, from one share of its width to another. */
    public void drag(String selector, double from, double to) {
        mouse("mousePressed", pointIn(selector, from));
        mouse("mouseMoved", pointIn(selector, to));
        mouse("mouseReleased", pointIn(selector, to));
    }

    private void mouse(String type, Map<String, Object> point) {
        Map<String, Object> event = new HashMap<>(point);
        event.putAll(Map.of("type", type, "button", "left", "clickCount", 1));
        devTools.executeCdpCommand("Input.dispatchMouseEvent", event);
    }

    private Map<String, Object> pointIn(String selector, double share) {
        of(selector, "scrollIntoView({block: 'center'})");
        JsonNode box = of(selector, "getBoundingClientRect().toJSON()");
        return Map.of(
                "x",
                box.get("x").asDouble() + share * box.get("width").asDouble(),
                "y",
                box.get("y").asDouble() + box.get("height").asDouble() / 2);
    }

    public void setTimeZone(String zone) {
        devTools.executeCdpCommand("Emulation.setTimezoneOverride", Map.of("timezoneId", zone));
    }

    /** The driver keeps its logs until it is asked for them. */
    private List<String> upToDate(List<String> entries) {
        return new AbstractList<>() {
            @Override
            public String get(int index) {
                return entries.get(index);
            }

            @Override
            public int size() {
                readLogs();
                return entries.size();
            }
        };
    }

    private void readLogs() {
        for (LogEntry entry : driver.manage().logs().get(LogType.PERFORMANCE)) {
            JsonNode event = Run.parse(entry.getMessage()).get("message");
            String method = event.get("method").asText();
            if (method.equals("Network.requestWillBeSent")) {
                asked.add(event.at("/params/request/url").asText());
            } else if (method.equals("Page.javascriptDialogOpening")) {
                failed.add(event.toString());
            }
        }
        for (LogEntry entry : driver.manage().logs().get(LogType.BROWSER)) {
            if (!entry.getMessage().contains(" - Failed to load resource: ")) {
                failed.add(entry.getMessage());
            }
        }
    }

    @Override
    public void close() {
        driver.quit();
    }
}
