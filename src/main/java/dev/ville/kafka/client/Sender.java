package dev.ville.kafka.client;

import java.util.HashSet;
import java.util.Set;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** Produces records, in order for each key, and fails loudly if one is not stored. It creates a missing topic. */
public final class Sender implements AutoCloseable {
    private final Cluster cluster;
    private final KafkaProducer<String, byte[]> producer;
    private final Set<String> prepared = new HashSet<>();
    private volatile @Nullable KafkaFailure failure;

    public Sender(Cluster cluster) {
        this.cluster = cluster;
        this.producer = cluster.producer();
    }

    public void send(String topic, String key, byte[] value) {
        throwFailure();
        if (!prepared.contains(topic)) {
            new TopicSetup(cluster).prepare(topic);
            prepared.add(topic);
        }
        var unused = producer.send(new ProducerRecord<>(topic, key, value), (stored, cause) -> {
            if (cause != null) {
                failure = new KafkaFailure("cannot write to " + topic + ": " + cause.getMessage(), cause);
            }
        });
    }

    /** Waits until all that was sent is stored. */
    public void flush() {
        producer.flush();
        throwFailure();
    }

    private void throwFailure() {
        KafkaFailure known = failure;
        if (known != null) {
            failure = null;
            throw known;
        }
    }

    @Override
    public void close() {
        producer.close();
        throwFailure();
    }
}
