package dev.ville.kafka.stream;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ContainerNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.ville.Configurations;
import dev.ville.codec.Envelope;
import dev.ville.codec.Json;
import dev.ville.codec.OutputFormat;
import dev.ville.config.Configuration;
import dev.ville.config.Revision;
import dev.ville.kafka.client.Topics;
import dev.ville.kafka.patch.BeforeCommit;
import dev.ville.observe.Fleet;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.lang3.function.Failable;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.processor.api.MockProcessorContext;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.Stores;

/** One partition's monitors on given stores, with a clock that only the records move. */
final class FrozenPartition {
    static final Topics TOPICS = new Topics("ville");
    static final Instant START = Instant.parse("2024-03-01T12:00:00Z");

    /** A record of the repartition topic, and the second in which it is taken. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Event(int second, String monitor, byte[] envelope) {}

    /** How far the clock of work moves with each row. */
    long nanosPerRow;

    /** The values that have been published, by topic and key. */
    final Map<String, Map<String, List<JsonNode>>> published = new TreeMap<>();

    private final MockProcessorContext<String, Outgoing> context = new MockProcessorContext<>();
    private final Map<String, KeyValueStore<String, byte[]>> stores = new TreeMap<>();
    private final BeforeCommit beforeCommit = new BeforeCommit();
    private final Instance instance;
    private final PartitionMonitors monitors;
    private long nanos;
    private int second;

    FrozenPartition(Revision revision, Map<String, Map<String, byte[]>> stored, int second) {
        this.second = second;
        context.setCurrentSystemTimeMs(millis(second));
        for (String name : List.of(Topics.STATE_STORE, Topics.ENTRY_STORE, Topics.POSTERIOR_STORE)) {
            KeyValueStore<String, byte[]> store = Stores.keyValueStoreBuilder(
                            Stores.inMemoryKeyValueStore(name), Serdes.String(), Serdes.ByteArray())
                    .withLoggingDisabled()
                    .build();
            store.init(context.getStateStoreContext(), store);
            stored.getOrDefault(name, Map.of()).forEach(store::put);
            stores.put(name, store);
        }
        context.addStateStore(beforeCommit);
        instance = new Instance(
                configuration(revision),
                new Fleet(new PrometheusMeterRegistry(PrometheusConfig.DEFAULT)),
                monitor -> Instant.ofEpochMilli(Long.MAX_VALUE),
                monitor -> null,
                number -> {},
                () -> nanos += nanosPerRow);
        monitors = new PartitionMonitors(context, instance);
    }

    private static Configuration configuration(Revision revision) {
        return Configurations.of("partitions: 1").with(revision);
    }

    static long millis(int second) {
        return START.plusSeconds(second).toEpochMilli();
    }

    void adopt(Revision revision) {
        instance.adopt(configuration(revision));
    }

    void take(Event event) {
        if (event.second() > second) {
            tickAt(event.second());
        }
        monitors.process(event.monitor(), Envelope.read(event.envelope()), millis(second));
        collect();
    }

    /** Only a real task's context can flush the store, so this runs its action. */
    private void commit() {
        Failable.get(() -> (Runnable) FieldUtils.readField(beforeCommit, "action", true))
                .run();
    }

    private void tickAt(int next) {
        commit();
        second = next;
        nanos += Duration.ofSeconds(1).toNanos();
        context.setCurrentSystemTimeMs(millis(second));
        context.scheduledPunctuators().forEach(each -> each.getPunctuator().punctuate(millis(second)));
        collect();
    }

    private void collect() {
        context.forwarded().forEach(forward -> {
            Outgoing outgoing = forward.record().value();
            if (outgoing.value() != null) {
                published
                        .computeIfAbsent(outgoing.topic(), unused -> new TreeMap<>())
                        .computeIfAbsent(forward.record().key(), unused -> new ArrayList<>())
                        .add(OutputFormat.parse(outgoing.value()));
            }
        });
        context.resetForwards();
    }

    /** Every entry, by its store, as a commit would leave it. */
    Map<String, Map<String, byte[]>> stored() {
        commit();
        Map<String, Map<String, byte[]>> all = new TreeMap<>();
        stores.forEach((name, store) -> {
            Map<String, byte[]> entries = new TreeMap<>();
            try (var each = store.all()) {
                each.forEachRemaining(entry -> entries.put(entry.key, entry.value));
            }
            all.put(name, entries);
        });
        return all;
    }

    /**
     * Takes the events, lets every wait end, and returns what was said meanwhile: of each bound its count and its loss, each
     * series' last status, and all else whole. Sentences for people are left out, since they may be reworded.
     */
    JsonNode goOn(List<Event> events) {
        published.clear();
        events.forEach(this::take);
        for (int tick = 0; tick < 30; tick++) {
            tickAt(second + 10);
        }
        published
                .get(TOPICS.status())
                .values()
                .forEach(all -> all.subList(0, all.size() - 1).clear());
        published
                .get(TOPICS.bounds())
                .values()
                .forEach(all -> all.replaceAll(bound -> TextNode.valueOf(bound.get("n") + " " + bound.get("loss"))));
        published.remove(TOPICS.control());
        JsonNode said = Json.MAPPER.valueToTree(published);
        dropSentences(said);
        return said;
    }

    private static void dropSentences(JsonNode node) {
        if (node instanceof ContainerNode<?> container) {
            container.removeIf(value -> value.isTextual() && value.asText().matches("(?s)(\\S+ ){4}.*"));
            container.forEach(FrozenPartition::dropSentences);
        }
    }
}
