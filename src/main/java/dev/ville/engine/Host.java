package dev.ville.engine;

import dev.ville.config.Configuration;
import dev.ville.config.Keys;
import dev.ville.config.MonitorSettings;
import dev.ville.engine.training.Candidate;
import dev.ville.model.Sample;
import dev.ville.model.SampleSink;
import dev.ville.model.UnusableRecord;
import dev.ville.state.Entries;
import dev.ville.state.FormatOne;
import dev.ville.state.Section;
import dev.ville.state.Sections;
import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import dev.ville.state.Store;
import dev.ville.state.Tally;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Holds monitors and gives them their events, alike for {@code serve} and {@code replay}. Its life is:
 *
 * <ol>
 *   <li>{@link #restore}, once for each stored entry. Nothing is written or sent, which Kafka does not allow yet.
 *   <li>{@link #start}.
 *   <li>Any number of {@link #deliver} and {@link #tick}. A restored monitor first takes today's settings, at its first
 *       record or within some ticks. Each call saves what it changed before it returns: no hook runs before a commit, so
 *       any later write could lose samples silently.
 *   <li>{@link #endInput}, if the source has an end.
 * </ol>
 *
 * <p>After any exception but {@link UnusableRecord}, the monitors on the heap are ahead of the stores: drop the host. It is
 * not safe for use by several threads.
 */
public final class Host {
    /** The name under which a record is delivered whose monitor cannot be told. No monitor has it. */
    public static final String NOBODY = "";

    private static final int MOST_PER_TICK = 1000;

    /** A tick settles or forgets about this many predictions and ids, so that it holds up no sample for long. */
    private static final int STEPS_PER_TICK = 20_000;

    /** After a start, samples that queued up get this long to show that a monitor was not silent. */
    private static final Duration GRACE = Duration.ofSeconds(30);

    private final Configuration configuration;
    private final int room;
    private final Surroundings around;
    private final StateWriter writer = new StateWriter();
    private final Map<String, Monitor> monitors = new HashMap<>();

    /** Restored monitors whose settings or stored form are not today's. */
    private final Set<Monitor> outdated = new LinkedHashSet<>();

    private final Tally<UnusableRecord.Reason> strays = new Tally<>(UnusableRecord.Reason.class);
    private final Sections storedStrays = new Sections().with(Section.REJECTED, strays);

    /** How many of the monitors were first seen in the data. */
    private int unnamed;

    /** Null until it has started. */
    private @Nullable Instant started;

    /** Has room for this many monitors that are first seen in the data. */
    public Host(Configuration configuration, int room, Surroundings around) {
        this.configuration = configuration;
        this.room = room;
        this.around = around;
    }

    /** Takes an entry of the store of states. */
    public void restore(String key, byte[] bytes) {
        if (started != null) {
            throw new IllegalStateException("the host has started");
        }
        if (key.equals(NOBODY)) {
            var unused = StateReader.entry(
                    "count of rejected records", bytes, FormatOne::rejected, in -> in.into(storedStrays));
        } else if (!Store.isOfAPart(key)) {
            MonitorSettings today = settings(key);
            var entries = new Entries(key, true);
            Monitor monitor = entries.restore(Objects.requireNonNull(around.states()), bytes, in -> {
                Setup setup = Setup.restore(entries, stored -> stored.equals(today) ? today : stored);
                var restored = new Monitor(key, setup, entries, around, writer, Instant.EPOCH);
                restored.head.load(in);
                return restored;
            });
            hold(monitor);
            if (entries.hasChanges() || !monitor.settings().equals(today)) {
                outdated.add(monitor);
            }
        }
    }

    public void start(Instant now) {
        started = now;
    }

    private Instant requireStarted() {
        if (started == null) {
            throw new IllegalStateException("the host has not started");
        }
        return started;
    }

    /**
     * Gives one record its turn with its monitor.
     *
     * @param origin null if the source cannot deliver a record twice
     * @return false if the record has had its turn before; {@code record} is then not run
     */
    public boolean deliver(String name, @Nullable Origin origin, Instant now, Consumer<Turn> record) {
        requireStarted();
        var turn = new Turn(name, origin, now);
        if (turn.monitor != null) {
            update(turn.monitor, now);
            if (origin != null && turn.monitor.positions.covers(origin)) {
                turn.monitor.countReread();
                save(turn.monitor);
                return false;
            }
        }
        try {
            record.accept(turn);
        } catch (UnusableRecord e) {
            turn.end();
            throw e;
        }
        turn.end();
        return true;
    }

    /** What one record may do to its monitor. */
    public final class Turn implements SampleSink {
        private final String name;
        private final @Nullable Origin origin;
        private final Instant now;
        private @Nullable Monitor monitor;

        private Turn(String name, @Nullable Origin origin, Instant now) {
            this.name = name;
            this.origin = origin;
            this.now = now;
            monitor = monitors.get(name);
        }

        /** Makes the monitor exist, or throws if there is no room for it. */
        public Monitor admit() {
            if (monitor == null) {
                configuration.admit(name, unnamed, room);
                var entries = new Entries(name, !around.finite());
                Monitor made = new Monitor(name, Setup.start(entries, settings(name)), entries, around, writer, now);
                hold(made);
                monitor = made;
            }
            return monitor;
        }

        /** Throws if the monitor does not exist. */
        public Monitor known() {
            if (monitor == null) {
                throw new UnusableRecord(
                        UnusableRecord.Reason.UNKNOWN_MONITOR, "there is no monitor " + UnusableRecord.quote(name));
            }
            return monitor;
        }

        public boolean hasMonitor() {
            return monitor != null;
        }

        /** Takes a prediction, its label, or both. One that it refuses has become a hole. */
        @Override
        public void take(Sample.Kind kind, Sample sample) {
            admit().take(kind, sample, moment(name, now));
        }

        @Override
        public void lose(Sample.Kind kind, Sample remains, UnusableRecord why) {
            admit().lose(kind, remains, why, moment(name, now));
        }

        /** The record holds no sample, and makes no monitor. */
        public void ignore() {
            if (monitor != null) {
                monitor.ignore();
            }
        }

        /** Counts the record, or a row of it: for the monitor if that exists, and else among the strays. */
        public void countRejected(UnusableRecord.Reason reason) {
            if (monitor != null) {
                monitor.rejected.add(reason);
                return;
            }
            strays.add(reason);
            if (around.states() != null) {
                around.states().put(NOBODY, writer.entry(storedStrays::save));
            }
        }

        /** Starts to score a job's result, from the next sample on. */
        public void activate(Candidate candidate) {
            known().activate(candidate);
        }

        public void reset(String reason) {
            known().startEpoch(reason, now);
        }

        /** For a source whose labels all came first: a prediction that has none yet never will. */
        public void endWaits(@Nullable Instant asOf) {
            known().endWaits(asOf, now);
        }

        private void end() {
            if (monitor != null) {
                if (origin != null) {
                    monitor.positions.add(origin);
                }
                save(monitor);
            }
        }
    }

    /**
     * Lets the wall clock advance, which ends waits and finds silence.
     *
     * @param caughtUp whether records come without a backlog
     */
    public void tick(Instant now, boolean caughtUp) {
        Duration running = Duration.between(requireStarted(), now);
        for (Monitor monitor : outdated.stream().limit(MOST_PER_TICK).toList()) {
            update(monitor, now);
            save(monitor);
        }
        int left = STEPS_PER_TICK;
        for (Iterator<Monitor> each = monitors.values().iterator(); left > 0 && each.hasNext(); ) {
            Monitor monitor = each.next();
            boolean heardOut = running.compareTo(GRACE) > 0
                    || running.compareTo(monitor.settings().get(Keys.STALE_AFTER)) > 0;
            int steps = outdated.contains(monitor)
                    ? 0
                    : monitor.tick(
                            moment(monitor.name(), now),
                            caughtUp && heardOut,
                            around.backlogs().apply(monitor.name()),
                            left);
            if (steps > 0) {
                save(monitor);
                left -= Math.max(steps, STEPS_PER_TICK / MOST_PER_TICK);
            }
        }
    }

    /** No further label will come. They were exported at {@code asOf}, if that is known. */
    public void endInput(@Nullable Instant asOf, Instant now) {
        requireStarted();
        for (Monitor monitor : monitors()) {
            update(monitor, now);
            monitor.endInput(asOf, now);
            save(monitor);
        }
    }

    /** In order of name. */
    public List<Monitor> monitors() {
        return monitors.values().stream()
                .sorted(Comparator.comparing(Monitor::name))
                .toList();
    }

    /** The rejected records that belong to no monitor. */
    public Map<UnusableRecord.Reason, Long> strays() {
        return strays.counts();
    }

    private void hold(Monitor monitor) {
        monitors.put(monitor.name(), monitor);
        unnamed += configuration.monitors().containsKey(monitor.name()) ? 0 : 1;
    }

    private void update(Monitor monitor, Instant now) {
        if (!outdated.isEmpty() && outdated.remove(monitor)) {
            monitor.configure(settings(monitor.name()), now);
        }
    }

    private void save(Monitor monitor) {
        if (around.states() != null) {
            monitor.save(around.states(), writer);
        }
        around.changed().accept(monitor);
    }

    private Moment moment(String name, Instant now) {
        return new Moment(now, around.readUpTo().apply(name));
    }

    private MonitorSettings settings(String name) {
        return configuration.monitor(name).settings();
    }
}
