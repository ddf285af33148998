package dev.ville.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpServer;
import dev.ville.Run;
import dev.ville.codec.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AlertmanagerTest {
    @Test
    void anAlertMutesAndSharesANotificationWithOnlyThoseOfItsOwnMetricAndVersion(@TempDir Path folder)
            throws Exception {
        assumeTrue(Program.isInstalled(Program.ALERTMANAGER) && Program.isInstalled("amtool"), "no Alertmanager");
        String address = "127.0.0.1:" + new Ports().of("9093");
        try (var alertmanager = start(folder, Path.of("deploy/alertmanager/alertmanager.yml"), address)) {
            for (String alert : List.of(
                    "VilleBurning metric=recall",
                    "VilleBreached metric=recall",
                    "VilleOutlook metric=recall",
                    "VilleBreached metric=recall segment=a",
                    "VilleBreached metric=recall version=v2",
                    "VilleBreached metric=f1",
                    "VilleBreached",
                    "VilleBurning version=v1",
                    "VilleBreached version=v1",
                    "VilleBreached version=v2",
                    "VilleAssumptionBroken metric=mae",
                    "VilleDoubtful metric=mae",
                    "VilleDoubtful metric=rmse",
                    "VilleDoubtful metric=mae version=v2",
                    "VilleOutlook metric=precision")) {
                var amtool = new ProcessBuilder("amtool", "--alertmanager.url=http://" + address, "alert", "add");
                amtool.command().addAll(List.of(("alertname=" + alert + " monitor=m").split(" ", -1)));
                Program.run(folder, amtool);
            }
            String groups = "http://" + address + "/api/v2/alerts/groups?inhibited=false";
            alertmanager
                    .awaiting()
                    .untilAsserted(
                            () -> assertThat(Run.parse(Program.get(groups).body())
                                            .valueStream()
                                            .map(AlertmanagerTest::notification))
                                    .containsExactlyInAnyOrder(
                                            "page: VilleBreached recall a; VilleBurning recall",
                                            "page: VilleBreached recall v2",
                                            "page: VilleBreached f1",
                                            "page: VilleBreached",
                                            "page: VilleBurning v1",
                                            "page: VilleBreached v2",
                                            "ticket: VilleAssumptionBroken mae",
                                            "ticket: VilleDoubtful rmse",
                                            "ticket: VilleDoubtful mae v2",
                                            "ticket: VilleOutlook precision"));
        }
    }

    private static String notification(JsonNode group) {
        return group.get("alerts")
                .valueStream()
                .map(alert -> String.join(" ", Documents.texts(alert.get("labels"))))
                .map(labels -> labels.replaceAll(" m\\b", ""))
                .sorted()
                .collect(Collectors.joining("; ", group.at("/receiver/name").asText() + ": ", ""));
    }

    @Test
    void slackGetsTheFiguresAndLinksAndAUsersNameStaysText(@TempDir Path folder) throws Exception {
        assumeTrue(Program.isInstalled(Program.ALERTMANAGER), "no Alertmanager");
        List<JsonNode> messages = new CopyOnWriteArrayList<>();
        HttpServer slack = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        slack.createContext("/", exchange -> {
            try (exchange) {
                messages.add(Json.MAPPER.readTree(exchange.getRequestBody()).at("/attachments/0"));
                exchange.sendResponseHeaders(200, 2);
                exchange.getResponseBody().write(new byte[] {'o', 'k'});
            }
        });
        slack.start();
        Files.copy(Path.of("deploy/alertmanager/ville.tmpl"), folder.resolve("ville.tmpl"));
        Path configuration = Files.writeString(
                folder.resolve("alertmanager.yml"),
                Files.readString(Path.of("deploy/alertmanager/alertmanager.yml"))
                        .replaceAll(
                                "# webhook_configs: .*",
                                "slack_configs: [{api_url: 'http://127.0.0.1:"
                                        + slack.getAddress().getPort() + "', send_resolved: true}]")
                        .replaceAll("(group_interval|group_wait): \\w+", "$1: 1s"));
        String address = "127.0.0.1:" + new Ports().of("9093");
        ObjectNode alert = Json.MAPPER.createObjectNode();
        alert.putObject("labels")
                .put("alertname", "VilleBreached")
                .put("monitor", "a&b")
                .put("segment", "c=<!channel>")
                .put("ville_page", "http://ville/");
        alert.putObject("annotations")
                .put("summary", "a&b (c=<!channel>) is at 0.3.")
                .put("description", "Roll back.")
                .put("runbook_url", "http://docs/alerts.md#villebreached");
        String link = "http://ville/#monitor=a%26b&segment=c%3D%3C%21channel%3E";

        try (var alertmanager = start(folder, configuration, address)) {
            post(address, alert);
            alertmanager.awaiting().until(() -> !messages.isEmpty());
            post(address, alert.put("endsAt", Instant.now().toString()));
            alertmanager.awaiting().until(() -> messages.size() > 1);
        } finally {
            slack.stop(0);
        }

        assertThat(messages.get(0).get("title").asText()).isEqualTo("VilleBreached on a&amp;b");
        assertThat(messages.get(0).get("title_link").asText()).isEqualTo(link);
        assertThat(messages.get(0).get("text").asText().lines())
                .containsExactly(
                        "a&amp;b (c=&lt;!channel&gt;) is at 0.3.",
                        "Roll back.",
                        "<" + link + "|Open the page> · <http://docs/alerts.md#villebreached|Runbook>");
        assertThat(messages.get(1).get("text").asText().lines())
                .containsExactly("Resolved: VilleBreached on a&amp;b (c=&lt;!channel&gt;).");
    }

    private static Program start(Path folder, Path configuration, String address) throws IOException {
        var alertmanager = new Program(
                folder,
                new ProcessBuilder(
                        Program.ALERTMANAGER,
                        "--config.file=" + configuration,
                        "--storage.path=" + folder,
                        "--web.listen-address=" + address,
                        "--cluster.listen-address="));
        alertmanager.awaitOk("http://" + address + "/-/ready");
        return alertmanager;
    }

    private static void post(String address, JsonNode alert) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://" + address + "/api/v2/alerts"))
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString("[" + alert + "]"))
                .build();
        HttpResponse<String> answer = HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString());
        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
    }
}
