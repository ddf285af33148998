package dev.ville.kafka.client;

import dev.ville.config.Configuration;
import dev.ville.config.MonitorConfiguration;
import dev.ville.report.Backlog;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Works out each monitor's backlog from a series of looks at the queues.
 *
 * <p>Once a partition is processed up to where it ended at some look, all that was sent to it before that look is done,
 * whatever the timestamps say. For an input, done means routed. So a partition of the repartition topic that passes a
 * look has processed each input as far as that was routed then. Timestamps only date what was queued before the first
 * look.
 *
 * <p>One thread gives it looks, and any may ask.
 */
public final class Backlogs {
    /** Without a look for this long, nothing says that a monitor is still caught up. */
    private static final Duration SILENCE = Duration.ofSeconds(30);

    /** For one partition. Later looks share one place, which can only overstate a backlog that is long already. */
    private static final int MOST_LOOKS = 1000;

    /** All that was sent to a topic up to its time here has got this far; for any other topic, up to {@code time}. */
    private record Progress(Instant time, Map<String, Instant> byTopic) {
        Instant of(String topic) {
            return earlier(time, byTopic.getOrDefault(topic, time));
        }
    }

    private record Stage(long records, Progress done) {}

    /** @param routed by partition of the repartition topic */
    private record View(Progress inputs, Map<String, Long> recordsByTopic, Map<Integer, Stage> routed) {}

    /** The looks that one partition has yet to pass, and the last that it has. */
    private static final class Track {
        private record Look(long end, Progress progress) {}

        private final Deque<Look> ahead = new ArrayDeque<>();
        private @Nullable Progress passed;

        Track(@Nullable Progress passed) {
            this.passed = passed;
        }

        /** @param sent when the first queued record was sent, for want of a look from before it */
        Stage advance(Queued queued, Progress progress, Instant sent) {
            long first = queued.first();
            // With open transactions, since one that hangs holds up every record behind it.
            long end = queued.end();
            // An end that has not grown makes the earlier look needless, and one that fell is a new topic's.
            while (!ahead.isEmpty() && (ahead.getLast().end() >= end || ahead.size() >= MOST_LOOKS)) {
                ahead.removeLast();
            }
            ahead.addLast(new Look(end, progress));
            while (!ahead.isEmpty() && ahead.getFirst().end() <= first) {
                passed = ahead.removeFirst().progress();
            }
            return new Stage(
                    Math.max(0, end - first),
                    passed == null
                            ? new Progress(sent, ahead.getFirst().progress().byTopic())
                            : passed);
        }
    }

    private final Topics topics;
    private final Instant started;
    private final Duration grace;

    /** When each topic was added that a running instance was told to read. */
    private final Map<String, Instant> added = new HashMap<>();

    private final Set<String> lookedFor = new HashSet<>();
    private volatile Configuration configuration;
    private final Map<TopicPartition, Track> tracks = new HashMap<>();
    private volatile @Nullable View view;

    /** During the grace, a backlog from before the start whose age cannot be told is not taken for a long one. */
    public Backlogs(Configuration configuration, Instant started, Duration grace) {
        this.topics = new Topics(configuration.prefix());
        this.started = started;
        this.grace = grace;
        this.configuration = configuration;
        lookedFor.addAll(configuration.monitorsByTopic().keySet());
    }

    /** Call it before the look that is the first to have the configuration's topics. */
    public void follow(Configuration next, Instant now) {
        Set<String> wanted = next.monitorsByTopic().keySet();
        wanted.stream().filter(topic -> !lookedFor.contains(topic)).forEach(topic -> added.put(topic, now));
        added.keySet().retainAll(wanted);
        lookedFor.retainAll(wanted);
        configuration = next;
    }

    /** Takes a look that began at this time. */
    public void take(Map<TopicPartition, Queued> queues, Instant now) {
        tracks.keySet().retainAll(queues.keySet());
        Map<String, Long> records = new HashMap<>();
        Map<String, Instant> routedUpTo = new HashMap<>();
        var present = new Progress(now, Map.of());
        queues.forEach((partition, queued) -> {
            // A posterior that waits leaves no sample out of the figures.
            if (!isRouted(partition) && !partition.topic().equals(topics.posteriors())) {
                Stage stage = track(partition).advance(queued, present, sent(partition, queued, now));
                records.merge(partition.topic(), stage.records(), Long::sum);
                routedUpTo.merge(partition.topic(), stage.done().time(), Backlogs::earlier);
            }
        });
        var inputs = new Progress(now, routedUpTo);
        Map<Integer, Stage> routed = new HashMap<>();
        queues.forEach((partition, queued) -> {
            if (isRouted(partition)) {
                routed.put(
                        partition.partition(), track(partition).advance(queued, inputs, sent(partition, queued, now)));
            }
        });
        view = new View(inputs, records, routed);
        lookedFor.addAll(added.keySet());
    }

    private boolean isRouted(TopicPartition partition) {
        return partition.topic().equals(topics.repartition());
    }

    /** A partition that the last look was for, and did not find, has been filled since. */
    private Track track(TopicPartition partition) {
        View last = view;
        boolean isNew = added.containsKey(partition.topic()) && !lookedFor.contains(partition.topic());
        return tracks.computeIfAbsent(partition, unused -> new Track(last == null || isNew ? null : last.inputs()));
    }

    private Instant sent(TopicPartition partition, Queued queued, Instant now) {
        Instant since = added.getOrDefault(partition.topic(), started);
        if (queued.sent() != null) {
            return earlier(queued.sent(), since);
        }
        return now.isBefore(since.plus(grace)) || queued.first() >= queued.readable() ? since : Instant.EPOCH;
    }

    /** Null if the monitor is caught up. */
    public @Nullable Backlog of(String monitor, Instant now) {
        View last = view;
        if (last == null) {
            return new Backlog(0, started);
        }
        Stage routed = last.routed()
                .getOrDefault(Topics.partitionOf(monitor, last.routed().size()), new Stage(0, last.inputs()));
        long records = routed.records();
        Instant asOf = routed.done().time();
        // A record on any input may name a monitor that is first seen in the data.
        MonitorConfiguration own = configuration.monitors().get(monitor);
        for (String topic : own == null ? last.recordsByTopic().keySet() : inputs(own)) {
            records += last.recordsByTopic().getOrDefault(topic, 0L);
            asOf = earlier(asOf, earlier(routed.done().of(topic), last.inputs().of(topic)));
        }
        return records == 0 && now.isBefore(last.inputs().time().plus(SILENCE)) ? null : new Backlog(records, asOf);
    }

    private List<String> inputs(MonitorConfiguration monitor) {
        return Stream.of(topics.samples(), topics.control(), monitor.topic(), monitor.labelTopic())
                .filter(Objects::nonNull)
                .distinct()
                .toList();
    }

    /** Whether all that was queued at the first look has been processed, so that no timestamp matters any more. */
    boolean hasPassedStart() {
        View last = view;
        return last != null
                && tracks.values().stream()
                        .allMatch(track -> track.passed != null
                                && track.passed.byTopic().values().stream().noneMatch(time -> time.isBefore(started)));
    }

    private static Instant earlier(Instant one, Instant other) {
        return one.isBefore(other) ? one : other;
    }
}
