package dev.ville.kafka.client;

import dev.ville.report.Backlog;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthorizationException;
import org.jspecify.annotations.Nullable;

/** Measures the backlogs once, from outside the stream, which may be stopped or stuck. */
final class BacklogSurvey {
    /** A stream that keeps up passes what is queued within this time, and so shows that old timestamps mean nothing. */
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private static final Duration PAUSE = Duration.ofMillis(150);

    private BacklogSurvey() {}

    static Function<String, @Nullable Backlog> take(Cluster cluster) {
        try {
            return measure(cluster);
        } catch (KafkaFailure e) {
            if (e.getCause() instanceof AuthorizationException) {
                return monitor -> null;
            }
            throw e;
        }
    }

    private static Function<String, @Nullable Backlog> measure(Cluster cluster) {
        Collection<MemberDescription> members = Group.members(cluster);
        Set<String> further = cluster.configuration().monitorsByTopic().isEmpty() ? topics(cluster, members) : Set.of();
        try (var probe = new QueueProbe(cluster)) {
            Instant started = Instant.now();
            var backlogs = new Backlogs(cluster.configuration(), started, Duration.ZERO);
            while (true) {
                Instant now = Instant.now();
                backlogs.take(probe.look(new InputOffsets(cluster, cluster.configuration(), further), now), now);
                if (members.isEmpty() || backlogs.hasPassedStart() || now.isAfter(started.plus(PATIENCE))) {
                    return monitor -> backlogs.of(monitor, now);
                }
                LockSupport.parkNanos(PAUSE.toNanos());
            }
        }
    }

    /** Assignments come first, because offsets outlast a topic's place in the configuration. */
    private static Set<String> topics(Cluster cluster, Collection<MemberDescription> members) {
        List<TopicPartition> assigned = members.stream()
                .flatMap(member -> member.assignment().topicPartitions().stream())
                .toList();
        return (assigned.isEmpty() ? InputOffsets.committed(cluster).keySet() : assigned)
                .stream().map(TopicPartition::topic).collect(Collectors.toSet());
    }
}
