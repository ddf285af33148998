package dev.ville.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.codec.OutputFormat;
import dev.ville.kafka.client.Cluster;
import dev.ville.kafka.client.TopicReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;

/** Follows the committed bounds and alerts, and fails at the first gap or repeat. */
final class FaultAudit implements AutoCloseable {
    private static final List<String> OF_TRAINING = List.of("posteriors", "incident");

    private final TopicReader bounds;
    private final TopicReader alerts;
    private final Map<String, JsonNode> last = new HashMap<>();
    private final Map<String, Long> counts = new HashMap<>();
    private final Map<String, Long> digests = new HashMap<>();
    private final Map<String, List<String>> incidents = new HashMap<>();
    private final Map<String, List<JsonNode>> told = new HashMap<>();
    final List<String> epochReasons = new ArrayList<>();
    final NavigableSet<Long> versions = new TreeSet<>();

    FaultAudit(Cluster cluster) {
        bounds = new TopicReader(cluster, cluster.topics().bounds());
        alerts = new TopicReader(cluster, cluster.topics().alerts());
    }

    /** Reads on until the monitor has had that many bound records, over all its epochs. */
    void awaitCount(String monitor, long count, ThrowingRunnable alive) {
        await().atMost(Duration.ofMinutes(4))
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(1))
                .alias(monitor + " at " + count)
                .failFast(alive)
                .until(() -> {
                    bounds.poll((key, value) -> take(OutputFormat.parse(value)));
                    return counts.getOrDefault(monitor, 0L) >= count;
                });
    }

    private void take(JsonNode record) {
        String series = series(record);
        JsonNode before = last.getOrDefault(series, MissingNode.getInstance());
        boolean newEpoch = record.get("epoch").asInt() > before.path("epoch").asInt();
        assertThat(record.get("n").asLong())
                .as("%s after %s", record, before)
                .isEqualTo(newEpoch ? 1 : before.path("n").asLong() + 1);
        if (newEpoch) {
            epochReasons.add(series + ": " + record.get("epoch_reason").asText());
        }
        for (JsonNode posterior : record.get("posteriors")) {
            JsonNode earlier = before.path("posteriors")
                    .valueStream()
                    .filter(each -> each.get("version").equals(posterior.get("version")))
                    .findFirst()
                    .orElse(null);
            if (earlier == null) {
                assertThat(versions.add(posterior.get("version").asLong()))
                        .as("a version is used once: %s", record)
                        .isTrue();
            } else {
                assertThat(posterior.get("kl")).isEqualTo(earlier.get("kl"));
                assertThat(posterior.get("n").asLong())
                        .isEqualTo(earlier.get("n").asLong() + 1);
            }
        }
        last.put(series, record);
        counts.merge(series, 1L, Long::sum);
        digests.merge(series, digest(record), (sofar, next) -> 31 * sofar + next);
    }

    /** Every series of the replay has had the same records here, and the same alerts in the same order. */
    void requireSameAs(Stream<JsonNode> replayedBounds, JsonNode replayedAlerts, Predicate<String> compared) {
        bounds.drain((key, value) -> take(OutputFormat.parse(value)));
        alerts.drain((key, value) -> takeAlert(OutputFormat.parse(value)));
        Map<String, Long> expected = new HashMap<>();
        replayedBounds
                .filter(record -> compared.test(series(record)))
                .forEach(record -> expected.merge(series(record), digest(record), (sofar, next) -> 31 * sofar + next));
        assertThat(digests).containsAllEntriesOf(expected);
        for (String series : expected.keySet()) {
            // A doubt about samples that are held back depends on when their labels came, and a file has them all
            // first.
            assertThat(told.getOrDefault(series, List.of()).stream()
                            .filter(alert -> !alert.get("kind").asText().equals("doubt"))
                            .toList())
                    .as(series)
                    .isEqualTo(replayedAlerts
                            .valueStream()
                            .filter(alert -> series(alert).equals(series))
                            .map(FaultAudit::untrained)
                            .toList());
        }
    }

    private void takeAlert(JsonNode alert) {
        List<String> life = incidents.computeIfAbsent(alert.get("incident").asText(), unused -> new ArrayList<>());
        life.add(alert.get("status").asText());
        assertThat(life).as("%s", alert).isIn(List.of("firing"), List.of("firing", "resolved"));
        if (!alert.get("kind").asText().equals("certificate")) {
            told.computeIfAbsent(series(alert), unused -> new ArrayList<>()).add(untrained(alert));
        }
    }

    long count(String series) {
        return counts.getOrDefault(series, 0L);
    }

    long records() {
        return counts.values().stream().mapToLong(Long::longValue).sum();
    }

    int incidents() {
        return incidents.size();
    }

    private static String series(JsonNode record) {
        return record.get("monitor").asText()
                + (record.hasNonNull("segment") ? " " + record.get("segment").asText() : "");
    }

    /** Without what depends on when a posterior happened to arrive. */
    private static JsonNode untrained(JsonNode record) {
        ObjectNode rest = record.<ObjectNode>deepCopy().without(OF_TRAINING);
        return rest.has("message")
                ? rest.put(
                        "message",
                        rest.get("message")
                                .asText()
                                .replaceFirst(" (No retrained model|Posterior \\d+) is recommended.*", ""))
                : rest;
    }

    private static long digest(JsonNode record) {
        return untrained(record).toString().hashCode();
    }

    @Override
    public void close() {
        bounds.close();
        alerts.close();
    }
}
