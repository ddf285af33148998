package dev.ville.kafka.stream;

import dev.ville.codec.Envelope;
import dev.ville.engine.Host;
import dev.ville.model.UnusableRecord;
import java.util.List;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.api.RecordMetadata;

/**
 * Keys every input record by its monitor. It keeps no state and judges nothing: a record travels on as it came, so that
 * whatever rejects it later has its bytes.
 */
final class Router extends ContextualProcessor<byte[], byte[], String, byte[]> {

    private final Payloads payloads;

    Router(Payloads payloads) {
        this.payloads = payloads;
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
        byte[] bytes = InputConsumer.identified(envelope, record.headers()).write();
        for (String monitor : monitors(envelope)) {
            // The user's timestamp may be far off, and brokers refuse or expire records by theirs.
            context().forward(new Record<>(monitor, bytes, context().currentSystemTimeMs()));
        }
    }

    private List<String> monitors(Envelope envelope) {
        try {
            return payloads.monitors(envelope);
        } catch (UnusableRecord e) {
            return List.of(Host.NOBODY);
        }
    }
}
