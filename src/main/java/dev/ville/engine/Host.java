package dev.ville.engine;

import dev.ville.config.Configuration;
import dev.ville.config.Keys;
import dev.ville.config.MonitorSettings;
import dev.ville.engine.training.Candidate;
import dev.ville.model.Sample;
import dev.ville.model.SampleSink;
import dev.ville.model.UnusableRecord;
import dev.ville.report.Epoch;
import dev.ville.state.Entries;
import dev.ville.state.StateWriter;
import dev.ville.state.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Holds monitors and gives them their events, alike for {@code serve} and {@code replay}. Its life is:
 *
 * <ol>
 *   <li>{@link #restore}, once for each stored entry. Nothing is written or sent, which Kafka does not allow yet.
 *   <li>{@link #start}.
 *   <li>Any number of {@link #adopt}, {@link #deliver} and {@link #tick}. A monitor takes today's settings, or is
 *       deleted, at its next record or within some ticks.
 *       Each call saves what it changed before it returns: no hook runs before a commit, so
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

    private Configuration configuration;
    private int room;
    private final Surroundings around;
    private final StateWriter writer = new StateWriter();
    private final Map<String, Monitor> monitors = new HashMap<>();

    /** The monitors in the order of their next ticks, and deleted ones until their turn comes. */
    private final Deque<Monitor> round = new ArrayDeque<>();

    /** Monitors that are to be deleted, or whose settings or stored form are not today's. */
    private final Set<Monitor> outdated = new LinkedHashSet<>();

    private final Ownerless ownerless;
    private final Graves graves;

    /** How many of the monitors were first seen in the data. */
    private int unnamed;

    /** Null until it has started. */
    private @Nullable Instant started;

    /** Has room for this many monitors that are first seen in the data. */
    public Host(Configuration configuration, int room, Surroundings around) {
        this.configuration = configuration;
        this.room = room;
        this.around = around;
        ownerless = new Ownerless(around.states(), writer);
        graves = new Graves(around, writer);
    }

    /** Takes an entry of the store of states. */
    public void restore(String key, byte[] bytes) {
        if (started != null) {
            throw new IllegalStateException("the host has started");
        }
        if (key.equals(NOBODY)) {
            ownerless.restore(bytes);
        } else if (Store.isOfAPart(key)) {
            graves.restore(key, bytes);
        } else {
            MonitorSettings today = settings(key);
            var entries = new Entries(key, true);
            Monitor monitor = entries.restore(Objects.requireNonNull(around.states()), bytes, in -> {
                Setup setup = Setup.restore(entries, stored -> stored.equals(today) ? today : stored);
                var restored = new Monitor(key, setup, entries, around, writer, Instant.EPOCH);
                restored.head.load(in);
                return restored;
            });
            hold(monitor);
            if (entries.hasChanges() || isOutdated(monitor)) {
                outdated.add(monitor);
            }
        }
    }

    public void start(Instant now) {
        started = now;
    }

    /** What is stored may have been saved under this revision, so an earlier one must not be adopted. */
    public int storedRevision() {
        return ownerless.revision();
    }

    /** Takes a later revision of the configuration. Nothing is written or sent. */
    public void adopt(Configuration next, int nextRoom) {
        configuration = next;
        room = nextRoom;
        unnamed = (int) monitors.keySet().stream()
                .filter(name -> !next.monitors().containsKey(name))
                .count();
        monitors.values().stream().filter(this::isOutdated).forEach(outdated::add);
    }

    /** Whether every monitor has taken today's settings. */
    public boolean isUpToDate() {
        return outdated.isEmpty();
    }

    /** Whether the monitor exists, and is not about to be deleted. */
    public boolean holds(String name) {
        Monitor monitor = monitors.get(name);
        return monitor != null && !isDeleted(monitor);
    }

    private boolean isOutdated(Monitor monitor) {
        return isDeleted(monitor) || !monitor.settings().equals(settings(monitor.name()));
    }

    private boolean isDeleted(Monitor monitor) {
        return configuration
                .revision()
                .hasDeletedSince(monitor.name(), monitor.birth().revision());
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
        ownerless.reach(configuration.revision().number());
        Monitor held = monitors.get(name);
        var turn = new Turn(name, held != null && update(held, now) ? held : null, origin, now);
        if (origin != null && hasHad(turn, origin)) {
            if (turn.monitor != null) {
                turn.monitor.countReread();
                save(turn.monitor);
            }
            return false;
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

    private boolean hasHad(Turn turn, Origin origin) {
        if (turn.monitor != null) {
            return turn.monitor.positions.covers(origin);
        }
        Grave grave = graves.find(turn.name);
        return grave != null && grave.positions.covers(origin);
    }

    /** What one record may do to its monitor. */
    public final class Turn implements SampleSink {
        private final String name;
        private final @Nullable Origin origin;
        private final Instant now;
        private @Nullable Monitor monitor;

        private Turn(String name, @Nullable Monitor monitor, @Nullable Origin origin, Instant now) {
            this.name = name;
            this.origin = origin;
            this.now = now;
            this.monitor = monitor;
        }

        /** Makes the monitor exist, or throws if there is no room for it. */
        public Monitor admit() {
            if (monitor == null) {
                monitor = make(name, now);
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
            } else {
                ownerless.count(reason);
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
        tick(now, caughtUp, () -> true);
    }

    /** The same, but it stops soon after the time is up, and the next tick goes on with the next monitor. */
    public void tick(Instant now, boolean caughtUp, BooleanSupplier inTime) {
        Duration running = Duration.between(requireStarted(), now);
        ownerless.reach(configuration.revision().number());
        for (Monitor monitor : outdated.stream().limit(MOST_PER_TICK).toList()) {
            if (update(monitor, now)) {
                save(monitor);
            }
        }
        int left = STEPS_PER_TICK;
        for (int turns = round.size(); left > 0 && turns > 0; turns--) {
            Monitor monitor = round.remove();
            if (!monitor.equals(monitors.get(monitor.name()))) {
                continue;
            }
            round.add(monitor);
            boolean heardOut = running.compareTo(GRACE) > 0
                    || running.compareTo(monitor.settings().get(Keys.STALE_AFTER)) > 0;
            int steps = outdated.contains(monitor)
                    ? 0
                    : monitor.tick(
                            moment(monitor.name(), now),
                            caughtUp && heardOut,
                            around.backlogs().apply(monitor.name()),
                            left,
                            inTime);
            if (steps > 0) {
                save(monitor);
                left = inTime.getAsBoolean() ? left - Math.max(steps, STEPS_PER_TICK / MOST_PER_TICK) : 0;
            }
        }
        graves.sweep(name -> holds(name) && settings(name).trainer() != null, STEPS_PER_TICK, inTime);
    }

    /** No further label will come. They were exported at {@code asOf}, if that is known. */
    public void endInput(@Nullable Instant asOf, Instant now) {
        requireStarted();
        for (Monitor monitor : monitors()) {
            if (update(monitor, now)) {
                monitor.endInput(asOf, now);
                save(monitor);
            }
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
        return ownerless.strays();
    }

    private Monitor make(String name, Instant now) {
        configuration.admit(name, unnamed, room);
        Grave grave = graves.find(name);
        var entries = new Entries(name, !around.finite());
        Setup setup = Setup.start(
                entries,
                settings(name),
                new Setup.Birth(configuration.revision().number(), grave == null ? 0 : grave.lives),
                grave == null ? Epoch.FIRST : grave.nextEpoch());
        var made = new Monitor(name, setup, entries, around, writer, now);
        if (grave != null) {
            made.succeed(grave);
        }
        hold(made);
        return made;
    }

    private void hold(Monitor monitor) {
        round.add(monitor);
        monitors.put(monitor.name(), monitor);
        unnamed += configuration.monitors().containsKey(monitor.name()) ? 0 : 1;
    }

    /** Returns false if the monitor is gone. */
    private boolean update(Monitor monitor, Instant now) {
        if (outdated.isEmpty() || !outdated.remove(monitor)) {
            return true;
        }
        if (isDeleted(monitor)) {
            monitors.remove(monitor.name());
            unnamed -= configuration.monitors().containsKey(monitor.name()) ? 0 : 1;
            graves.bury(monitor, now);
            return false;
        }
        monitor.configure(settings(monitor.name()), now);
        return true;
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
