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
import java.util.stream.Collectors;
import java.util.stream.Stream;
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
    private final Topics topics;
    private final Set<String> watched;
    private final Remedies remedies;
    private final Map<String, Long> known = new HashMap<>();
    private @Nullable Instant renewed;
    private final RememberedIds remembered;
    private boolean compared;

    interface Remedies {
        void republishStatuses();

        /** Their producers may wait for ever on a partition that the new topic lacks. New threads write every status again. */
        void replaceThreads();

        void rewriteConfiguration();

        void stop(Failure why);
    }

    OwnTopics(Topics topics, TopicIds ids, RememberedIds remembered, Remedies remedies) {
        this.remembered = remembered;
        this.topics = topics;
        this.ids = ids;
        this.remedies = remedies;
        watched = Stream.concat(
                        Stream.of(topics.status(), topics.control()),
                        topics.all().keySet().stream().filter(topics::isInternal))
                .collect(Collectors.toSet());
    }

    void look(Instant now) {
        renewed = renewed == null ? now : renewed;
        if (now.isAfter(renewed.plus(RENEWAL))) {
            renewed = now;
            remedies.republishStatuses();
        }
        Map<String, Long> found = ids.of(watched);
        if (found.size() == watched.size()) {
            ids.expire();
        }
        found.values().removeIf(id -> id == Origin.NO_ID);
        if (!compared && found.size() == watched.size()) {
            compared = true;
            compareWithLastRun(found);
        }
        found.forEach((topic, id) -> {
            Long before = known.put(topic, id);
            if (before != null && !before.equals(id)) {
                madeAgain(topic);
            }
        });
    }

    private void compareWithLastRun(Map<String, Long> found) {
        Map<String, Long> internal = new HashMap<>(found);
        internal.keySet().removeIf(topic -> !topics.isInternal(topic));
        try {
            remembered.require(internal);
        } catch (Failure e) {
            remedies.stop(e);
        }
    }

    private void madeAgain(String topic) {
        if (topic.equals(topics.status())) {
            LOG.warn(
                    "The topic {} was deleted and made again, so every status is written again. Check that it has cleanup.policy=compact.",
                    topic);
            remedies.replaceThreads();
        } else if (topic.equals(topics.control())) {
            LOG.warn("The topic {} was deleted and made again, so the running configuration is written again.", topic);
            remedies.rewriteConfiguration();
            remedies.replaceThreads();
        } else if (topic.equals(topics.repartition())) {
            remedies.stop(remembered.lostInTransit("Send those samples again"));
        } else {
            remedies.stop(new Failure(TopicSetup.lost(topic)));
        }
    }
}
