package dev.ville.kafka.stream;

import dev.ville.codec.ControlFormat;
import dev.ville.codec.Envelope;
import dev.ville.codec.StateFormat;
import dev.ville.config.Configuration;
import dev.ville.config.MonitorSettings;
import dev.ville.engine.Monitor;
import dev.ville.engine.Surroundings;
import dev.ville.error.FormatException;
import dev.ville.input.row.JsonRow;
import dev.ville.input.row.SampleReader;
import dev.ville.input.row.SampleReaders;
import dev.ville.kafka.client.Topics;
import dev.ville.model.UnusableRecord;
import dev.ville.observe.Fleet;
import dev.ville.state.Store;
import dev.ville.state.Tally;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.state.KeyValueStore;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The monitors of one partition, for as long as this instance owns it.
 *
 * <p>Monitors live on the heap, and each is put into the store after every record that changes it. No hook runs before
 * a commit, so any later write could lose samples silently. The store's cache keeps the puts cheap.
 */
final class PartitionMonitors {
    private static final Logger LOG = LoggerFactory.getLogger(PartitionMonitors.class);
    private static final Duration TICK = Duration.ofMillis(500);
    private static final int MOST_PER_TICK = 1000;

    /** A tick settles or forgets about this many predictions and ids, so that it holds up no sample for long. */
    private static final int STEPS_PER_TICK = 20_000;

    /** A record that queued for longer shows a backlog, unless none has followed it for as long. */
    private static final Duration BACKLOG = Duration.ofSeconds(3);

    /** After a start, samples that queued up get this long to show that a monitor was not silent. */
    private static final Duration GRACE = Duration.ofSeconds(30);

    private final ProcessorContext<String, Outgoing> context;
    private final Configuration configuration;
    private final Fleet fleet;
    private final Function<String, Instant> readUpTo;
    private final String posteriorsTopic;
    private final String controlTopic;
    private final KeyValueStore<String, byte[]> states;
    private final StoredPosteriors posteriors;
    private final Surroundings around;
    private final Payloads payloads;
    private final StatusBoard board;
    private final TopicOutput output;
    private final Instant started;
    private final StateFormat format = new StateFormat();
    private final Map<String, Monitor> monitors = new HashMap<>();
    private final SampleReaders readers;
    private final Set<Monitor> unconfigured = new LinkedHashSet<>();
    private final Set<String> rereadTopics = new HashSet<>();
    private Tally<UnusableRecord.Reason> strays = new Tally<>(UnusableRecord.Reason.class);

    /** How many of the monitors were first seen in the data. */
    private int unnamed;

    private long behindAt;

    PartitionMonitors(
            ProcessorContext<String, Outgoing> context,
            Configuration configuration,
            Payloads payloads,
            Fleet fleet,
            Function<String, Instant> readUpTo) {
        this.readUpTo = readUpTo;
        this.context = context;
        this.configuration = configuration;
        this.fleet = fleet;
        readers = new SampleReaders(configuration);
        var topics = new Topics(configuration.prefix());
        posteriorsTopic = topics.posteriors();
        controlTopic = topics.control();
        states = context.getStateStore(Topics.STATE_STORE);
        output = new TopicOutput(context, topics);
        posteriors = new StoredPosteriors(new StoredEntries(context.getStateStore(Topics.POSTERIOR_STORE)));
        around = new Surroundings(
                new StoredEntries(context.getStateStore(Topics.ENTRY_STORE)),
                new StoredEntries(states),
                posteriors,
                output);
        this.payloads = payloads;
        board = new StatusBoard(output, fleet);
        started = now();
        try (var stored = states.all()) {
            stored.forEachRemaining(entry -> restore(entry.key, entry.value));
        }
        fleet.updateStrays(context.taskId().partition(), strays.counts());
        context.schedule(TICK, PunctuationType.WALL_CLOCK_TIME, millis -> tick(Instant.ofEpochMilli(millis)));
    }

    private void restore(String name, byte[] bytes) {
        if (name.equals(Router.NOBODY)) {
            strays = StateFormat.readTally(bytes);
            return;
        }
        if (Store.isOfAPart(name)) {
            return; // A segment, which its monitor reads.
        }
        Monitor monitor = StateFormat.read(name, bytes, around);
        hold(monitor);
        if (!monitor.settings().equals(settings(name))) {
            // Nothing may be sent while a task starts, and a new epoch resolves alerts.
            unconfigured.add(monitor);
        }
        board.restored(monitor);
    }

    private void hold(Monitor monitor) {
        monitors.put(monitor.name(), monitor);
        unnamed += configuration.monitors().containsKey(monitor.name()) ? 0 : 1;
    }

    /** Takes a record that the router queued at the given time. */
    void process(String name, Envelope envelope, long queued) {
        Instant now = now();
        if (now.toEpochMilli() - queued > BACKLOG.toMillis()) {
            behindAt = now.toEpochMilli();
        }
        Monitor held = monitors.get(name);
        if (held != null && held.skipIfReread(envelope)) {
            if (rereadTopics.add(envelope.topic())) {
                LOG.warn(
                        "Passing over records of {} that were read before, from {}@{} on: the offsets were lost or moved back.",
                        envelope.topic(),
                        envelope.partition(),
                        envelope.offset());
            }
            save(held);
            return;
        }
        try {
            if (name.equals(Router.NOBODY)) {
                // This throws what kept the router from naming a monitor, unless that has been mended since.
                var unused = Router.monitorOf(envelope, payloads.monitorOf(envelope));
                throw new UnusableRecord(
                        UnusableRecord.Reason.MALFORMED,
                        "its monitor could not be told when it was first read; send it again");
            }
            apply(name, envelope, now);
        } catch (FormatException e) {
            reject(name, envelope, new UnusableRecord(UnusableRecord.Reason.MALFORMED, String.valueOf(e.getMessage())));
        } catch (UnusableRecord e) {
            reject(name, envelope, e);
        }
        Monitor monitor = monitors.get(name);
        if (monitor != null) {
            monitor.noteRead(envelope);
            save(monitor);
        }
    }

    private void apply(String name, Envelope envelope, Instant now) {
        if (envelope.topic().equals(posteriorsTopic)) {
            byte[] record = envelope.body();
            Monitor monitor = known(name);
            posteriors.receive(name, record).ifPresent(monitor::activate);
        } else if (envelope.topic().equals(controlTopic)) {
            Optional<String> reason = ControlFormat.resetReason(envelope.body());
            if (reason.isPresent()) {
                known(name).startEpoch(reason.get(), now);
            } else {
                knownOrNew(name);
            }
        } else {
            take(name, envelope, now);
        }
    }

    /** The rows of one record stand or fall each on its own. The record is rejected once, for the first that falls. */
    private void take(String name, Envelope envelope, Instant now) {
        List<JsonRow> rows = payloads.rows(envelope);
        if (rows.isEmpty()) {
            Optional.ofNullable(monitors.get(name)).ifPresent(Monitor::ignore);
            return;
        }
        Monitor monitor = knownOrNew(name);
        SampleReader reader = readers.forTopic(name, envelope.topic());
        Instant sent = envelope.timestamp() > 0 ? Instant.ofEpochMilli(envelope.timestamp()) : now;
        monitor.inputsReadUpTo(readUpTo.apply(monitor.name()));
        UnusableRecord first = null;
        int fallen = 0;
        for (int number = 0; number < rows.size(); number++) {
            try {
                JsonRow row = rows.get(number);
                if (number > 0 && !row.monitor(name).equals(name)) {
                    throw UnusableRecord.invalid("the monitor", row.monitor(name), "that of the record's first row");
                }
                reader.feed(row, envelope.key(), sent, (kind, sample) -> monitor.take(kind, sample, now));
            } catch (UnusableRecord e) {
                if (fallen++ > 0) {
                    monitor.countRejected(e.reason());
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

    private void reject(String name, Envelope envelope, UnusableRecord why) {
        output.rejected(name, envelope, why, now());
        Monitor monitor = monitors.get(name);
        if (monitor == null) {
            strays.add(why.reason());
            states.put(Router.NOBODY, format.write(strays));
            fleet.updateStrays(context.taskId().partition(), strays.counts());
        } else {
            monitor.countRejected(why.reason());
        }
    }

    private Monitor known(String name) {
        if (!monitors.containsKey(name)) {
            throw new UnusableRecord(
                    UnusableRecord.Reason.UNKNOWN_MONITOR, "there is no monitor " + UnusableRecord.quote(name));
        }
        return knownOrNew(name);
    }

    private Monitor knownOrNew(String name) {
        Monitor monitor = monitors.get(name);
        if (monitor == null) {
            int partitions = configuration.partitions();
            configuration.admit(name, unnamed, (int) ((configuration.maxMonitors() + partitions - 1L) / partitions));
            monitor = new Monitor(name, settings(name), now(), around);
            hold(monitor);
        }
        if (unconfigured.remove(monitor)) {
            monitor.configure(settings(name), now());
        }
        return monitor;
    }

    /** Stream time stops when the input does, so silence is found by the wall clock. */
    private void tick(Instant now) {
        for (Monitor monitor : unconfigured.stream().limit(MOST_PER_TICK).toList()) {
            save(knownOrNew(monitor.name()));
        }
        Duration running = Duration.between(started, now);
        boolean caughtUp = now.toEpochMilli() - behindAt > BACKLOG.toMillis();
        int room = STEPS_PER_TICK;
        for (Iterator<Monitor> each = monitors.values().iterator(); room > 0 && each.hasNext(); ) {
            Monitor monitor = each.next();
            monitor.inputsReadUpTo(readUpTo.apply(monitor.name()));
            int steps = unconfigured.contains(monitor)
                    ? 0
                    : monitor.tick(now, caughtUp && isHeardOut(monitor.settings(), running), room);
            if (steps > 0) {
                save(monitor);
                room -= Math.max(steps, STEPS_PER_TICK / MOST_PER_TICK);
            }
        }
        board.publish();
    }

    private static boolean isHeardOut(MonitorSettings settings, Duration running) {
        return running.compareTo(GRACE) > 0 || running.compareTo(settings.staleAfter()) > 0;
    }

    private void save(Monitor monitor) {
        states.put(monitor.name(), format.write(monitor));
        board.changed(monitor);
    }

    private MonitorSettings settings(String name) {
        return configuration.monitor(name).settings();
    }

    private Instant now() {
        return Instant.ofEpochMilli(context.currentSystemTimeMs());
    }

    void close() {
        board.close();
        fleet.updateStrays(context.taskId().partition(), Map.of());
    }
}
