package dev.ville.engine;

import dev.ville.config.Configuration;
import dev.ville.config.Keys;
import dev.ville.config.MonitorSettings;
import dev.ville.model.UnusableRecord;
import dev.ville.report.Epoch;
import dev.ville.state.Entries;
import dev.ville.state.StateWriter;
import dev.ville.state.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Holds monitors and gives them their events, alike for {@code serve} and {@code replay}. Its life is:
 *
 * <ol>
 *   <li>{@link #restore}, once for each stored entry. Nothing is written or sent, which Kafka does not allow yet.
 *   <li>{@link #start}.
 *   <li>Any number of {@link #adopt}, {@link #deliver} and {@link #tick}. A monitor takes today's settings, or is
 *       deleted, at its next record or within some ticks.
 *       Each call saves what it changed before it returns, unless {@linkplain Saves#defer that is deferred}.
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

    private static final int MOST_WOKEN_PER_TICK = 50;

    /** A tick settles or forgets about this many predictions and ids, so that it holds up no sample for long. */
    private static final int STEPS_PER_TICK = 20_000;

    /** After a start, samples that queued up get this long to show that a monitor was not silent. */
    private static final Duration GRACE = Duration.ofSeconds(30);

    private Configuration configuration;
    private int room;
    private final Surroundings around;
    private final StateWriter writer = new StateWriter();
    private final Residents monitors = new Residents(this::read);

    /** Monitors that are to be deleted, or whose settings or stored form are not today's. */
    private final Set<String> outdated = new LinkedHashSet<>();

    private final Saves saves;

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
        saves = new Saves(around.states(), writer);
    }

    /**
     * Lets monitors {@linkplain Residents sleep} in the store of states.
     *
     * @param mostAwake gives how many may be on the heap, of so many in all
     * @param leaving gets a last look at each that falls asleep, also during {@link #restore}
     */
    public void limitHeap(IntUnaryOperator mostAwake, Consumer<Monitor> leaving) {
        monitors.limit(mostAwake, monitor -> {
            saves.writeIfDue(monitor);
            leaving.accept(monitor);
        });
    }

    public Saves saves() {
        return saves;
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
            Monitor monitor = read(key, bytes);
            hold(monitor);
            if (monitor.hasUnsavedParts()
                    || isDeleted(key)
                    || !monitor.settings().equals(settings(key))) {
                outdated.add(key);
            }
            monitors.trim();
        }
    }

    private Monitor read(String name) {
        return read(
                name,
                Objects.requireNonNull(Objects.requireNonNull(around.states()).get(name)));
    }

    private Monitor read(String name, byte[] head) {
        MonitorSettings today = settings(name);
        var entries = new Entries(name, true);
        return entries.restore(Objects.requireNonNull(around.states()), head, in -> {
            Setup setup = Setup.restore(entries, stored -> stored.equals(today) ? today : stored);
            var restored = new Monitor(name, setup, entries, around, writer, Instant.EPOCH);
            restored.head.load(in);
            return restored;
        });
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
        Configuration before = configuration;
        configuration = next;
        room = nextRoom;
        unnamed = (int) monitors.names()
                .filter(name -> !next.monitors().containsKey(name))
                .count();
        monitors.names()
                .filter(name ->
                        isDeleted(name) || !before.monitor(name).settings().equals(settings(name)))
                .forEach(outdated::add);
    }

    /** Whether every monitor has taken today's settings. */
    public boolean isUpToDate() {
        return outdated.isEmpty();
    }

    /** Whether the monitor exists, and is not about to be deleted. */
    public boolean holds(String name) {
        return monitors.has(name) && !isDeleted(name);
    }

    private boolean isDeleted(String name) {
        return configuration
                .revision()
                .hasDeletedSince(name, monitors.birth(name).revision());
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
        monitors.trim();
        Monitor held = monitors.wake(name);
        Monitor monitor = held != null && update(held, now) ? held : null;
        if (origin != null && hasHad(name, monitor, origin)) {
            if (monitor != null) {
                monitor.countReread();
                save(monitor);
            }
            return false;
        }
        if (monitor != null && !monitor.caveats().hasLooked()) {
            monitor.noteBacklog(around.backlogs().apply(name), now);
        }
        var turn = new Turn(this, name, monitor, origin, now);
        try {
            record.accept(turn);
        } catch (UnusableRecord e) {
            turn.end();
            throw e;
        }
        turn.end();
        return true;
    }

    private boolean hasHad(String name, @Nullable Monitor monitor, Origin origin) {
        if (monitor != null) {
            return monitor.positions.covers(origin);
        }
        Grave grave = graves.find(name);
        return grave != null && grave.positions.covers(origin);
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
        requireStarted();
        ownerless.reach(configuration.revision().number());
        for (String name : outdated.stream().limit(MOST_PER_TICK).toList()) {
            Monitor monitor = Objects.requireNonNull(monitors.wake(name));
            if (update(monitor, now)) {
                save(monitor);
            }
            monitors.trim();
        }
        tick(monitors.awake().size(), monitors::nextAwake, now, caughtUp, inTime);
        tick(Math.min(monitors.asleep(), MOST_WOKEN_PER_TICK), monitors::wakeNext, now, caughtUp, inTime);
        monitors.trim();
        graves.sweep(name -> holds(name) && settings(name).trainer() != null, STEPS_PER_TICK, inTime);
    }

    private void tick(int most, Supplier<Monitor> next, Instant now, boolean caughtUp, BooleanSupplier inTime) {
        Duration running = Duration.between(requireStarted(), now);
        int left = STEPS_PER_TICK;
        for (int turns = most; left > 0 && turns > 0; turns--) {
            Monitor monitor = next.get();
            boolean heardOut = running.compareTo(GRACE) > 0
                    || running.compareTo(monitor.settings().get(Keys.STALE_AFTER)) > 0;
            int steps = outdated.contains(monitor.name())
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

    /** Those that are awake, in order of name. */
    public List<Monitor> monitors() {
        return monitors.awake().stream()
                .sorted(Comparator.comparing(Monitor::name))
                .toList();
    }

    /** The rejected records that belong to no monitor. */
    public Map<UnusableRecord.Reason, Long> strays() {
        return ownerless.strays();
    }

    void countStray(UnusableRecord.Reason reason) {
        ownerless.count(reason);
    }

    Monitor make(String name, Instant now) {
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
        monitors.add(monitor);
        unnamed += configuration.monitors().containsKey(monitor.name()) ? 0 : 1;
    }

    /** Returns false if the monitor is gone. */
    private boolean update(Monitor monitor, Instant now) {
        if (outdated.isEmpty() || !outdated.remove(monitor.name())) {
            return true;
        }
        if (isDeleted(monitor.name())) {
            monitors.remove(monitor);
            saves.forget(monitor);
            unnamed -= configuration.monitors().containsKey(monitor.name()) ? 0 : 1;
            graves.bury(monitor, now);
            return false;
        }
        monitor.configure(settings(monitor.name()), now);
        return true;
    }

    void save(Monitor monitor) {
        saves.changed(monitor);
        around.changed().accept(monitor);
    }

    Moment moment(String name, Instant now) {
        return new Moment(now, around.readUpTo().apply(name));
    }

    private MonitorSettings settings(String name) {
        return configuration.monitor(name).settings();
    }
}
