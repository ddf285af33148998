package dev.ville.kafka.client;

import dev.ville.ingest.Destination;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.jspecify.annotations.Nullable;

/** Writes what came over HTTP to the topic of samples, which must exist. Any thread may call it. */
public final class SampleWriter implements Destination, AutoCloseable {
    private static final Duration CLOSING = Duration.ofSeconds(5);

    /** A sender waits for each answer, so lingering slows it. While a batch is on its way, the next fills anyway. */
    private static final Map<String, Object> SETTINGS =
            Map.of(ProducerConfig.LINGER_MS_CONFIG, 0, ProducerConfig.MAX_BLOCK_MS_CONFIG, 5000);

    private final Producer<String, byte[]> producer;
    private final String topic;

    public SampleWriter(Cluster cluster) {
        this(cluster.producer(SETTINGS), cluster.topics().samples());
    }

    SampleWriter(Producer<String, byte[]> producer, String topic) {
        this.producer = producer;
        this.topic = topic;
    }

    private static final class Progress implements Callback {
        final CompletableFuture<Void> result = new CompletableFuture<>();

        /** The records on their way, and one more until the last has been sent. */
        final AtomicInteger open = new AtomicInteger(1);

        volatile @Nullable Exception failure;

        @Override
        public void onCompletion(@Nullable RecordMetadata stored, @Nullable Exception cause) {
            if (cause != null) {
                failure = cause;
            }
            if (open.decrementAndGet() > 0) {
                return;
            }
            Exception known = failure;
            if (known == null) {
                result.complete(null);
            } else {
                result.completeExceptionally(known);
            }
        }
    }

    @Override
    public CompletableFuture<Void> store(List<Entry> records, Map<String, byte[]> headers) {
        List<Header> each = headers.entrySet().stream()
                .<Header>map(header -> new RecordHeader(header.getKey(), header.getValue()))
                .toList();
        var progress = new Progress();
        // After a failure, each further record might block for as long again.
        for (int i = 0; i < records.size() && progress.failure == null; i++) {
            Entry record = records.get(i);
            progress.open.incrementAndGet();
            try {
                var unused = producer.send(
                        new ProducerRecord<>(topic, null, record.monitor(), record.value(), each), progress);
            } catch (KafkaException | IllegalStateException closed) {
                progress.onCompletion(null, closed);
            }
        }
        progress.onCompletion(null, null);
        return progress.result;
    }

    @Override
    public void close() {
        producer.close(CLOSING);
    }
}
