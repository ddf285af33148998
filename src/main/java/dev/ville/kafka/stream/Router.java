package dev.ville.kafka.stream;

import dev.ville.codec.Envelope;
import dev.ville.codec.RevisionFormat;
import dev.ville.engine.Host;
import dev.ville.model.UnusableRecord;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.api.RecordMetadata;

/**
 * Keys every input record by its monitor. It keeps no state and judges nothing: a record travels on as it came, so that
 * whatever rejects it later has its bytes.
 */
final class Router extends ContextualProcessor<byte[], byte[], String, byte[]> {

    private static final byte[] CONFIGURATION = RevisionFormat.KEY.getBytes(StandardCharsets.UTF_8);

    private final Instance instance;
    private final String control;
    private Runnable unwatch = () -> {};

    Router(Instance instance, String control) {
        this.instance = instance;
        this.control = control;
    }

    @Override
    public void init(ProcessorContext<String, byte[]> context) {
        super.init(context);
        unwatch = instance.thread().lostPartitions().watch(context);
    }

    @Override
    public void close() {
        unwatch.run();
    }

    @Override
    public void process(Record<byte[], byte[]> record) {
        RecordMetadata source = context().recordMetadata().orElseThrow();
        if (source.topic().equals(control) && Arrays.equals(record.key(), CONFIGURATION)) {
            return;
        }
        Edition edition = instance.edition();
        var envelope = Envelope.of(
                source.topic(),
                source.partition(),
                source.offset(),
                record.timestamp(),
                record.key(),
                record.value(),
                Payloads.headers(record.headers()));
        byte[] bytes = InputConsumer.identified(envelope, record.headers())
                .routedBy(edition.numberFor(source.topic()))
                .write();
        for (String monitor : monitors(edition.payloads(), envelope)) {
            // The user's timestamp may be far off, and brokers refuse or expire records by theirs.
            context().forward(new Record<>(monitor, bytes, context().currentSystemTimeMs()));
        }
    }

    private static List<String> monitors(Payloads payloads, Envelope envelope) {
        try {
            return payloads.monitors(envelope);
        } catch (UnusableRecord e) {
            return List.of(Host.NOBODY);
        }
    }
}
