package dev.ville.kafka.stream;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The users' topics that one consumer's login may see and may not read. Each is left alone for a while, and then tried again. */
final class RefusedTopics {
    private static final Logger LOG = LoggerFactory.getLogger(RefusedTopics.class);
    private static final Duration PAUSE = Duration.ofSeconds(10);

    private final Map<String, Instant> pausedUntil = new HashMap<>();
    private final Set<String> logged = new HashSet<>();

    /** Throws the refusal again unless it is only about monitors' own topics. */
    void add(TopicAuthorizationException refusal, Map<String, List<String>> monitorsByTopic) {
        Set<String> topics = refusal.unauthorizedTopics();
        if (topics.isEmpty() || !monitorsByTopic.keySet().containsAll(topics)) {
            throw refusal;
        }
        for (String topic : topics) {
            pausedUntil.put(topic, Instant.now().plus(PAUSE));
            if (logged.add(topic)) {
                LOG.warn(
                        "This login may not read the topic {} of {}; waiting until it may.",
                        topic,
                        monitorsByTopic.get(topic));
            }
        }
    }

    /** Call it before each poll, since Streams resumes partitions of its own accord. */
    void review(
            Supplier<Set<TopicPartition>> assigned, Consumer<TopicPartition> pause, Consumer<TopicPartition> resume) {
        if (pausedUntil.isEmpty()) {
            return;
        }
        Instant now = Instant.now();
        for (TopicPartition partition : assigned.get()) {
            Instant until = pausedUntil.get(partition.topic());
            if (until != null) {
                (now.isBefore(until) ? pause : resume).accept(partition);
            }
        }
        pausedUntil.values().removeIf(until -> !now.isBefore(until));
    }
}
