package dev.ville;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.codec.Json;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Headless Chromium, driven over its DevTools protocol. It can resolve no host but loopback. */
public final class Browser implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    /** Since the last {@link #open}: every address asked for; and every exception, dialog and breach of policy. */
    public final List<String> requests = new CopyOnWriteArrayList<>();

    public final List<String> faults = new CopyOnWriteArrayList<>();

    private final Map<Integer, CompletableFuture<JsonNode>> answers = new ConcurrentHashMap<>();
    private final Process process;
    private final WebSocket socket;
    private String session;

    /** Skips the test where there is no Chromium. */
    public static Browser start(Path folder) throws IOException {
        Optional<Path> program = Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                .flatMap(each -> Stream.of("chromium", "chromium-browser", "google-chrome")
                        .map(name -> Path.of(each, name)))
                .filter(Files::isExecutable)
                .findFirst();
        assumeTrue(program.isPresent(), "chromium is not on the PATH");
        return new Browser(program.get(), Files.createTempDirectory(folder, "profile"));
    }

    private Browser(Path program, Path profile) throws IOException {
        process = new ProcessBuilder(
                        program.toString(),
                        "--headless",
                        // The sandbox does not start as root, or in most containers.
                        "--no-sandbox",
                        "--disable-gpu",
                        "--disable-dev-shm-usage",
                        "--disable-background-networking",
                        "--no-proxy-server",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                        "--remote-debugging-port=0",
                        "--user-data-dir=" + profile,
                        "about:blank")
                .redirectErrorStream(true)
                .redirectOutput(profile.resolve("log").toFile())
                .start();
        try {
            List<String> address = await().atMost(PATIENCE)
                    .ignoreExceptions()
                    .until(() -> Files.readAllLines(profile.resolve("DevToolsActivePort")), lines -> lines.size() == 2);
            socket = HttpClient.newHttpClient()
                    .newWebSocketBuilder()
                    .buildAsync(URI.create("ws://127.0.0.1:" + address.get(0) + address.get(1)), new Listener())
                    .join();
            JsonNode target = call("Target.createTarget", Map.of("url", "about:blank"));
            session = call("Target.attachToTarget", Map.of("targetId", target.get("targetId"), "flatten", true))
                    .get("sessionId")
                    .asText();
            Stream.of("Runtime", "Network", "Log", "Page").forEach(domain -> call(domain + ".enable", Map.of()));
        } catch (RuntimeException e) {
            process.destroy();
            throw e;
        }
    }

    /** Loads a page in a window of that width, and waits until it has drawn. */
    public void open(Object address, int width) {
        call("Page.navigate", Map.of("url", "about:blank"));
        call(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", 900, "deviceScaleFactor", 1, "mobile", false));
        requests.clear();
        faults.clear();
        call("Page.navigate", Map.of("url", address.toString()));
        await().atMost(PATIENCE)
                .failFast(() -> assertThat(faults).isEmpty())
                .until(() -> !texts("#summary .card").isEmpty());
    }

    public JsonNode evaluate(String script) {
        JsonNode answer = call("Runtime.evaluate", Map.of("expression", script, "returnByValue", true));
        assertThat(answer.has("exceptionDetails")).as("%s", answer).isFalse();
        return answer.at("/result/value");
    }

    /** The rendered text of each element that the CSS selector finds. */
    public List<String> texts(String selector) {
        return evaluate("[...document.querySelectorAll(" + quoted(selector)
                        + ")].map(e => e.innerText ?? e.textContent)")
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
        return evaluate("document.querySelector(" + quoted(selector) + ")." + property);
    }

    public void click(String selector) {
        of(selector, "click()");
    }

    public void type(String selector, String text) {
        of(selector, "select()");
        call("Input.insertText", Map.of("text", text));
    }

    public void hover(String selector) {
        JsonNode box = of(selector, "getBoundingClientRect().toJSON()");
        call(
                "Input.dispatchMouseEvent",
                Map.of(
                        "type",
                        "mouseMoved",
                        "x",
                        box.get("x").asDouble() + box.get("width").asDouble() / 2,
                        "y",
                        box.get("y").asDouble() + box.get("height").asDouble() / 2));
    }

    private static String quoted(String text) {
        return Json.MAPPER.getNodeFactory().textNode(text).toString();
    }

    private synchronized JsonNode call(String method, Map<String, Object> parameters) {
        int id = answers.size() + 1;
        var answer = new CompletableFuture<JsonNode>();
        answers.put(id, answer);
        var request = Json.MAPPER.createObjectNode().put("id", id).put("method", method);
        request.set("params", Json.MAPPER.valueToTree(parameters));
        if (session != null) {
            request.put("sessionId", session);
        }
        socket.sendText(request.toString(), true).join();
        JsonNode reply =
                answer.orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
        assertThat(reply.has("error")).as("%s: %s", method, reply).isFalse();
        return reply.get("result");
    }

    private final class Listener implements WebSocket.Listener {
        private final StringBuilder text = new StringBuilder();

        @Override
        public CompletionStage<?> onText(WebSocket from, CharSequence part, boolean last) {
            text.append(part);
            if (last) {
                take(Run.parse(text.toString()));
                text.setLength(0);
            }
            from.request(1);
            return null;
        }

        private void take(JsonNode message) {
            String method = message.path("method").asText();
            if (message.has("id")) {
                answers.get(message.get("id").asInt()).complete(message);
            } else if (method.equals("Network.requestWillBeSent")) {
                requests.add(message.at("/params/request/url").asText());
            } else if (method.equals("Runtime.exceptionThrown")
                    || method.equals("Page.javascriptDialogOpening")
                    || (message.at("/params/entry/level").asText().equals("error")
                            && !message.at("/params/entry/source").asText().equals("network"))) {
                faults.add(message.toString());
            }
        }
    }

    @Override
    public void close() {
        List<ProcessHandle> all = Stream.concat(Stream.of(process.toHandle()), process.descendants())
                .toList();
        socket.abort();
        all.forEach(ProcessHandle::destroyForcibly);
        process.onExit().join();
    }
}
