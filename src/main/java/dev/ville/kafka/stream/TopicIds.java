package dev.ville.kafka.stream;

import dev.ville.engine.Origin;
import dev.ville.kafka.client.Cluster;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Topics' ids, folded to 64 bits, for one consumer. Only {@link #expire} may be called by another thread. */
final class TopicIds {
    private static final Logger LOG = LoggerFactory.getLogger(TopicIds.class);

    /** For one request. The stream's thread waits, and must be back long before its transaction times out. */
    private static final Duration PATIENCE = Duration.ofMillis(500);

    private final Function<Set<String>, Map<String, KafkaFuture<TopicDescription>>> describe;
    private final AtomicBoolean expired = new AtomicBoolean();
    private Map<String, KafkaFuture<TopicDescription>> asked = Map.of();
    private long deadline;
    private boolean warned;

    TopicIds(Function<Set<String>, Map<String, KafkaFuture<TopicDescription>>> describe) {
        this.describe = describe;
    }

    static TopicIds in(Cluster cluster) {
        return new TopicIds(topics -> cluster.admin().describeTopics(topics).topicNameValues());
    }

    /** No answer to an earlier request is used again. */
    void expire() {
        expired.set(true);
    }

    /** Leaves out a topic for which there is no answer yet. One that will get none has {@link Origin#NO_ID}. */
    Map<String, Long> of(Set<String> topics) {
        if (expired.getAndSet(false) || !asked.keySet().containsAll(topics)) {
            asked = topics.isEmpty() ? Map.of() : describe.apply(topics);
            deadline = System.nanoTime() + PATIENCE.toNanos();
        }
        Map<String, Long> ids = new HashMap<>();
        asked.forEach((topic, answer) -> {
            try {
                Uuid id = answer.get(Math.max(0, deadline - System.nanoTime()), TimeUnit.NANOSECONDS)
                        .topicId();
                ids.put(topic, id == null || id.equals(Uuid.ZERO_UUID) ? none(topic, "it gives none") : folded(id));
            } catch (TimeoutException e) {
                LOG.debug("The id of {} is still to come.", topic);
            } catch (ExecutionException e) {
                if (e.getCause() instanceof RetriableException) {
                    expire();
                } else {
                    ids.put(topic, none(topic, e.getMessage()));
                }
            } catch (InterruptedException e) {
                throw new InterruptException(e);
            }
        });
        return ids;
    }

    static long folded(Uuid id) {
        return id.getMostSignificantBits() ^ id.getLeastSignificantBits();
    }

    private long none(String topic, @Nullable String why) {
        if (!warned) {
            warned = true;
            LOG.warn(
                    "Cannot get the id of {} from Kafka: {}. If the topic is made again, only records with later timestamps count.",
                    topic,
                    why);
        }
        return Origin.NO_ID;
    }
}
