package dev.ville.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.Run;
import dev.ville.codec.Json;
import dev.ville.codec.OutputFormat;
import dev.ville.kafka.client.Cluster;
import dev.ville.kafka.client.TopicReader;
import dev.ville.report.Reasons;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;

/** Follows the committed bounds, alerts and rejections, and fails at the first gap or repeat. */
final class FaultAudit implements AutoCloseable {
    private static final List<String> OF_TRAINING = List.of("posteriors", "incident");

    private final TopicReader bounds;
    private final TopicReader alerts;
    private final TopicReader rejections;
    private final Map<String, Long> rejected = new HashMap<>();

    private final Map<String, JsonNode> last = new HashMap<>();
    private final Map<String, Long> counts = new HashMap<>();
    private final Map<String, Long> digests = new HashMap<>();
    private final Map<String, List<String>> incidents = new HashMap<>();
    private final Map<String, List<JsonNode>> told = new HashMap<>();
    /** By incident, the monitors that were in doubt for a backlog. A file has none. */
    final Map<String, String> backlogs = new HashMap<>();

    final List<String> epochReasons = new ArrayList<>();
    final NavigableSet<Long> versions = new TreeSet<>();

    FaultAudit(Cluster cluster) {
        bounds = new TopicReader(cluster, cluster.topics().bounds());
        alerts = new TopicReader(cluster, cluster.topics().alerts());
        rejections = new TopicReader(cluster, cluster.topics().rejected());
    }

    /** Reads on until the monitor has had that many bound records, over all its epochs. */
    void awaitCount(String monitor, long count, ThrowingRunnable alive) {
        awaitUntil(monitor + " at " + count, () -> count(monitor) >= count, alive);
    }

    void awaitEpoch(String monitor, int epoch, ThrowingRunnable alive) {
        awaitUntil(monitor + " in epoch " + epoch, () -> epoch(monitor) >= epoch, alive);
    }

    void awaitUntil(String what, BooleanSupplier condition, ThrowingRunnable alive) {
        await().atMost(Duration.ofMinutes(3))
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(1))
                .alias(what)
                .failFast(alive)
                .until(() -> {
                    bounds.poll((key, value) -> take(OutputFormat.parse(value)));
                    return condition.getAsBoolean();
                });
    }

    long rejected(String monitor, String reason) {
        rejections.drain((key, value) -> {
            JsonNode record = OutputFormat.parse(value);
            rejected.merge(
                    record.path("monitor").asText() + " " + record.get("reason").asText(), 1L, Long::sum);
        });
        return rejected.getOrDefault(monitor + " " + reason, 0L);
    }

    private void take(JsonNode record) {
        String series = series(record);
        JsonNode before = last.getOrDefault(series, MissingNode.getInstance());
        boolean newEpoch = record.get("epoch").asInt() > before.path("epoch").asInt();
        assertThat(record.get("n").asLong())
                .as("%s after %s", record, before)
                .isEqualTo(newEpoch ? 1 : before.path("n").asLong() + 1);
        if (newEpoch) {
            epochReasons.add(series + ": " + record.path("epoch_reason").asText());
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
        fold(digests, record);
    }

    /** Every series of these monitors has had the records here that {@code replay} gives, and its alerts in their order. */
    void requireSameAsReplay(Deployment ville, Predicate<String> monitors, Object... input) throws IOException {
        bounds.drain((key, value) -> take(OutputFormat.parse(value)));
        alerts.drain((key, value) -> takeAlert(OutputFormat.parse(value)));
        Function<String, Object[]> replay = format ->
                Stream.concat(Stream.of("replay", format), Stream.of(input)).toArray();
        Map<String, Long> expected = new HashMap<>();
        ville.stream(line -> fold(expected, Run.parse(line)), replay.apply("--format=jsonl"));
        Predicate<String> compared = series -> monitors.test(series.split(" ", -1)[0]);
        Set<String> all = new TreeSet<>(expected.keySet());
        all.addAll(digests.keySet());
        all.removeIf(compared.negate());
        assertThat(all).isNotEmpty();
        assertThat(all.stream().filter(series -> !Objects.equals(digests.get(series), expected.get(series))))
                .as("series whose records differ from the replay's")
                .isEmpty();
        JsonNode replayed = ville.run(replay.apply("--format=json")).json().get("alerts");
        for (String series : all) {
            assertThat(told.getOrDefault(series, List.of()))
                    .as(series)
                    .isEqualTo(replayed.valueStream()
                            .filter(alert -> series(alert).equals(series) && isComparable(alert))
                            .map(FaultAudit::comparable)
                            .toList());
        }
    }

    private void takeAlert(JsonNode alert) {
        List<String> life = incidents.computeIfAbsent(alert.get("incident").asText(), unused -> new ArrayList<>());
        life.add(alert.get("status").asText());
        assertThat(life).as("%s", alert).isIn(List.of("firing"), List.of("firing", "resolved"));
        if (alert.get("message").asText().contains(Reasons.LONG_BACKLOG)) {
            backlogs.put(alert.get("incident").asText(), series(alert));
        }
        if (isComparable(alert) && !backlogs.containsKey(alert.get("incident").asText())) {
            told.computeIfAbsent(series(alert), unused -> new ArrayList<>()).add(comparable(alert));
        }
    }

    long count(String series) {
        return counts.getOrDefault(series, 0L);
    }

    int epoch(String monitor) {
        return last.getOrDefault(monitor, MissingNode.getInstance())
                .path("epoch")
                .asInt();
    }

    JsonNode last(String series) {
        return last.get(series);
    }

    long records() {
        return counts.values().stream().mapToLong(Long::longValue).sum();
    }

    int incidents() {
        return incidents.size();
    }

    /** Such as {@code posted version v2 metric auc}. */
    private static String series(JsonNode record) {
        var name = new StringBuilder(record.get("monitor").asText());
        for (String part : List.of("segment", "version", "metric")) {
            if (record.hasNonNull(part) && !record.get(part).path("main").asBoolean()) {
                JsonNode value = record.get(part);
                name.append(' ')
                        .append(part)
                        .append(' ')
                        .append(value.path("name").asText(value.asText()));
            }
        }
        return name.toString();
    }

    /** The outlook of {@code late}, and its doubts about samples that are held back, depend on when the labels came. A file has them all first. */
    private static boolean isLate(JsonNode record) {
        return record.get("monitor").asText().equals("late");
    }

    private static boolean isComparable(JsonNode alert) {
        String kind = alert.get("kind").asText();
        return !kind.equals("certificate")
                && !(isLate(alert) && List.of("doubt", "outlook").contains(kind));
    }

    /** Without what depends on when a posterior or a label happened to arrive. */
    private static JsonNode comparable(JsonNode record) {
        ObjectNode rest = Json.MAPPER.createObjectNode().setAll((ObjectNode) record);
        rest.remove(OF_TRAINING);
        if (isLate(record)) {
            rest.remove("outlook");
        }
        return rest.has("message")
                ? rest.put(
                        "message",
                        rest.get("message")
                                .asText()
                                .replaceFirst(" (No retrained model|Posterior \\d+) is recommended.*", ""))
                : rest;
    }

    private static void fold(Map<String, Long> digests, JsonNode record) {
        digests.merge(
                series(record), (long) comparable(record).toString().hashCode(), (sofar, next) -> 31 * sofar + next);
    }

    @Override
    public void close() {
        bounds.close();
        alerts.close();
        rejections.close();
    }
}
