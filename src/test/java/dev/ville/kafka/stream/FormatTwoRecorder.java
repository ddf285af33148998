package dev.ville.kafka.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.Configurations;
import dev.ville.codec.ControlFormat;
import dev.ville.codec.Envelope;
import dev.ville.codec.Json;
import dev.ville.codec.PosteriorFormat;
import dev.ville.codec.PosteriorParts;
import dev.ville.codec.RevisionFormat;
import dev.ville.codec.TrainingFormat;
import dev.ville.config.Configuration;
import dev.ville.config.Revision;
import dev.ville.engine.Host;
import dev.ville.engine.training.Job;
import dev.ville.error.UnreadableState;
import dev.ville.model.posterior.Posteriors;
import dev.ville.state.Section;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.lang3.reflect.FieldUtils;

/**
 * Made {@code formats/2.json.gz}, from seeded traffic that leaves every kind of section in the stores. Once a release has
 * stored format 2, that file is never made again. The command is in {@code docs/architecture.md}.
 */
public final class FormatTwoRecorder {
    static final RevisionFormat.Note NOTE =
            new RevisionFormat.Note("delete", "ada", FrozenPartition.START, "a typo", List.of("gone: deleted"));

    private static final String CONFIGURATION = """
            defaults: {threshold: 0.3, window: 50, id-horizon: 4m, labels: {wait: 40s}}
            monitors:
              rich:
                segment-by: [country]
                fields: {model-version: release}
                metrics: {accuracy: 0.7, recall: 0.8, auc: 0.7}
                outlook: true
                trainer: {every: 110, history: 400}
                labels: {wait: 40s, order: prediction}
              plain: {fields: {model-version: release, proxy: judge}, alarm: fast, stale-after: 20s, labels: {missing: worst-case}}
              rivals: {champion: v2, labels: {wait: 40s, missing: {label: 0}}}
              numbers: {loss: absolute, clip: 0.5, clip-excess: 0.1, metrics: {mae: 0.4}}
              named: {positive-class: fraud, metrics: {recall: 0.8, auc: 0.8}}
              gone: {}
              reborn: {}
            """;

    private static final int DELETED_AT = 150;
    private static final int FROZEN_AT = 400;
    private static final int END = 480;

    private final Random random = new Random(1);
    private final Configuration configuration = Configurations.of(CONFIGURATION);
    private final List<FrozenPartition.Event> events = new ArrayList<>();
    private Revision revision = configuration.revision().numbered(1);
    private final FrozenPartition partition = new FrozenPartition(revision, Map.of(), 0);
    private long offset;
    private long answered = -1;

    private FormatTwoRecorder() {}

    /** Runs in the root of the checkout. */
    public static void main(String[] args) throws Exception {
        FormatTwo fixture = new FormatTwoRecorder().record();
        List<Section> lacking = new ArrayList<>();
        for (Section section : Section.values()) {
            if (!isHeld(fixture, section)) {
                lacking.add(section);
            }
        }
        assertThat(lacking)
                .as("sections that the traffic must yet leave in the stores")
                .isEmpty();
        try (var out = new GZIPOutputStream(Files.newOutputStream(Path.of("src/test/resources" + FormatTwo.FILE)))) {
            Json.MAPPER.writeValue(out, fixture);
        }
    }

    /** The stores hold a section if they cannot be read once it has another tag. */
    private static boolean isHeld(FormatTwo fixture, Section section) throws IllegalAccessException {
        int tag = FormatTwo.tag(section);
        FieldUtils.writeField(section, "tag", Byte.MAX_VALUE, true);
        try {
            var unused = fixture.open().goOn(fixture.sequel());
            return false;
        } catch (UnreadableState e) {
            return true;
        } finally {
            FieldUtils.writeField(section, "tag", (byte) tag, true);
        }
    }

    private FormatTwo record() {
        for (int second = 1; second <= FROZEN_AT; second++) {
            if (second == DELETED_AT) {
                revision = revision.deleting(List.of("gone", "reborn"), 2).numbered(2);
                partition.adopt(revision);
            }
            traffic(second);
            if (second == 230 || second == 310) {
                add(second, "rich", FrozenPartition.TOPICS.posteriors(), posterior());
            }
            flush();
        }
        List<byte[]> parts = leaveThingsUnfinished();
        Map<String, Map<String, byte[]>> stores = partition.stored();
        Map<String, List<JsonNode>> published = new TreeMap<>();
        partition.published.forEach((topic, byKey) -> published.put(
                topic,
                byKey.values().stream().map(all -> all.get(all.size() - 1)).toList()));

        add(FROZEN_AT + 1, "rich", FrozenPartition.TOPICS.posteriors(), parts.get(1));
        IntStream.rangeClosed(FROZEN_AT + 1, END).forEach(this::traffic);
        send(END, "gone", "{'loss': 0}");
        for (String monitor : List.of("plain", "rich")) {
            IntStream.range(FROZEN_AT - 60, FROZEN_AT)
                    .forEach(id -> send(END, monitor, "{'id': " + id + ", 'prediction': 0, 'label': 1}"));
        }
        send(END, "plain", cloudEvent("b", "e1"));
        byte[] reset = ControlFormat.reset("a new model");
        add(END, "numbers", FrozenPartition.TOPICS.control(), reset);
        List<byte[]> control =
                List.of(RevisionFormat.write(revision, "id", NOTE).get(0), RevisionFormat.adopted(2, 0, 1), reset);
        Map<String, Integer> tags = new TreeMap<>();
        Stream.of(Section.values()).forEach(section -> tags.put(section.name(), FormatTwo.tag(section)));
        return new FormatTwo(tags, control, published, stores, events, partition.goOn(events));
    }

    /** Leaves the first of a posterior's parts, whose parts it returns, and a slow monitor's line. */
    private List<byte[]> leaveThingsUnfinished() {
        send(FROZEN_AT, Host.NOBODY, "{'monitor': {}}");
        send(FROZEN_AT, "plain", cloudEvent("a", "e1"));
        send(FROZEN_AT, "plain", "{'prediction': 1, 'label': 1, 'time': '03/04/2024 12:00'}");
        send(FROZEN_AT, "rivals", "{'predictions': {'v3': 1}, 'label': 1}");
        send(FROZEN_AT, "named", "{'prediction': 'fraud', 'label': 'fraud'}");
        send(FROZEN_AT, "named", "{'prediction': 'ok', 'label': 'ok'}");
        IntStream.range(0, 3).forEach(id -> send(FROZEN_AT, "whole", "{'id': " + id + ", 'loss': 0}"));
        byte[] padded = (new String(posterior(), UTF_8) + " ".repeat(Envelope.LARGEST_VALUE)).getBytes(UTF_8);
        List<byte[]> parts = PosteriorParts.split("rich", answered, padded);
        assertThat(parts).hasSize(2);
        add(FROZEN_AT, "rich", FrozenPartition.TOPICS.posteriors(), parts.get(0));
        flush();
        partition.nanosPerRow = Duration.ofMillis(5).toNanos();
        send(FROZEN_AT, "slow", "[" + "{'loss': 0}, {'label': 1}, {'loss': 1}, ".repeat(30) + "{'loss': 0}]");
        send(FROZEN_AT, "slow", "{'loss': 1}");
        flush();
        partition.nanosPerRow = 0;
        return parts;
    }

    /** The answer to the latest job. */
    private byte[] posterior() {
        List<JsonNode> jobs =
                partition.published.get(FrozenPartition.TOPICS.training()).get(TrainingFormat.jobKey("rich"));
        Job job = ((TrainingFormat.JobItem)
                        TrainingFormat.read(jobs.get(jobs.size() - 1).toString().getBytes(UTF_8)))
                .job();
        answered = job.version();
        return PosteriorFormat.write(Posteriors.answering(job, 0.5));
    }

    private void traffic(int second) {
        for (String monitor : List.of("rich", "rich", "rich", "rich", "plain", "rivals", "numbers", "reborn")) {
            send(second, monitor, row(second));
        }
        if (second < DELETED_AT) {
            send(second, "gone", row(second));
        }
    }

    /** Predictions, labels, both, requests and nonsense. The model is bad from shortly before the stores are saved. */
    private String row(int second) {
        int kind = random.nextInt(21);
        int id = second + (kind < 6 ? random.nextInt(-45, 5) : random.nextInt(-3, 3));
        String features = "'x': " + random.nextInt(-3, 4) + ", 'country': 'c" + random.nextInt(2) + "'";
        if (kind == 20) {
            return "{broken";
        }
        if (kind == 19) {
            return "{'specversion': '1.0', 'id': '" + id + "', 'type': 'org.kubeflow.serving.inference.request',"
                    + " 'data': {'instances': [{" + features + "}]}}";
        }
        List<String> fields = new ArrayList<>();
        if (random.nextInt(3) > 0) {
            fields.add("'id': " + id);
        }
        if (random.nextInt(3) == 0) {
            fields.add("'time': " + FrozenPartition.millis(second - random.nextInt(3)));
        }
        int label = random.nextInt(3) == 0 ? 0 : 1;
        if (kind < 6 || kind > 11) {
            fields.add("'label': " + label);
        }
        if (kind >= 5) {
            fields.add("'features': {" + features + "}, 'judge': 0.25, 'release': 'r"
                    + (second / 300 + random.nextInt(2)) + "'");
        }
        if (kind >= 6) {
            fields.add(output(label, second > FROZEN_AT - 70 && second < FROZEN_AT + 10 ? 0.9 : 0.05));
            if (random.nextInt(3) == 0) {
                fields.add("'predictions': {'v2': {" + output(label, 0.2) + "}, 'v3': {" + output(label, 0.4) + "}}");
            }
        }
        return "{" + String.join(", ", fields) + "}";
    }

    private String output(int label, double error) {
        int prediction = random.nextDouble() < error ? 1 - label : label;
        return "'prediction': " + prediction + ", 'probability': "
                + (random.nextInt(60) == 0 ? 1.5 : (1 + random.nextInt(3) + 4 * prediction) / 8.0);
    }

    private static String cloudEvent(String source, String id) {
        return "{'specversion': '1.0', 'type': 'scored', 'source': '" + source + "', 'id': '" + id
                + "', 'data': {'prediction': 1, 'label': 1}}";
    }

    private void send(int second, String monitor, String json) {
        add(
                second,
                monitor,
                FrozenPartition.TOPICS.samples(),
                json.replace('\'', '"').getBytes(UTF_8));
    }

    private void add(int second, String monitor, String topic, byte[] value) {
        Envelope envelope = Envelope.of(
                        topic, 0, offset++, FrozenPartition.millis(second), monitor.getBytes(UTF_8), value, Map.of())
                .from(topic.hashCode(), false)
                .routedBy(revision.number());
        events.add(new FrozenPartition.Event(second, monitor, envelope.write()));
    }

    private void flush() {
        events.forEach(partition::take);
        events.clear();
    }
}
