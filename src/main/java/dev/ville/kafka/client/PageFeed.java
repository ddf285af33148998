package dev.ville.kafka.client;

import dev.ville.observe.page.FleetPage;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the page supplied: one thread follows the status topic, and one reads history when it is asked for. */
public final class PageFeed implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(PageFeed.class);
    private static final Duration POLL = Duration.ofMillis(500);
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    /** How often the topic's end is looked up. A quiet topic and a lost cluster are the same to a poll. */
    private static final Duration CHECK = Duration.ofSeconds(3);

    private final Cluster cluster;
    private final FleetPage page;
    private final List<Thread> threads;
    private final NewestOfKey newest = new NewestOfKey();
    private @Nullable Shape followed;

    private record Shape(Uuid id, int partitions) {}

    private interface Work {
        void run() throws InterruptedException;
    }

    /** The topics must exist. */
    public PageFeed(Cluster cluster, FleetPage page) {
        this.cluster = cluster;
        this.page = page;
        threads = List.of(start("ville-page-status", this::follow), start("ville-page-history", this::keepHistories));
    }

    private static Thread start(String name, Work work) {
        var thread = new Thread(
                () -> {
                    try {
                        work.run();
                    } catch (InterruptedException | InterruptException closed) {
                        Thread.currentThread().interrupt();
                    }
                },
                name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    private void keepHistories() throws InterruptedException {
        try (var archive = new TopicArchive(cluster)) {
            page.keepHistories(archive);
        }
    }

    private void follow() throws InterruptedException {
        KafkaConsumer<String, byte[]> consumer =
                cluster.consumer(Map.of(ConsumerConfig.FETCH_MAX_BYTES_CONFIG, 1 << 20));
        try {
            boolean failing = false;
            while (!Thread.currentThread().isInterrupted()) {
                try {
                    catchUp(consumer);
                    failing = false;
                } catch (InterruptException e) {
                    throw e;
                } catch (KafkaException e) {
                    // The watchdog reports a cluster that does not answer.
                    if (!failing && !(e instanceof TimeoutException)) {
                        LOG.warn("The page cannot read {}: {}", cluster.topics().status(), e.getMessage());
                    }
                    failing = true;
                    Thread.sleep(POLL.toMillis());
                }
            }
        } finally {
            Cluster.close(consumer);
        }
    }

    private void catchUp(KafkaConsumer<String, byte[]> consumer) {
        // The consumer would keep its positions in a topic that was made again, and miss partitions that were added.
        Shape shape = shape();
        if (!shape.equals(followed)) {
            followed = shape;
            consumer.unsubscribe();
        }
        if (consumer.assignment().isEmpty()) {
            List<TopicPartition> partitions =
                    TopicReader.partitions(consumer, cluster.topics().status());
            if (partitions.isEmpty()) {
                throw new TimeoutException("the topic is not known yet");
            }
            consumer.assign(partitions);
        }
        Instant asked = Instant.now();
        Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.assignment(), PATIENCE);
        while (!TopicReader.hasReached(consumer, ends)) {
            poll(consumer);
        }
        page.completeAsOf(asked);
        for (long until = System.nanoTime() + CHECK.toNanos(); System.nanoTime() - until < 0; ) {
            poll(consumer);
        }
    }

    private Shape shape() {
        try {
            var options = new DescribeTopicsOptions().timeoutMs((int) PATIENCE.toMillis());
            var described =
                    cluster.admin().describeTopics(List.of(cluster.topics().status()), options);
            var topic = Cluster.await("describe the topics", described.allTopicNames())
                    .values()
                    .iterator()
                    .next();
            return new Shape(topic.topicId(), topic.partitions().size());
        } catch (KafkaFailure e) {
            throw new TimeoutException(e);
        }
    }

    private void poll(KafkaConsumer<String, byte[]> consumer) {
        consumer.poll(POLL).forEach(record -> {
            if (record.key() != null && newest.test(record)) {
                page.take(record.key(), record.value());
            }
        });
    }

    @Override
    public void close() {
        threads.forEach(Thread::interrupt);
        try {
            for (Thread thread : threads) {
                thread.join(PATIENCE.toMillis());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
