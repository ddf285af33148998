package dev.ville.kafka.stream;

import dev.ville.kafka.client.Cluster;
import dev.ville.kafka.patch.CommittingProducer;
import dev.ville.kafka.patch.TransactionTimeout;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.streams.KafkaClientSupplier;

/** Kafka's usual clients, but for an {@link InputConsumer} and a {@link CommittingProducer}. */
final class StreamClients implements KafkaClientSupplier {
    private final Cluster cluster;
    private final Instance instance;
    private final Set<String> unread;
    private final TransactionTimeout timeout;
    private final Restarts restarts;
    private final Set<String> consumers = ConcurrentHashMap.newKeySet();

    StreamClients(
            Cluster cluster, Instance instance, Set<String> unread, TransactionTimeout timeout, Restarts restarts) {
        this.cluster = cluster;
        this.instance = instance;
        this.unread = unread;
        this.timeout = timeout;
        this.restarts = restarts;
    }

    /** Whether a stream thread of this instance has or had the consumer of that id. */
    boolean hasMade(String clientId) {
        return consumers.contains(clientId);
    }

    @Override
    public Consumer<byte[], byte[]> getConsumer(Map<String, Object> settings) {
        consumers.add(String.valueOf(settings.get(ConsumerConfig.CLIENT_ID_CONFIG)));
        var ids = TopicIds.in(cluster);
        return new InputConsumer(settings, ids, instance, cluster.topics().repartition(), unread);
    }

    @Override
    public Admin getAdmin(Map<String, Object> settings) {
        return Admin.create(settings);
    }

    @Override
    public Producer<byte[], byte[]> getProducer(Map<String, Object> settings) {
        var producer = new CommittingProducer(
                timeout.appliedTo(settings),
                timeout,
                cluster.admin(),
                Predicate.not(cluster.topics().reserved()::contains),
                (partition, id) -> instance.thread().isReadFrom(partition, id));
        restarts.watch(String.valueOf(settings.get(ProducerConfig.CLIENT_ID_CONFIG)), producer::abandon);
        return producer;
    }

    @Override
    public Consumer<byte[], byte[]> getRestoreConsumer(Map<String, Object> settings) {
        return new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    @Override
    public Consumer<byte[], byte[]> getGlobalConsumer(Map<String, Object> settings) {
        return getRestoreConsumer(settings);
    }
}
