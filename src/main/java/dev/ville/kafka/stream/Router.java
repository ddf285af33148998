package dev.ville.kafka.stream;

import dev.ville.codec.Envelope;
import dev.ville.config.Names;
import dev.ville.model.UnusableRecord;
import java.util.List;
import java.util.Map;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.api.RecordMetadata;

/**
 * Keys every input record by its monitor. It keeps no state and judges nothing: a record travels on as it came, so that
 * whatever rejects it later has its bytes.
 */
final class Router extends ContextualProcessor<byte[], byte[], String, byte[]> {
    /** The key of a record whose monitor cannot be told. No monitor has this name. */
    static final String NOBODY = "";

    private final Map<String, List<String>> monitorsByTopic;

    private final Payloads payloads;

    Router(Map<String, List<String>> monitorsByTopic, Payloads payloads) {
        this.payloads = payloads;
        this.monitorsByTopic = monitorsByTopic;
    }

    @Override
    public void process(Record<byte[], byte[]> record) {
        RecordMetadata source = context().recordMetadata().orElseThrow();
        var envelope = Envelope.of(
                source.topic(),
                source.partition(),
                source.offset(),
                record.timestamp(),
                record.key(),
                record.value(),
                Payloads.headers(record.headers()));
        byte[] bytes = envelope.write();
        for (String monitor : monitors(envelope)) {
            // The user's timestamp may be far off, and brokers refuse or expire records by theirs.
            context().forward(new Record<>(monitor, bytes, context().currentSystemTimeMs()));
        }
    }

    private List<String> monitors(Envelope envelope) {
        try {
            return monitors(envelope, payloads, monitorsByTopic);
        } catch (UnusableRecord e) {
            return List.of(NOBODY);
        }
    }

    /** The record's field, else the monitors of a user's own topic, else the key, else the default. */
    static List<String> monitors(Envelope envelope, Payloads payloads, Map<String, List<String>> monitorsByTopic) {
        String named = payloads.monitorOf(envelope);
        List<String> configured = monitorsByTopic.get(envelope.topic());
        return configured == null || !named.isEmpty() ? List.of(monitorOf(envelope, named)) : configured;
    }

    /** Throws if the name, or the key that stands in for an empty one, cannot be a monitor's. */
    static String monitorOf(Envelope envelope, String named) {
        String name = named;
        if (name.isEmpty() && envelope.key() != null) {
            name = Envelope.utf8(envelope.key());
            if (name == null) {
                throw new UnusableRecord(
                        UnusableRecord.Reason.MALFORMED, "the record names no monitor, and its key is not UTF-8 text");
            }
        }
        return name.isEmpty() ? Names.DEFAULT_MONITOR : Names.monitor(name);
    }
}
