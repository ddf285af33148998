package dev.ville.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.Run;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Feeds a real {@code serve} over HTTP, before and after a kill. It shares the processes of {@link EmbeddedBrokerIT}. */
final class HttpSender {
    private static final String TOKEN = "hunter2";

    static final String CONFIGURATION = """
            ingest: {token: %s, max-bytes: 100000}
            defaults: {threshold: 0.2}
            monitors:
              iris: {labels: {fields: {id: call, label: truth}}}
            """.formatted(TOKEN);

    private final String port;

    /** Takes the flag that names the broker's port. */
    HttpSender(String port) {
        this.port = port;
    }

    private static String lines(int from, int to, IntFunction<String> line) {
        return IntStream.range(from, to).mapToObj(line).collect(Collectors.joining("\n"));
    }

    private static String rows(int from, int to) {
        return lines(from, to, i -> "{'id': 'r" + i + "', 'prediction': 1, 'label': 1}");
    }

    private static int post(Service serve, String path, String body, String... headers) throws Exception {
        return serve.post("/api/v1/" + path, body.replace('\'', '"'), TOKEN, headers)
                .statusCode();
    }

    private static int logged(Service serve, String kind, String id, String body) throws Exception {
        return post(
                serve,
                "samples?monitor=iris",
                body,
                "Ce-Specversion",
                "1.0",
                "Ce-Id",
                id,
                "Ce-Source",
                "http://localhost:9081/",
                "Ce-Type",
                "org.kubeflow.serving.inference." + kind,
                "Ce-Component",
                "predictor");
    }

    private void awaitStatus(String monitor, Consumer<JsonNode> check) {
        await().atMost(Service.PATIENCE)
                .untilAsserted(() -> check.accept(
                        Run.of("status", monitor, port, "--format=json").json().get(0)));
    }

    void sendLastWords(Service serve) throws Exception {
        assertThat(post(serve, "samples?monitor=web", rows(0, 1000))).isEqualTo(202);
    }

    void checkThatTheyCountOnceAndThatRefusalsAreHoles(Service serve) throws Exception {
        assertThat(post(serve, "samples?monitor=web", rows(400, 600))).isEqualTo(202);
        awaitStatus("web", status -> {
            assertThat(status.get("samples").asInt()).isEqualTo(1000);
            assertThat(status.get("duplicates").asInt()).isEqualTo(200);
            assertThat(status.get("verdict").asText()).isEqualTo("certified");
        });

        assertThat(logged(serve, "request", "c1", "{'instances': [[1], [2]]}")).isEqualTo(202);
        assertThat(logged(serve, "request", "c2", "an image".repeat(20_000))).isEqualTo(413);
        assertThat(logged(serve, "response", "c1", "{'predictions': [1, 0]}")).isEqualTo(202);
        assertThat(post(serve, "samples?monitor=iris", """
                    {'specversion': '1.0', 'id': 'c3', 'source': 's', 'type': 'org.kubeflow.serving.inference.response',
                     'data': {'predictions': [1]}}""")).isEqualTo(202);
        assertThat(post(serve, "labels?monitor=iris", """
                    {'call': 'c1', 'truth': 1}
                    {'call': 'c1', 'row': 1, 'truth': 1}
                    {'call': 'c3', 'truth': 1}""")).isEqualTo(202);

        assertThat(post(serve, "samples?monitor=web", lines(0, 300, i -> "{'prediction': NaN, 'label': 1}")))
                .isEqualTo(202);
        assertThat(post(serve, "samples?monitor=web", lines(0, 30, i -> "{'prediction': nan, 'label': 1}")))
                .isEqualTo(400);
        assertThat(post(serve, "samples?monitor=web", rows(1000, 4000))).isEqualTo(413);
        assertThat(post(serve, "samples?monitor=other", "{'monitor': 'web', 'prediction': 1, 'label': 1}"))
                .isEqualTo(400);
        awaitStatus("web", status -> {
            assertThat(status.get("holes").asInt()).isEqualTo(332);
            assertThat(status.get("samples").asInt()).isEqualTo(1000);
            assertThat(status.get("verdict").asText()).isEqualTo("doubtful");
        });
        awaitStatus("iris", status -> {
            assertThat(status.get("n").asInt()).isEqualTo(3);
            assertThat(status.get("mean").asDouble()).isBetween(0.33, 0.34);
            assertThat(status.get("holes").asInt()).isZero();
        });
        assertThat(serve.log() + serve.get("/metrics").body() + serve.get("/").body())
                .doesNotContain(TOKEN);
    }
}
