package dev.ville.kafka.stream;

import dev.ville.engine.Origin;
import dev.ville.error.Failure;
import dev.ville.kafka.client.TopicSetup;
import dev.ville.kafka.client.Topics;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Notices that a topic which Ville keeps its memory in was deleted and made again. Most brokers do the second by themselves at the
 * next write, so nothing else would show it. One thread gives it looks.
 */
final class OwnTopics {
    private static final Logger LOG = LoggerFactory.getLogger(OwnTopics.class);

    /** A status topic that a broker has made is not compacted, and would in time forget the quiet monitors. */
    private static final Duration RENEWAL = Duration.ofHours(1);

    private final TopicIds ids;
    private final String status;
    private final Set<String> watched;
    private final Runnable republish;
    private final Consumer<Failure> lost;
    private final Map<String, Long> known = new HashMap<>();
    private @Nullable Instant renewed;

    /**
     * @param republish has every status written again
     * @param lost is told that state is gone
     */
    OwnTopics(Topics topics, TopicIds ids, Runnable republish, Consumer<Failure> lost) {
        this.ids = ids;
        this.republish = republish;
        this.lost = lost;
        status = topics.status();
        watched = topics.all().keySet().stream()
                .filter(topic -> topic.equals(status) || topics.isInternal(topic))
                .collect(Collectors.toSet());
    }

    void look(Instant now) {
        renewed = renewed == null ? now : renewed;
        if (now.isAfter(renewed.plus(RENEWAL))) {
            renewed = now;
            republish.run();
        }
        Map<String, Long> found = ids.of(watched);
        if (found.size() == watched.size()) {
            ids.expire();
        }
        found.values().removeIf(id -> id == Origin.NO_ID);
        found.forEach((topic, id) -> {
            Long before = known.put(topic, id);
            if (before != null && !before.equals(id)) {
                madeAgain(topic);
            }
        });
    }

    private void madeAgain(String topic) {
        if (topic.equals(status)) {
            LOG.warn(
                    "The topic {} was deleted and made again, so every status is written again. Check that it has cleanup.policy=compact.",
                    topic);
            republish.run();
        } else {
            lost.accept(new Failure(TopicSetup.lost(topic)));
        }
    }
}
