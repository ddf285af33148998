package dev.ville.kafka.stream;

import dev.ville.codec.ControlFormat;
import dev.ville.codec.Envelope;
import dev.ville.config.Configuration;
import dev.ville.engine.Host;
import dev.ville.engine.Surroundings;
import dev.ville.error.FormatException;
import dev.ville.input.row.JsonRow;
import dev.ville.input.row.Routing;
import dev.ville.input.row.SampleReader;
import dev.ville.input.row.SampleReaders;
import dev.ville.kafka.client.Topics;
import dev.ville.model.UnusableRecord;
import dev.ville.observe.Fleet;
import dev.ville.report.Backlog;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a {@link Host} on one partition's records and stores, for as long as this instance owns it. */
final class PartitionMonitors {
    private static final Logger LOG = LoggerFactory.getLogger(PartitionMonitors.class);
    private static final Duration TICK = Duration.ofMillis(500);

    /** A record that queued for longer shows a backlog, unless none has followed it for as long. */
    private static final Duration BACKLOG = Duration.ofSeconds(3);

    /** September 2001, in seconds. */
    private static final long FIRST_SECOND = 1_000_000_000;

    private final ProcessorContext<String, Outgoing> context;
    private final Fleet fleet;
    private final String posteriorsTopic;
    private final String controlTopic;
    private final StoredPosteriors posteriors;
    private final Payloads payloads;
    private final SampleReaders readers;
    private final StatusBoard board;
    private final TopicOutput output;
    private final Host host;
    private final Set<String> rereadTopics = new HashSet<>();
    private final BatchSizes batches = new BatchSizes();
    private long behindAt;

    PartitionMonitors(
            ProcessorContext<String, Outgoing> context,
            Configuration configuration,
            Payloads payloads,
            Fleet fleet,
            Function<String, Instant> readUpTo,
            Function<String, @Nullable Backlog> backlogs) {

        this.context = context;
        this.payloads = payloads;
        this.fleet = fleet;
        readers = new SampleReaders(configuration);
        var topics = new Topics(configuration.prefix());
        posteriorsTopic = topics.posteriors();
        controlTopic = topics.control();
        output = new TopicOutput(context, topics);
        board = new StatusBoard(output, fleet);
        posteriors = new StoredPosteriors(new StoredEntries(context.getStateStore(Topics.POSTERIOR_STORE)));
        KeyValueStore<String, byte[]> states = context.getStateStore(Topics.STATE_STORE);
        int partitions = configuration.partitions();
        host = new Host(
                configuration,
                (int) ((configuration.maxMonitors() + partitions - 1L) / partitions),
                new Surroundings(
                        new StoredEntries(states),
                        new StoredEntries(context.getStateStore(Topics.ENTRY_STORE)),
                        posteriors,
                        output,
                        readUpTo,
                        backlogs,
                        board::changed));
        try (var stored = states.all()) {
            stored.forEachRemaining(entry -> host.restore(entry.key, entry.value));
        }
        host.start(Instant.ofEpochMilli(context.currentSystemTimeMs()));
        host.monitors().forEach(board::restored);
        fleet.updateStrays(context.taskId().partition(), host.strays());
        // Stream time stops when the input does, so silence is found by the wall clock.
        context.schedule(TICK, PunctuationType.WALL_CLOCK_TIME, millis -> {
            host.tick(Instant.ofEpochMilli(millis), millis - behindAt > BACKLOG.toMillis());
            board.publish();
        });
    }

    /** Takes a record that the router queued at the given time. */
    void process(String name, Envelope envelope, long queued) {
        Instant now = Instant.ofEpochMilli(context.currentSystemTimeMs());
        if (now.toEpochMilli() - queued > BACKLOG.toMillis()) {
            behindAt = now.toEpochMilli();
        }
        boolean fresh = host.deliver(name, envelope, now, turn -> {
            try {
                apply(turn, name, envelope, now);
            } catch (FormatException e) {
                reject(
                        turn,
                        name,
                        envelope,
                        new UnusableRecord(UnusableRecord.Reason.MALFORMED, String.valueOf(e.getMessage())),
                        now);
            } catch (UnusableRecord e) {
                reject(turn, name, envelope, e, now);
            }
        });
        if (!fresh && rereadTopics.add(envelope.topic())) {
            LOG.warn(
                    "Passing over records of {} that were read before, from {}@{} on: the offsets were lost or moved back.",
                    envelope.topic(),
                    envelope.partition(),
                    envelope.offset());
        }
    }

    private void apply(Host.Turn turn, String name, Envelope envelope, Instant now) {
        if (name.equals(Host.NOBODY)) {
            // This throws what kept the router from naming a monitor, unless that has been mended since.
            var unused = payloads.monitors(envelope);
            throw Routing.unrouted();
        }
        if (envelope.topic().equals(posteriorsTopic)) {
            byte[] record = envelope.body();
            posteriors.receive(turn.known().name(), record).ifPresent(turn::activate);
        } else if (envelope.topic().equals(controlTopic)) {
            ControlFormat.resetReason(envelope.body()).ifPresentOrElse(turn::reset, turn::admit);
        } else {
            take(turn, name, envelope, now);
        }
    }

    /** The rows of one record stand or fall each on its own. The record is rejected once, for the first that falls. */
    private void take(Host.Turn turn, String name, Envelope envelope, Instant now) {
        SampleReader reader = readers.forTopic(name, envelope.topic());
        Instant sent = sent(envelope, now);
        List<JsonRow> rows;
        try {
            rows = payloads.rows(envelope);
        } catch (UnusableRecord e) {
            for (int lost = turn.hasMonitor() ? batches.usual(name, envelope.topic()) : 0; lost > 0; lost--) {
                reader.lose(sent, e, turn);
            }
            throw e;
        }
        if (rows.isEmpty()) {
            turn.ignore();
            return;
        }
        turn.admit();
        batches.note(name, envelope.topic(), rows.size());
        UnusableRecord first = null;
        int fallen = 0;
        for (int number = 0; number < rows.size(); number++) {
            try {
                requireOf(name, rows.get(number), number == 0, why -> reader.lose(sent, why, turn));
                reader.feed(rows.get(number), envelope.key(), payloads::key, sent, turn);
            } catch (UnusableRecord e) {
                if (fallen++ > 0) {
                    turn.countRejected(e.reason());
                } else {
                    first = rows.size() == 1 ? e : new UnusableRecord(e.reason(), "row " + number + ": " + e.detail());
                }
            }
        }
        if (first != null) {
            throw rows.size() == 1
                    ? first
                    : new UnusableRecord(
                            first.reason(),
                            first.detail() + " (" + fallen + " of " + rows.size()
                                    + " rows were rejected, and the others were taken)");
        }
    }

    private static void requireOf(String name, JsonRow row, boolean first, Consumer<UnusableRecord> loss) {
        try {
            Routing.requireOf(name, row, first);
        } catch (UnusableRecord e) {
            loss.accept(e);
            throw e;
        }
    }

    /** A producer that stamps its records in seconds would put them in January 1970. */
    static Instant sent(Envelope envelope, Instant now) {
        long stamp = envelope.timestamp();
        if (stamp <= 0) {
            return now;
        }
        return stamp >= FIRST_SECOND && stamp < 10 * FIRST_SECOND
                ? Instant.ofEpochSecond(stamp)
                : Instant.ofEpochMilli(stamp);
    }

    private void reject(Host.Turn turn, String name, Envelope envelope, UnusableRecord why, Instant now) {
        output.rejected(name, envelope, why, now);
        turn.countRejected(why.reason());
        if (!turn.hasMonitor()) {
            fleet.updateStrays(context.taskId().partition(), host.strays());
        }
    }

    void close() {
        board.close();
        fleet.updateStrays(context.taskId().partition(), Map.of());
    }
}
