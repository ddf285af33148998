package dev.ville.kafka;

import dev.ville.codec.ControlFormat;
import dev.ville.codec.Envelope;
import dev.ville.codec.FormatException;
import dev.ville.codec.PosteriorFormat;
import dev.ville.codec.StateFormat;
import dev.ville.engine.Candidate;
import dev.ville.engine.Monitor;
import dev.ville.engine.MonitorSettings;
import dev.ville.engine.MonitorStatus;
import dev.ville.engine.Tally;
import dev.ville.input.Configuration;
import dev.ville.input.JsonRow;
import dev.ville.input.SampleReaders;
import dev.ville.model.UnusableRecord;
import dev.ville.observe.Fleet;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.state.KeyValueStore;

/**
 * The monitors of one partition, for as long as this instance owns it.
 *
 * <p>Monitors live on the heap, and each is put into the store after every record that changes it. No hook runs before
 * a commit, so any later write could lose samples silently. The store's cache keeps the puts cheap.
 */
final class PartitionMonitors {
    private static final Duration TICK = Duration.ofMillis(500);
    private static final int MOST_PER_TICK = 1000;

    /** After a start, samples that queued up get this long to show that a monitor was not silent. */
    private static final Duration GRACE = Duration.ofSeconds(30);

    private final ProcessorContext<String, Outgoing> context;
    private final Configuration configuration;
    private final Fleet fleet;
    private final String posteriorsTopic;
    private final String controlTopic;
    private final KeyValueStore<String, byte[]> states;
    private final StoredPosteriors posteriors;
    private final TopicOutput output;
    private final Instant started;
    private final StateFormat format = new StateFormat();
    private final Map<String, Monitor> monitors = new HashMap<>();
    private final SampleReaders readers;
    private final Set<Monitor> unconfigured = new LinkedHashSet<>();
    private final Set<Monitor> unpublished = new LinkedHashSet<>();
    private Tally strays = new Tally();

    PartitionMonitors(ProcessorContext<String, Outgoing> context, Configuration configuration, Fleet fleet) {
        this.context = context;
        this.configuration = configuration;
        this.fleet = fleet;
        readers = new SampleReaders(configuration);
        var topics = new Topics(configuration.prefix());
        posteriorsTopic = topics.posteriors();
        controlTopic = topics.control();
        states = context.getStateStore(Topics.STATE_STORE);
        posteriors = new StoredPosteriors(context.getStateStore(Topics.POSTERIOR_STORE));
        output = new TopicOutput(context, topics);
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
        Monitor monitor = StateFormat.read(name, bytes, posteriors, output);
        monitors.put(name, monitor);
        unpublished.add(monitor);
        if (!monitor.settings().equals(settings(name))) {
            // Nothing may be sent while a task starts, and a new epoch resolves alerts.
            unconfigured.add(monitor);
        }
        fleet.update(monitor.status());
    }

    void process(String name, Envelope envelope) {
        Instant now = now();
        try {
            if (name.equals(Router.NOBODY)) {
                // This throws what kept the router from naming a monitor.
                var unused = Router.monitorOf(envelope);
            }
            apply(name, envelope, now);
        } catch (FormatException e) {
            reject(name, envelope, new UnusableRecord(UnusableRecord.Reason.MALFORMED, String.valueOf(e.getMessage())));
        } catch (UnusableRecord e) {
            reject(name, envelope, e);
        }
        Monitor monitor = monitors.get(name);
        if (monitor != null) {
            save(monitor);
        }
    }

    private void apply(String name, Envelope envelope, Instant now) {
        if (envelope.topic().equals(posteriorsTopic)) {
            Candidate candidate = PosteriorFormat.read(envelope.body());
            known(name).activate(candidate);
        } else if (envelope.topic().equals(controlTopic)) {
            Optional<String> reason = ControlFormat.resetReason(envelope.body());
            if (reason.isPresent()) {
                known(name).startEpoch(reason.get(), now);
            } else {
                knownOrNew(name);
            }
        } else {
            JsonRow row = JsonRow.parse(envelope.body());
            Monitor monitor = knownOrNew(name);
            Instant sent = envelope.timestamp() > 0 ? Instant.ofEpochMilli(envelope.timestamp()) : now;
            monitor.take(readers.of(name).read(row, sent), now);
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
        Monitor monitor =
                monitors.computeIfAbsent(name, unused -> new Monitor(name, settings(name), now(), posteriors, output));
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
        int room = MOST_PER_TICK;
        for (Monitor monitor : monitors.values()) {
            boolean heardOut = running.compareTo(GRACE) > 0
                    || running.compareTo(monitor.settings().staleAfter()) > 0;
            if (room > 0 && heardOut && monitor.tick(now)) {
                save(monitor);
                room--;
            }
        }
        Iterator<Monitor> waiting = unpublished.iterator();
        for (int sent = 0; sent < MOST_PER_TICK && waiting.hasNext(); sent++) {
            MonitorStatus status = waiting.next().status();
            waiting.remove();
            output.status(status);
            fleet.update(status);
        }
    }

    private void save(Monitor monitor) {
        states.put(monitor.name(), format.write(monitor));
        unpublished.add(monitor);
    }

    private MonitorSettings settings(String name) {
        return configuration.monitor(name).settings();
    }

    private Instant now() {
        return Instant.ofEpochMilli(context.currentSystemTimeMs());
    }

    /** A gauge would outlive its task. */
    void close() {
        monitors.keySet().forEach(fleet::remove);
        fleet.updateStrays(context.taskId().partition(), Map.of());
    }
}
