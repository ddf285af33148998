package dev.ville.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.ville.Configurations;
import dev.ville.Jvm;
import dev.ville.Run;
import dev.ville.config.IngestSettings;
import dev.ville.input.row.JsonRow;
import dev.ville.observe.HttpRoutes;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IngestTest {
    private static final String ROW = "{\"prediction\":1,\"label\":1}\n";
    private static final String HOST = "Host: localhost";
    private static final String TOKEN = "s3cr:et";

    private final List<Destination.Entry> stored = new CopyOnWriteArrayList<>();
    private final List<AutoCloseable> open = new ArrayList<>();
    private volatile Map<String, byte[]> headers;
    private volatile CompletableFuture<Void> confirmation = CompletableFuture.completedFuture(null);
    private volatile Instant now = Instant.EPOCH;
    private HttpRoutes routes;

    private Ingest listen(IngestSettings settings, Duration patience) throws IOException {
        routes = new HttpRoutes("127.0.0.1", 0);
        var ingest = new Ingest(settings, JsonRow.decoder(Configurations.of("")), routes, () -> now, patience);
        open.addAll(List.of(routes, ingest));
        return ingest;
    }

    private void start(IngestSettings settings, Duration patience) throws IOException {
        listen(settings, patience).storeIn((records, each) -> {
            headers = each;
            stored.addAll(records);
            return confirmation;
        });
    }

    private void start(String token, int bytes, int rate) throws IOException {
        start(new IngestSettings(true, token, bytes, rate), Jvm.PATIENCE);
    }

    @AfterEach
    void close() throws Exception {
        for (AutoCloseable each : open) {
            each.close();
        }
    }

    private Socket begin(String path, int length, String body, String... lines) throws IOException {
        var socket = new Socket(
                InetAddress.getLoopbackAddress(), URI.create(routes.address()).getPort());
        open.add(socket);
        socket.setSoTimeout((int) Jvm.PATIENCE.toMillis());
        String head = "POST /api/v1/" + path + " HTTP/1.1\r\nConnection: close\r\nContent-Length: " + length + "\r\n";
        socket.getOutputStream().write((head + String.join("\r\n", lines) + "\r\n\r\n" + body).getBytes(UTF_8));
        return socket;
    }

    private static String answer(Socket socket) throws IOException {
        return new String(socket.getInputStream().readAllBytes(), UTF_8).substring("HTTP/1.1 ".length());
    }

    private String post(String path, String body, String... lines) throws IOException {
        return answer(begin(path, body.length(), body, lines));
    }

    private void assertRefused(String reason, int count) {
        assertThat(routes.registry().scrape())
                .contains("ville_ingest_refused_total{reason=\"" + reason + "\"} " + count + ".0");
    }

    @Test
    void theAnswerIsKafkas() throws IOException {
        start(null, 1024, 100);
        confirmation = new CompletableFuture<>();
        Socket waiting = begin("samples", ROW.length(), ROW, HOST);
        await().until(() -> confirmation.getNumberOfDependents() > 0);
        confirmation.completeExceptionally(new IllegalStateException("no leader"));
        assertThat(answer(waiting)).startsWith("503").contains("Retry-After: 1", "no leader");
        assertRefused("unavailable", 1);

        confirmation = CompletableFuture.completedFuture(null);
        assertThat(post("samples?monitor=m", ROW + ROW, HOST))
                .startsWith("202")
                .endsWith("{\"accepted\":2,\"rejected\":0}\n");
        assertThat(routes.registry().scrape())
                .contains("ville_ingest_accepted_total 1.0", "ville_ingest_records_total 2.0");
    }

    @Test
    void whileKafkaIsSilentRequestsAreGivenUpAndTheirMemoryIsBounded() throws IOException {
        start(new IngestSettings(true, null, 8 << 20, Integer.MAX_VALUE), Duration.ofMillis(1));
        confirmation = new CompletableFuture<>();
        String body = ROW + " ".repeat(7 << 20);
        for (int i = 0; i < 4; i++) {
            assertThat(post("samples", body, HOST)).startsWith("503").contains("did not answer in time");
        }
        assertThat(post("samples", body, HOST)).startsWith("503").contains("busy");
        assertThat(stored).hasSize(4);

        confirmation.complete(null);
        await().untilAsserted(() -> assertThat(post("samples", body, HOST)).startsWith("202"));
    }

    @Test
    void beforeThereIsKafkaAndWhenItIsOffNothingIsAccepted() throws IOException {
        listen(new IngestSettings(true, null, 1024, 100), Jvm.PATIENCE);
        assertThat(post("samples", ROW, HOST)).startsWith("503").contains("Retry-After", "starting");
        start(new IngestSettings(false, null, 1024, 100), Jvm.PATIENCE);
        assertThat(post("samples", ROW, HOST)).startsWith("405").contains("--ingest");
        assertRefused("off", 1);
        assertThat(stored).isEmpty();
    }

    @Test
    void onlyTheWholeTokenOpensAsABearersOrAsAPassword() throws IOException {
        start(TOKEN, 1024, 100);
        for (String wrong : List.of(
                "X: y",
                "Authorization: Bearer s3cr",
                "Authorization: Bearer S3CR:ET",
                "Authorization: " + TOKEN,
                "Authorization: Basic !")) {
            assertThat(post("samples", ROW, HOST, wrong))
                    .startsWith("401")
                    .contains("WWW-Authenticate: Bearer")
                    .doesNotContain(TOKEN);
        }
        assertRefused("unauthorized", 5);
        assertThat(stored).isEmpty();
        String login = Base64.getEncoder().encodeToString(("anyone:" + TOKEN).getBytes(UTF_8));
        for (String right : List.of("bearer " + TOKEN, "Basic " + login)) {
            assertThat(post("samples", ROW, "Host: ville_1.example", "Authorization: " + right))
                    .startsWith("202");
        }
        assertThat(post("samples", ROW, HOST, "Authorization: Basic " + login, "Origin: https://a.example"))
                .startsWith("403");
    }

    @Test
    void webPagesAreRefusedAlsoUnderANameThatLeadsToLoopback() throws IOException {
        start(null, 1024, 100);
        assertThat(post("samples", ROW, HOST, "Origin: null", "Content-Type: text/plain"))
                .startsWith("403");
        assertThat(post("labels", ROW, HOST, "Sec-Fetch-Site: cross-site")).startsWith("403");
        assertThat(post("samples", ROW, "Host: 127.0.0.1.a.example:9464")).startsWith("403");
        assertRefused("browser", 3);
        assertThat(stored).isEmpty();
        assertThat(post("samples", ROW, "Host: [::1]:9464")).startsWith("202");
        // Node's fetch sends this one.
        assertThat(post("samples", ROW, "Host: 127.0.0.1", "Sec-Fetch-Mode: cors"))
                .startsWith("202");
    }

    @Test
    void otherMachinesNeedAToken() {
        assertThatThrownBy(() -> Ingest.requireGuarded(new IngestSettings(true, null, 1024, 1), "0.0.0.0", false))
                .hasMessageContaining("needs a token");
        Ingest.requireGuarded(new IngestSettings(true, TOKEN, 1024, 1), "0.0.0.0", false);
        Ingest.requireGuarded(new IngestSettings(false, null, 1024, 1), "0.0.0.0", false);
    }

    @Test
    void aBodyThatIsRefusedStillLeavesARecordForItsMonitor() throws IOException {
        start(null, 1024, 100);
        assertThat(post("samples?monitor=a", "{oops", HOST)).startsWith("400").contains("not usable JSON");
        assertThat(post("samples?monitor=b", ROW.repeat(200_000), HOST))
                .startsWith("413")
                .contains("1024 bytes");
        assertThat(post("samples?monitor=c", ROW + "{oops", HOST))
                .startsWith("202")
                .contains("\"rejected\":1", "\"record\":2");
        assertThat(stored).extracting(Destination.Entry::monitor).containsExactly("a", "b", "c", "c");
        assertRefused("malformed", 1);
        assertRefused("too_large", 1);
    }

    @Test
    void anAddressThatIsUnclearOrABodyThatIsEmptyOrUnfinishedStoresNothing() throws IOException {
        start(null, 1024, 100);
        for (String query :
                List.of("monitr=a", "monitor=a&monitor=b", "monitor=", "monitor=a%0Ab", "monitor=%ff", "monitor=%")) {
            assertThat(post("samples?" + query, ROW, HOST))
                    .as(query)
                    .startsWith("400")
                    .contains("The address cannot be used");
        }
        assertThat(post("samples", " \n", HOST)).startsWith("400").contains("empty");
        Socket cut = begin("samples", 1000, ROW, HOST);
        cut.shutdownOutput();
        await().untilAsserted(() -> assertRefused("incomplete", 1));
        assertThat(stored).isEmpty();
    }

    @Test
    void bodiesThatTrickleHoldUpNobodyAndAreGivenUp() throws IOException {
        start(null, 1024, 100);
        List<Socket> slow = new ArrayList<>();
        for (int i = 0; i < 30; i++) {
            slow.add(begin("samples", 1000, "", HOST, "Expect: 100-continue"));
            assertThat(new String(slow.get(i).getInputStream().readNBytes(25), UTF_8))
                    .contains("100 Continue");
        }
        assertThat(post("samples", ROW, HOST)).startsWith("202");
        now = now.plus(Upload.LONGEST).plusSeconds(1);
        slow.get(0).getOutputStream().write('{');
        assertThat(answer(slow.get(0))).startsWith("408");
    }

    @Test
    void rowsBeyondTheRateMakeLaterRequestsWait() throws IOException {
        start(null, 1024, 10);
        assertThat(post("samples", "[" + "{},".repeat(34) + "{}]", HOST)).startsWith("202");
        assertThat(post("samples", ROW, HOST)).startsWith("503").contains("Retry-After: 3", "max-rate");
        assertRefused("rate", 1);
        now = now.plusSeconds(3);
        assertThat(post("samples", ROW, HOST)).startsWith("202");
    }

    @Test
    void onlyAnEventsAttributesAndTheMarkOfLabelsTravelWithARecord() throws IOException {
        start(TOKEN, 1024, 100);
        post("labels", ROW, HOST, "Authorization: Bearer " + TOKEN, "Ce-Id: é", "Ce-Type: t", "Ce-Metadata: private");
        assertThat(headers).containsOnlyKeys("ce_id", "ce_type", "ville_labels");
        assertThat(headers.get("ce_id")).asString(UTF_8).isEqualTo("é");
    }

    @Test
    void checkShowsNoTokenEvenOneThatIsMisplaced(@TempDir Path folder) throws IOException {
        for (var each : Map.of(
                        "{token: hunter2}",
                        0,
                        "hunter2",
                        2,
                        "{token: 'hunter2 x'}",
                        2,
                        "{token: [hunter2]}",
                        2,
                        "{token: ''}",
                        2,
                        "{token: }",
                        2)
                .entrySet()) {
            Run run = Run.of(
                    "check",
                    "--offline",
                    "--config",
                    Files.writeString(folder.resolve("ville.yaml"), "ingest: " + each.getKey()));
            assertThat(run.status()).as(each.getKey()).isEqualTo(each.getValue());
            assertThat(run.out() + run.err()).doesNotContain("hunter2");
        }
    }
}
