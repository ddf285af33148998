package dev.ville.kafka.revision;

import dev.ville.codec.RevisionFormat;
import dev.ville.config.Configuration;
import dev.ville.config.Names;
import dev.ville.config.Revision;
import dev.ville.error.Failure;
import dev.ville.kafka.client.Cluster;
import dev.ville.kafka.client.KafkaFailure;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a running instance on the latest revision. Any thread may call it. */
public final class Follower implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Follower.class);
    private static final Duration PERIOD = Duration.ofMillis(400);
    private static final Duration RENEWAL = Duration.ofSeconds(10);

    /** A new leader of the topic may take a moment to show all that the last one did. */
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final Cluster cluster;
    private final RevisionLog log;
    private Consumer<Configuration> listener = configuration -> {};
    private boolean closed;

    /** Offers the cluster's monitors as a starting instance's file, and gives it those that are to run. */
    public Follower(Cluster cluster, Path memory) {
        this.cluster = cluster;
        log = new RevisionLog(cluster);
        try {
            cluster.follow(StartingFile.offer(cluster, log, memory));
        } catch (RuntimeException e) {
            log.close();
            throw e;
        }
    }

    /** The listener is told of each later revision, after the cluster has it. */
    public synchronized void start(Consumer<Configuration> told) {
        listener = told;
        every(PERIOD, () -> adopt(log.catchUp()));
        every(RENEWAL, log::renew);
    }

    private void every(Duration period, Runnable task) {
        var unused = timer.scheduleWithFixedDelay(
                () -> attempt(task), period.toMillis(), period.toMillis(), TimeUnit.MILLISECONDS);
    }

    private synchronized void attempt(Runnable task) {
        try {
            if (!closed) {
                task.run();
            }
        } catch (KafkaException | KafkaFailure e) {
            // The watchdog reports a cluster that does not answer.
            LOG.debug("Cannot read the configuration.", e);
        } catch (RuntimeException e) {
            LOG.error("Cannot follow the configuration.", e);
        }
    }

    private void adopt(@Nullable Revision latest) {
        if (latest != null
                && latest.number() > cluster.configuration().revision().number()) {
            RevisionFormat.Note note = log.note();
            LOG.info(
                    "Running revision {} of the configuration, from '{}' by {}. {}",
                    latest.number(),
                    Names.tamed(note.command()),
                    Names.tamed(note.user()),
                    note.changes().stream().map(Names::tamed).collect(Collectors.joining(". ")));
            cluster.follow(latest);
            listener.accept(cluster.configuration());
        }
    }

    /** Returns once this instance runs that revision or a later one, of which a record or a store has told. */
    public synchronized void reach(int revision) {
        if (!log.await(() -> log.highest() >= revision, PATIENCE)) {
            LOG.warn(
                    "Revision {} of the configuration is gone from {}. This instance's monitors take its place; run 'ville apply' again for any that are missing.",
                    revision,
                    cluster.topics().control());
            var unused = log.publish(
                    "serve",
                    "an earlier revision was lost",
                    revision,
                    (latest, number) -> log.highest() >= revision
                            ? null
                            : cluster.configuration().revision());
        }
        adopt(log.catchUp());
        if (cluster.configuration().revision().number() < revision) {
            throw new Failure(String.valueOf(log.unreadable()));
        }
    }

    /** The control topic was made again. A reader may wait long for one of the old partitions, so this does not wait for it. */
    public void rewrite() {
        log.rewrite();
    }

    @Override
    public void close() {
        timer.shutdownNow();
        synchronized (this) {
            closed = true;
            log.close();
        }
    }
}
