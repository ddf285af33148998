package dev.ville.engine;

import dev.ville.config.Keys;
import dev.ville.config.MonitorSettings;
import dev.ville.engine.fit.InputWatch;
import dev.ville.engine.join.WaitQueue;
import dev.ville.engine.series.WatchedSeries;
import dev.ville.engine.training.Candidate;
import dev.ville.engine.training.Training;
import dev.ville.model.Sample;
import dev.ville.model.UnusableRecord;
import dev.ville.report.Alert;
import dev.ville.report.Backlog;
import dev.ville.report.Count;
import dev.ville.report.Freshness;
import dev.ville.report.MonitorStatus;
import dev.ville.state.Entries;
import dev.ville.state.Section;
import dev.ville.state.Sections;
import dev.ville.state.StateWriter;
import dev.ville.state.Store;
import dev.ville.state.Tally;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One model's series, incidents and posteriors, as a function of the events that its {@link Host} gives it in order. */
public final class Monitor {
    /** Each record also settles and forgets this many older ones, which is more than it adds. */
    private static final int WORK_PER_RECORD = 8;

    final Tally<UnusableRecord.Reason> rejected = new Tally<>(UnusableRecord.Reason.class);
    final Positions positions = new Positions();
    private final Entries entries;
    final Sections head = new Sections();
    private final String name;
    private final Tally<Count> counts = new Tally<>(Count.class);
    private final Setup setup;
    private final Silence silence;
    private final Scoreboard board;
    private final Intake intake;
    private final WaitQueue queue;

    Monitor(String name, Setup setup, Entries entries, Surroundings around, StateWriter writer, Instant now) {
        this.name = name;
        this.setup = setup;
        this.entries = entries;
        silence = new Silence(now);
        board = new Scoreboard(name, setup, entries, around, counts, this::hasSettled);
        intake = new Intake(
                setup,
                board,
                silence,
                counts,
                rejected,
                around.ids().of(Grave.space(name, setup.birth().life())),
                writer,
                around.finite());
        queue = intake.join.queue;
        head.with(Section.SILENCE, silence)
                .with(Section.COUNTS, counts)
                .with(Section.REJECTED, rejected)
                .with(Section.POSITIONS, positions);
        intake.join.storeIn(head);
        board.storeIn(head);
    }

    private boolean hasSettled(long upTo) {
        return queue.hasSettled(upTo);
    }

    void save(Store states, StateWriter writer) {
        board.tracks.beforeSaving();
        queue.beforeSaving();
        entries.save(states, writer, head);
    }

    /** Takes a record: a prediction, its label, or both. If it throws {@link UnusableRecord}, the record has been lost. */
    void take(Sample.Kind kind, Sample given, Moment moment) {
        board.tracks.releases.advanceTo(moment.now());
        Sample record = intake.join.ids.asStored(given);
        InputWatch.Before before = board.caveats.watch.before();
        try {
            intake.take(kind, record, moment.now());
        } catch (UnusableRecord e) {
            lose(kind, record, e, moment);
            throw e;
        }
        counts.add(Count.RECORDS);
        if (board.caveats.watch.taken(kind, record, before, moment.now())) {
            board.tracks.review(record.time());
        }
        queue.advance(moment.read(), WORK_PER_RECORD, intake.due(moment.now()));
    }

    /** Enters a record that was refused as a hole, or as a missing loss. */
    void lose(Sample.Kind kind, Sample remains, UnusableRecord why, Moment moment) {
        board.tracks.releases.advanceTo(moment.now());
        if (kind != Sample.Kind.REQUEST) {
            board.caveats.watch.refused(remains, why);
        }
        intake.rejections.lose(kind, intake.join.ids.asStored(remains), why, moment.now());
    }

    /** Counts a record that holds no sample, such as a tombstone. */
    void ignore() {
        counts.add(Count.RECORDS);
        counts.add(Count.IGNORED);
    }

    void countReread() {
        counts.add(Count.REREAD);
    }

    void activate(Candidate candidate) {
        board.activate(candidate);
    }

    /**
     * Lets the wall clock advance, and returns how many steps that took: 0 if the monitor is unchanged.
     *
     * @param caughtUp whether its silence is probably not just a backlog
     * @param backlog null if it has none
     * @param budget about the most steps to take
     * @param inTime whether there is time for more; a step may score a large network
     */
    int tick(Moment moment, boolean caughtUp, @Nullable Backlog backlog, int budget, BooleanSupplier inTime) {
        Instant now = moment.now();
        board.tracks.releases.advanceTo(now);
        int steps = 0;
        int taken;
        do {
            taken = queue.advanceWhenIdle(moment.read(), Math.min(WORK_PER_RECORD, budget - steps), intake.due(now));
            steps += taken;
        } while (taken >= WORK_PER_RECORD && steps < budget && inTime.getAsBoolean());
        steps += noteBacklog(backlog, now) ? 1 : 0;
        steps += caughtUp ? board.tracks.releases.tick() : 0;
        return steps + (caughtUp && now.isAfter(staleAt()) && raiseStale(now) ? 1 : 0);
    }

    /** Returns whether that may have changed its status. */
    boolean noteBacklog(@Nullable Backlog backlog, Instant now) {
        return board.caveats.noteBacklog(backlog != null && backlog.isLong(now) ? backlog : null, now);
    }

    /** No more labels will come. They were exported at {@code asOf}, if that is known. */
    void endWaits(@Nullable Instant asOf, Instant now) {
        intake.join.endWaits(asOf, intake.due(now));
    }

    /** No more will come. The monitor is stale if its predictions went on long after its last label. */
    void endInput(@Nullable Instant asOf, Instant now) {
        endWaits(asOf, now);
        board.caveats.endInput();
        if (settings().labels() != null) {
            Duration allowed = settings()
                    .get(Keys.STALE_AFTER)
                    .plusSeconds(Math.round(intake.join.delay().longest()));
            board.tracks.releases.endInput(allowed);
            silence.staleByPredictions(allowed, queue.reached()).ifPresent(time -> {
                silence.wentStale(time);
                raiseStale(time);
            });
        }
    }

    private boolean raiseStale(Instant time) {
        return board.series.whole().incidents.raise(Alert.Kind.STALE, time);
    }

    private Instant staleAt() {
        return silence.staleAt(settings().get(Keys.STALE_AFTER));
    }

    void startEpoch(String reason, Instant now) {
        board.startEpoch(reason, settings(), now);
        leavePendingBehind();
    }

    /** Adopts the settings, in a new epoch if the series' claims depend on what changed. */
    void configure(MonitorSettings next, Instant now) {
        if (board.configure(next, now)) {
            leavePendingBehind();
        }
        intake.configure(next);
    }

    private void leavePendingBehind() {
        queue.startEpoch();
        board.tracks.forEach(track -> track.caveats.held.clear());
    }

    boolean hasUnsavedParts() {
        return entries.hasChanges();
    }

    boolean hasPosteriors() {
        return board.training.hasPosteriors();
    }

    Caveats caveats() {
        return board.caveats;
    }

    Setup.Birth birth() {
        return setup.birth();
    }

    /** Closes its incidents, and returns all that a later monitor of its name must know. */
    Grave end(@Nullable Grave earlier, Instant now) {
        board.tracks.end(now, "the monitor was deleted");
        Training.Numbering numbering = board.training.numbering();
        boolean trained = settings().trainer() != null || numbering.jobs() > 0;
        return new Grave(
                name,
                earlier,
                setup.birth().life() + 1,
                setup.epoch().number(),
                numbering,
                trained ? Math.min(numbering.index() + 1, settings().get(Keys.TRAIN_HISTORY)) : 0,
                positions);
    }

    /** So that nothing of a deleted monitor, be it a record read again or a late posterior, is credited to this one. */
    void succeed(Grave grave) {
        positions.succeed(grave.positions);
        board.training.succeed(grave.numbering);
    }

    public String name() {
        return name;
    }

    public MonitorSettings settings() {
        return setup.settings();
    }

    /** How many predictions of a finite source got no label, with no telling whether their wait was over. */
    public long endedBlindly() {
        return queue.endedBlindly();
    }

    /** What the outlooks have learned, as the key {@code outlook-cells} takes it: by metric, with the monitor's own under "". */
    public Map<String, List<String>> outlookCells() {
        return board.tracks.stream()
                .filter(track -> track.settings().hasOutlook())
                .collect(Collectors.toMap(Track::key, track -> track.forecaster.texts()));
    }

    public MonitorStatus status() {
        Map<Count, Long> counted = new EnumMap<>(Count.class);
        counted.putAll(counts.counts());
        counted.put(Count.PENDING, counts.count(Count.WAITING) + queue.held());
        boolean joins =
                settings().labels() != null || counts.hasOccurred(Count.WAITING) || counts.hasOccurred(Count.UNMATCHED);
        WatchedSeries whole = board.series.whole();
        var sheet = StatusSheet.of(board.tracks);
        return new MonitorStatus(
                sheet.whole(),
                sheet.parts(),
                counted,
                rejected.counts(),
                joins ? intake.join.delay() : null,
                Stream.concat(
                                board.tracks.stream().flatMap(track -> track.warnings().stream()),
                                board.tracks.releases.warnings())
                        .distinct()
                        .toList(),
                silence.lastArrival(),
                new Freshness(whole.incidents.isFiring(Alert.Kind.STALE), staleAt()),
                board.caveats.backlog());
    }
}
