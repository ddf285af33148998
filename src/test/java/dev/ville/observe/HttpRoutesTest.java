package dev.ville.observe;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ville.Configurations;
import dev.ville.Jvm;
import dev.ville.config.Configuration;
import dev.ville.engine.Host;
import dev.ville.engine.Rig;
import dev.ville.engine.Surroundings;
import dev.ville.model.Sample;
import dev.ville.model.Served;
import dev.ville.report.VariedMonitors;
import dev.ville.state.HeapStore;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HttpRoutesTest {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final Duration NEVER = Duration.ofHours(1);
    private static final int LARGE = 16 << 20;
    private static final String END = " HTTP/1.1\r\nHost: h\r\nConnection: close\r\n\r\n";

    private final List<AutoCloseable> open = new ArrayList<>();
    private HttpRoutes routes;

    private void listen(Duration idle, long room) throws IOException {
        routes = new HttpRoutes("127.0.0.1", 0, idle, room);
        open.add(routes);
    }

    @AfterEach
    void close() throws Exception {
        for (AutoCloseable each : open) {
            each.close();
        }
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create(routes.address() + path)).timeout(Jvm.PATIENCE);
    }

    private static HttpResponse<byte[]> send(HttpRequest.Builder request) throws Exception {
        return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
    }

    private static String text(HttpRequest.Builder request) throws Exception {
        return new String(send(request).body(), UTF_8);
    }

    private static String text(Socket socket) throws IOException {
        return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }

    private Socket socket(String sent) throws IOException {
        var socket = new Socket();
        open.add(socket);
        socket.setReceiveBufferSize(128 << 10);
        socket.setSoTimeout((int) Jvm.PATIENCE.toMillis());
        socket.connect(new InetSocketAddress(
                InetAddress.getLoopbackAddress(), URI.create(routes.address()).getPort()));
        socket.getOutputStream().write(sent.getBytes(UTF_8));
        return socket;
    }

    /** It has got the first byte of an answer that no socket's buffers hold. */
    private Socket slowReader(Packed body) throws IOException {
        routes.accept("/large", exchange -> exchange.guarded(() -> exchange.reply("text/plain", body, false)));
        Socket socket = socket("POST /large" + END);
        assertThat(socket.getInputStream().read()).isEqualTo('H');
        return socket;
    }

    private static Packed large() throws IOException {
        return Packed.of(out -> out.write(new byte[LARGE]));
    }

    private static long rest(Socket socket) throws IOException {
        return socket.getInputStream().transferTo(OutputStream.nullOutputStream());
    }

    private static void addMonitors(Fleet fleet, int count) {
        Configuration configuration = Configurations.of("defaults: {threshold: 0.2}");
        var rig = new Rig("");
        for (int i = 0; i < count; i++) {
            var sample = new Sample(
                    null, Rig.START, true, Map.of(), 0, null, Served.ofPrediction("1"), Map.of(), "" + i % 2);
            var host = new Host(configuration, 1, Surroundings.unsaved(new HeapStore(rig.entries), rig));
            host.start(Rig.START);
            host.deliver("m" + i, null, Rig.START, turn -> turn.take(Sample.Kind.PLAIN, sample));
            fleet.update(host.monitors().get(0).status());
        }
    }

    @Test
    void halfRequestsSlowBodiesAndSlowReadersHoldUpNobody() throws Exception {
        listen(NEVER, Long.MAX_VALUE);
        Packed body = large();
        for (int i = 0; i < 20; i++) {
            socket("GET /metrics HTTP/1.1\r\nHo");
            socket("POST /metrics HTTP/1.1\r\nHost: h\r\nContent-Length: 100\r\n\r\n{");
            slowReader(body);
        }
        assertThat(text(request("health/live"))).isEqualTo("live\n");
        assertThat(text(request("metrics"))).contains("jvm_memory_used_bytes");
    }

    @Test
    void anIdleClientIsHungUpOnButNotOneThatWaitsForItsAnswer() throws Exception {
        listen(Duration.ofMillis(500), Long.MAX_VALUE);
        var asked = new CompletableFuture<Exchange>();
        routes.accept("/slow", asked::complete);
        Socket waiting = socket("POST /slow" + END);
        await().atMost(Jvm.PATIENCE).until(asked::isDone);
        rest(socket("GET /metrics HTTP/1.1\r\nHo"));
        asked.get().text(200, "at last");
        assertThat(text(waiting)).endsWith("at last\n");
    }

    @Test
    void whenAnswersOutgrowTheirRoomTheOldestReaderIsHungUpOn() throws Exception {
        listen(NEVER, 1);
        Socket oldest = slowReader(large());
        Socket second = slowReader(large());
        Packed shared = large();
        List<Socket> kept = List.of(second, slowReader(shared), slowReader(shared));
        assertThat(rest(oldest)).isLessThan(LARGE);
        for (Socket socket : kept) {
            assertThat(rest(socket)).isGreaterThan(LARGE);
        }
    }

    @Test
    void scrapesThatWaitShareOneThatBeginsAfterThemAndHealthAnswersMeanwhile() throws Exception {
        listen(NEVER, Long.MAX_VALUE);
        var begun = new AtomicInteger();
        var gate = new Semaphore(0);
        routes.registry().getPrometheusRegistry().register((MultiCollector) () -> {
            begun.incrementAndGet();
            gate.acquireUninterruptibly();
            return MetricSnapshots.of();
        });
        var arrived = new Semaphore(0);
        try (var lane = new Lane("test", 1)) {
            var route = new MetricsRoute(routes.registry().getPrometheusRegistry(), lane);
            routes.accept("/counted", route.andThen(exchange -> arrived.release()));
            List<Socket> clients = new ArrayList<>(List.of(socket("POST /counted" + END)));
            await().until(() -> begun.get() == 1);
            for (int i = 0; i < 20; i++) {
                clients.add(socket("POST /counted" + END));
            }
            arrived.acquire(clients.size());
            assertThat(text(request("health/live"))).isEqualTo("live\n");
            gate.release(clients.size());
            for (Socket client : clients) {
                assertThat(text(client)).contains("process_uptime");
            }
        }
        assertThat(begun).hasValue(2);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "text/plain; version=0.0.4; charset=utf-8",
                "application/openmetrics-text; version=1.0.0; charset=utf-8"
            })
    void aScrapeInBatchesHasTheLibrarysLinesWithEachMetricInOneRun(String type) throws Exception {
        listen(NEVER, Long.MAX_VALUE);
        var fleet = new Fleet(routes.registry(), () -> Rig.START);
        fleet.update(VariedMonitors.busy().monitor.status());
        addMonitors(fleet, 500);
        HttpResponse<byte[]> response =
                send(request("metrics").header("Accept", type).header("Accept-Encoding", "gzip"));
        String body = new String(new GZIPInputStream(new ByteArrayInputStream(response.body())).readAllBytes(), UTF_8);
        String whole = routes.registry().scrape(type);

        assertThat(response.headers().firstValue("Content-Type")).hasValue(type);
        assertThat(steady(body)).hasSizeGreaterThan(20_000).isEqualTo(steady(whole));
        assertThat(names(body)).isEqualTo(names(whole));
    }

    private static List<String> steady(String scrape) {
        return scrape.lines().filter(line -> line.startsWith("ville_")).sorted().toList();
    }

    private static List<String> names(String scrape) {
        return scrape.lines()
                .map(line -> line.startsWith("#") ? line : line.split("[{ ]", 2)[0])
                .toList();
    }

    @Test
    void aScrapeMayNameItsMetricsOrAskForProtobuf() throws Exception {
        listen(NEVER, Long.MAX_VALUE);
        addMonitors(new Fleet(routes.registry()), 1);
        assertThat(text(request("metrics?name%5B%5D=ville_epoch")).lines())
                .hasSize(3)
                .endsWith("ville_epoch{monitor=\"m0\"} 0.0");
        String protobuf =
                "application/vnd.google.protobuf; proto=io.prometheus.client.MetricFamily; encoding=delimited";
        HttpResponse<byte[]> binary = send(request("metrics").header("Accept", protobuf));
        assertThat(binary.headers().firstValue("Content-Type")).hasValue(protobuf);
        assertThat(new String(binary.body(), UTF_8)).contains("ville_epoch").doesNotContain("# HELP");
        assertThat(text(request("metrics?debug=openmetrics"))).endsWith("\n# EOF\n");
    }

    @Test
    void headHasNoBodyAndOtherMethodsAndBrokenQueriesAreRefused() throws Exception {
        listen(NEVER, Long.MAX_VALUE);
        for (String path : List.of("metrics", "health/live")) {
            assertThat(text(socket("HEAD /" + path + END)))
                    .startsWith("HTTP/1.1 200")
                    .endsWith("\r\n\r\n");
        }
        assertThat(send(request("metrics").DELETE()).headers().firstValue("Allow"))
                .hasValue("GET, HEAD");
        assertThat(text(socket("GET /metrics?name=%zz" + END)))
                .startsWith("HTTP/1.1 400")
                .endsWith("Bad Request\n");
    }

    /** Held at once, the series of even one of these scrapes would not fit. */
    @Test
    void eightScrapesOfALargeFleetFitASmallHeap(@TempDir Path folder) throws Exception {
        try (var jvm = new Jvm(
                folder, List.of("-Xmx28m", "-XX:TieredStopAtLevel=1", "-XX:+ExitOnOutOfMemoryError"), Scraped.class)) {
            assertThat(jvm.finish()).as(jvm.log()).isZero();
        }
    }

    static final class Scraped {
        private Scraped() {}

        public static void main(String[] args) throws IOException {
            try (var routes = new HttpRoutes("127.0.0.1", 0)) {
                addMonitors(new Fleet(routes.registry()), 2000);
                var request = HttpRequest.newBuilder(URI.create(routes.address() + "metrics"))
                        .build();
                IntStream.range(0, 8)
                        .mapToObj(i -> HTTP.sendAsync(request, HttpResponse.BodyHandlers.discarding()))
                        .toList()
                        .forEach(
                                scrape -> assertThat(scrape.join().statusCode()).isEqualTo(200));
            }
        }
    }
}
