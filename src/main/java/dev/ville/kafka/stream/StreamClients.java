package dev.ville.kafka.stream;

import dev.ville.kafka.client.Cluster;
import dev.ville.kafka.patch.CommittingProducer;
import dev.ville.kafka.patch.TransactionTimeout;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.streams.KafkaClientSupplier;

/** Kafka's usual clients, but for an {@link InputConsumer} and a {@link CommittingProducer}. */
record StreamClients(
        Cluster cluster, Instance instance, Set<String> unread, TransactionTimeout timeout, Restarts restarts)
        implements KafkaClientSupplier {
    @Override
    public Consumer<byte[], byte[]> getConsumer(Map<String, Object> settings) {
        var ids = new TopicIds(topics -> cluster.admin().describeTopics(topics).topicNameValues());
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
