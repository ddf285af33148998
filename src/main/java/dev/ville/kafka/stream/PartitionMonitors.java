package dev.ville.kafka.stream;

import dev.ville.codec.Envelope;
import dev.ville.config.Configuration;
import dev.ville.engine.Host;
import dev.ville.engine.Surroundings;
import dev.ville.engine.Turn;
import dev.ville.kafka.client.Topics;
import dev.ville.kafka.pace.Lines;
import dev.ville.kafka.pace.Pace;
import dev.ville.kafka.pace.Step;
import dev.ville.kafka.patch.BeforeCommit;
import dev.ville.kafka.patch.LongerTransactions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.state.KeyValueStore;

/** Runs a {@link Host} on one partition's records and stores, for as long as this instance owns it. */
final class PartitionMonitors {
    private static final Duration TICK = Duration.ofMillis(500);

    /** How long a tick may spend on ending waits. */
    private static final Duration SETTLING = Duration.ofMillis(200);

    /** A record that queued for longer shows a backlog, unless none has followed it for as long. */
    private static final Duration BACKLOG = Duration.ofSeconds(3);

    private static final int MOST_MADE_PER_TICK = 1000;

    /** Each commit writes every monitor that changed. With so many in one, fewer commits save most of those writes. */
    private static final int BUSY_FLEET = 500;

    private final ProcessorContext<String, Outgoing> context;
    private final Instance instance;
    private final int partition;
    private final TopicOutput output;
    private final StatusBoard board;
    private final Host host;
    private final Deliveries deliveries;
    private final Lines lines;
    private final Pace pace;
    private final LongerTransactions transactions;
    private final BeforeCommit beforeCommit;

    /** Configured monitors exist before their first sample, so that their silence is noticed. */
    private final Deque<String> unmade = new ArrayDeque<>();

    private Edition edition;
    private int confirmed;
    private long behindAt;

    PartitionMonitors(ProcessorContext<String, Outgoing> context, Instance instance) {
        this.context = context;
        this.instance = instance;
        partition = context.taskId().partition();
        edition = instance.edition();
        var topics = new Topics(edition.configuration().prefix());
        output = new TopicOutput(context, topics);
        board = new StatusBoard(output, instance.fleet);
        var posteriors = new StoredPosteriors(new StoredEntries(context.getStateStore(Topics.POSTERIOR_STORE)));
        KeyValueStore<String, byte[]> states = context.getStateStore(Topics.STATE_STORE);
        var entries = new StoredEntries(context.getStateStore(Topics.ENTRY_STORE));
        lines = new Lines(new StoredEntries(states), entries, instance, instance.deferred);
        host = new Host(
                edition.configuration(),
                room(edition.configuration()),
                new Surroundings(
                        new StoredEntries(states),
                        entries,
                        posteriors,
                        output,
                        lines::readUpTo,
                        instance::backlog,
                        board::changed,
                        monitor -> {
                            posteriors.store().clear(monitor.name());
                            board.deleted(monitor);
                        }));
        deliveries = new Deliveries(host, edition, topics, posteriors, output, this::showStrays);
        transactions = instance.thread().transactions();
        pace = new Pace(instance.thread().share(), lines, this::work);
        host.limitHeap(instance.heap::mostAwakeAtStart, board::asleep);
        try (var stored = states.all()) {
            stored.forEachRemaining(entry -> {
                host.restore(entry.key, entry.value);
                lines.restore(entry.key, entry.value);
            });
        }
        adopt(instance.editionOfAtLeast(host.storedRevision()));
        host.start(now());
        host.monitors().forEach(board::restored);
        instance.heap.opened();
        host.limitHeap(instance.heap::mostAwake, board::asleep);
        showStrays();
        host.saves().defer();
        beforeCommit = context.getStateStore(BeforeCommit.NAME);
        beforeCommit.run(() -> {
            host.saves().writeAll();
            transactions.committing();
        });
        // Stream time stops when the input does, so silence is found by the wall clock.
        context.schedule(TICK, PunctuationType.WALL_CLOCK_TIME, this::tick);
    }

    private static int room(Configuration configuration) {
        return (int) ((configuration.maxMonitors() + configuration.partitions() - 1L) / configuration.partitions());
    }

    private void follow(int revision) {
        Edition latest = instance.editionOfAtLeast(revision);
        if (latest.number() != edition.number()) {
            adopt(latest);
        }
    }

    private void adopt(Edition next) {
        edition = next;
        Configuration configuration = next.configuration();
        host.adopt(configuration, room(configuration));
        deliveries.adopt(next);
        unmade.clear();
        configuration.monitors().keySet().stream()
                .filter(name -> next.number() > 0
                        && !host.holds(name)
                        && Topics.partitionOf(name, configuration.partitions()) == partition)
                .forEach(unmade::add);
    }

    /** Takes a record that the router queued at the given time. */
    void process(String name, Envelope envelope, long queued) {
        long now = context.currentSystemTimeMs();
        if (now - queued > BACKLOG.toMillis()) {
            behindAt = now;
        }
        pace.take(name, envelope);
        if (host.saves().due() >= BUSY_FLEET) {
            transactions.extend(now);
        }
    }

    private void work(String name, Envelope envelope, Step step, BooleanSupplier inTime) {
        follow(envelope.revision());
        instance.takeUp(partition, name, envelope);
        deliveries.deliver(name, envelope, step, now(), inTime);
    }

    private void tick(long millis) {
        Instant now = Instant.ofEpochMilli(millis);
        follow(0);
        pace.tick();
        long deadline = instance.nanos.getAsLong() + SETTLING.toNanos();
        host.tick(now, millis - behindAt > BACKLOG.toMillis(), () -> instance.nanos.getAsLong() - deadline < 0);
        for (int made = 0; made < MOST_MADE_PER_TICK && !unmade.isEmpty(); made++) {
            host.deliver(unmade.remove(), null, now, Turn::admit);
        }
        if (confirmed < edition.number() && unmade.isEmpty() && host.isUpToDate()) {
            Configuration running = edition.configuration();
            confirmed = edition.number();
            board.afterwards(() -> output.adopted(running));
        }
        board.renew(instance.republished.get());
        board.publish();
    }

    private Instant now() {
        return Instant.ofEpochMilli(context.currentSystemTimeMs());
    }

    private void showStrays() {
        instance.fleet.updateStrays(partition, host.strays());
    }

    void close() {
        instance.heap.closed();
        beforeCommit.run(null);
        pace.close();
        board.close();
        instance.fleet.updateStrays(partition, Map.of());
    }
}
