package dev.ville.kafka.stream;

import dev.ville.codec.ControlFormat;
import dev.ville.codec.Envelope;
import dev.ville.config.Names;
import dev.ville.engine.Host;
import dev.ville.engine.Turn;
import dev.ville.error.FormatException;
import dev.ville.input.row.JsonRow;
import dev.ville.input.row.Routing;
import dev.ville.input.row.SampleReader;
import dev.ville.input.row.SampleReaders;
import dev.ville.kafka.client.Topics;
import dev.ville.kafka.pace.Step;
import dev.ville.model.UnusableRecord;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads one partition's records, and gives their rows, requests and posteriors to the monitors. */
final class Deliveries {
    private static final Logger LOG = LoggerFactory.getLogger(Deliveries.class);

    /** September 2001, in seconds. */
    private static final long FIRST_SECOND = 1_000_000_000;

    private final Host host;
    private final String posteriorsTopic;
    private final String controlTopic;
    private final StoredPosteriors posteriors;
    private final TopicOutput output;
    private final Runnable strayCounted;
    private final Set<String> rereadTopics = new HashSet<>();
    private final BatchSizes batches = new BatchSizes();
    private Edition edition;
    private SampleReaders readers;

    /** The last record that did not end in its turn, so that it is not decoded for each. */
    private @Nullable Envelope unfinished;

    private List<JsonRow> unfinishedRows = List.of();

    Deliveries(
            Host host,
            Edition edition,
            Topics topics,
            StoredPosteriors posteriors,
            TopicOutput output,
            Runnable strayCounted) {
        this.host = host;
        this.edition = edition;
        this.posteriors = posteriors;
        this.output = output;
        this.strayCounted = strayCounted;
        readers = new SampleReaders(edition.configuration());
        posteriorsTopic = topics.posteriors();
        controlTopic = topics.control();
    }

    void adopt(Edition next) {
        edition = next;
        readers = new SampleReaders(next.configuration());
    }

    /** Goes on with a record from where it stands, until it is done or the time is up. */
    void deliver(String name, Envelope envelope, Step step, Instant now, BooleanSupplier inTime) {
        if (envelope.revision() > 0 && edition.configuration().revision().hasDeletedSince(name, envelope.revision())) {
            var why = new UnusableRecord(
                    UnusableRecord.Reason.UNKNOWN_MONITOR, "the monitor was deleted while the record was on its way");
            // After the offsets were lost, it may be one that the monitor had before it was deleted.
            if (host.deliver(name, step.row() == 0 ? envelope : null, now, turn -> {})) {
                host.deliver(Host.NOBODY, null, now, turn -> reject(turn, name, envelope, why, now));
            }
            step.finish();
            return;
        }
        // Its place was noted in its first turn.
        boolean fresh = host.deliver(name, step.row() == 0 ? envelope : null, now, turn -> {
            try {
                if (!apply(turn, name, envelope, step, now, inTime)) {
                    return;
                }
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
            step.finish();
        });
        if (!fresh) {
            step.finish();
            if (rereadTopics.add(envelope.topic())) {
                LOG.warn(
                        "Passing over records of {} that were read before, from {}@{} on: the offsets were lost or moved back.",
                        envelope.topic(),
                        envelope.partition(),
                        envelope.offset());
            }
        }
    }

    /** Returns whether the record is done. */
    private boolean apply(Turn turn, String name, Envelope envelope, Step step, Instant now, BooleanSupplier inTime) {
        if (name.equals(Host.NOBODY)) {
            // This throws what kept the router from naming a monitor, unless that has been mended since.
            var unused = edition.payloads().monitors(envelope);
            throw Routing.unrouted();
        }
        if (envelope.topic().equals(posteriorsTopic)) {
            byte[] record = envelope.body();
            posteriors.receive(turn.known().name(), record).ifPresent(turn::activate);
        } else if (envelope.topic().equals(controlTopic)) {
            ControlFormat.resetReason(envelope.body()).ifPresentOrElse(turn::reset, turn::admit);
        } else {
            return take(turn, name, envelope, step, now, inTime);
        }
        return true;
    }

    private boolean take(Turn turn, String name, Envelope envelope, Step step, Instant now, BooleanSupplier inTime) {
        SampleReader reader = readers.forRecord(name, envelope);
        Instant sent = sent(envelope, now);
        List<JsonRow> rows;
        try {
            rows = rows(envelope);
        } catch (UnusableRecord e) {
            // A new model whose records are all broken must close the gate. A mere mention makes no monitor.
            boolean addressed = envelope.key() != null || !name.equals(Names.DEFAULT_MONITOR);
            boolean owned =
                    turn.hasMonitor() || (addressed && !edition.payloads().onlyMentions(envelope, name));
            for (int lost = owned ? batches.usual(name, envelope) : 0; lost > 0; lost--) {
                reader.lose(sent, e, turn);
            }
            throw e;
        }
        if (rows.isEmpty()) {
            turn.ignore();
            return true;
        }
        turn.admit();
        batches.note(name, envelope, rows.size());
        do {
            JsonRow row = rows.get(step.row());
            try {
                requireOf(name, row, step.row() == 0, why -> reader.lose(sent, why, turn));
                reader.feed(row, envelope.key(), edition.payloads()::key, sent, turn);
            } catch (UnusableRecord e) {
                if (!step.fall(
                        rows.size() == 1
                                ? e
                                : new UnusableRecord(e.reason(), "row " + step.row() + ": " + e.detail()))) {
                    turn.countRejected(e.reason());
                }
            }
            step.advance();
        } while (step.row() < rows.size() && inTime.getAsBoolean());
        if (step.row() < rows.size()) {
            unfinished = envelope;
            unfinishedRows = rows;
            return false;
        }
        UnusableRecord first = step.firstFall();
        if (first != null) {
            throw rows.size() == 1
                    ? first
                    : new UnusableRecord(
                            first.reason(),
                            first.detail() + " (" + step.fallen() + " of " + rows.size()
                                    + " rows were rejected, and the others were taken)");
        }
        return true;
    }

    @SuppressWarnings("ReferenceEquality")
    private List<JsonRow> rows(Envelope envelope) {
        if (envelope != unfinished) {
            return edition.payloads().rows(envelope);
        }
        List<JsonRow> rows = unfinishedRows;
        unfinished = null;
        unfinishedRows = List.of();
        return rows;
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

    private void reject(Turn turn, String name, Envelope envelope, UnusableRecord why, Instant now) {
        output.rejected(name, envelope, why, now);
        turn.countRejected(why.reason());
        if (!turn.hasMonitor()) {
            strayCounted.run();
        }
    }
}
