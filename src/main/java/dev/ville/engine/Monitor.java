package dev.ville.engine;

import dev.ville.config.Keys;
import dev.ville.config.LabelSettings;
import dev.ville.config.MonitorSettings;
import dev.ville.engine.join.LabelJoin;
import dev.ville.engine.series.WatchedSeries;
import dev.ville.engine.training.Candidate;
import dev.ville.model.Sample;
import dev.ville.model.UnusableRecord;
import dev.ville.report.Alert;
import dev.ville.report.Count;
import dev.ville.report.MonitorStatus;
import dev.ville.state.Entries;
import dev.ville.state.Section;
import dev.ville.state.Sections;
import dev.ville.state.StateWriter;
import dev.ville.state.Tally;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.OptionalLong;

/**
 * One model's series, incidents and posteriors, as a function of the events that its {@link Host} gives it in order.
 *
 * <p>A record goes one way: the {@link LabelJoin} says which sample it makes, the {@link Measurer} works out that sample's
 * losses, and the {@link Scoreboard} takes them and sends what follows. Only the measuring refuses values, and the join's
 * step is committed after it, so a method that throws {@link UnusableRecord} has changed nothing and sent nothing.
 */
public final class Monitor {
    /** Each record also settles and forgets this many older ones, which is more than it adds. */
    private static final int WORK_PER_RECORD = 8;

    final Tally<UnusableRecord.Reason> rejected = new Tally<>(UnusableRecord.Reason.class);
    final Positions positions = new Positions();
    final Entries entries;
    final Sections head = new Sections();

    private final String name;
    private final Tally<Count> counts = new Tally<>(Count.class);
    private final Setup setup;
    private final Silence silence;
    private final LabelJoin join;
    private final Scoreboard board;
    private Measurer measurer;

    Monitor(String name, Setup setup, Entries entries, Surroundings around, StateWriter writer, Instant now) {
        this.name = name;
        this.setup = setup;
        this.entries = entries;
        silence = new Silence(now);
        join = new LabelJoin(around.ids().of(name), writer, counts, setup.settings());
        measurer = new Measurer(setup.settings());
        board = new Scoreboard(name, setup, entries, around, counts);
        head.with(Section.SILENCE, silence)
                .with(Section.COUNTS, counts)
                .with(Section.REJECTED, rejected)
                .with(Section.POSITIONS, positions);
        join.storeIn(head);
        board.storeIn(head);
    }

    /** Takes a record: a prediction, its label, or both. */
    void take(Sample.Kind kind, Sample record, Moment moment) {
        Instant now = moment.now();
        if (kind == Sample.Kind.UPDATE) {
            requireId(record, "a changed row, which would otherwise count twice,");
        }
        if (kind == Sample.Kind.SNAPSHOT && (record.id() == null || join.hasForgotten())) {
            // There is no telling whether the row was counted before.
            counts.add(Count.IGNORED);
        } else if (kind == Sample.Kind.REQUEST) {
            takeRequest(record, now);
        } else if (kind == Sample.Kind.LABEL || isOnlyALabel(record)) {
            takeLabel(record.answer(), now);
        } else {
            takePrediction(record, now);
        }
        counts.add(Count.RECORDS);
        join.advance(moment.read(), WORK_PER_RECORD, due(now));
    }

    /** Where no labels are configured, a record that lacks a prediction is more likely misread, unless its id is known. */
    private boolean isOnlyALabel(Sample record) {
        return record.label() != null
                && !measurer.isServed(record, board.champion())
                && (record.features().isEmpty() || board.hasServedSubject())
                && (settings().labels() != null || (record.id() != null && join.knows(record.id())));
    }

    private void takePrediction(Sample record, Instant now) {
        boolean answered = measurer.isAnswered(record);
        if (!answered) {
            measurer.check(record);
            if (settings().labels() == null && (record.id() == null || !measurer.isServed(record, board.champion()))) {
                counts.add(Count.UNLABELLED);
                return;
            }
            requireId(record, "a prediction that waits for its label");
        }
        LabelJoin.Step step = join.prediction(record, answered, now.toEpochMilli());
        if (answered && !record.equals(step.sample())) {
            measurer.check(record);
        }
        follow(step, now);
    }

    private void takeLabel(Sample answer, Instant now) {
        requireId(answer, "a label without its prediction");
        measurer.check(answer);
        if (measurer.isAnswered(answer)) {
            follow(join.label(answer, now.toEpochMilli()), now);
        } else {
            counts.add(Count.IGNORED);
        }
    }

    private void takeRequest(Sample request, Instant now) {
        if (settings().trainer() == null && settings().get(Keys.SEGMENT_BY).isEmpty()) {
            counts.add(Count.IGNORED);
        } else {
            requireId(request, "a request");
            join.request(request, now.toEpochMilli());
        }
    }

    private static void requireId(Sample record, String what) {
        if (record.id() == null) {
            throw new UnusableRecord(
                    UnusableRecord.Reason.MISSING_FIELD, what + " needs an id (name its field with --id)");
        }
    }

    private void follow(LabelJoin.Step step, Instant now) {
        Measured measured = step.sample() == null ? null : measure(step.sample());
        step.commit().run();
        if (measured == null || step.outcome() == LabelJoin.Outcome.WAITS) {
            return;
        }
        if (step.outcome() == LabelJoin.Outcome.READY) {
            board.add(measured, now);
        }
        // A posterior never speaks for the user's model: not by its losses, and not by keeping the monitor fresh.
        if (measured.served() || !board.hasServedSubject()) {
            silence.heard(measured.sample(), now);
            board.whole().incidents.calm(Alert.Kind.STALE, now, 1);
        }
    }

    private Measured measure(Sample sample) {
        Measured measured = measurer.measure(sample, board.champion());
        board.requireFit(sample);
        return measured;
    }

    /** A sample that has waited is measured under the settings of the time when it counts. */
    private LabelJoin.Receiver due(Instant now) {
        return (sample, answered) -> {
            LabelSettings labels = settings().labelsOrDefaults();
            if (!answered) {
                counts.add(Count.UNLABELLED);
            }
            Measured measured;
            try {
                measured = measure(answered ? sample : sample.answered(labels.defaultLabel(), null));
            } catch (UnusableRecord e) {
                // The settings changed while it waited, or its default label takes its loss out of range.
                rejected.add(e.reason());
                return;
            }
            if (answered || labels.defaultLabel() != null) {
                board.add(measured, now);
            } else if (labels.worstCase()) {
                board.addWorstCase(measured, now);
            }
        };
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
     * @param budget about the most steps to take
     */
    int tick(Moment moment, boolean caughtUp, int budget) {
        Instant now = moment.now();
        int steps = join.advanceWhenIdle(moment.read(), budget, due(now));
        return steps + (caughtUp && now.isAfter(staleAt()) && raiseStale(now) ? 1 : 0);
    }

    void endWaits(Instant now) {
        join.endWaits(due(now));
    }

    /** No more will come. The monitor is stale if its predictions went on long after its last label. */
    void endInput(Instant now) {
        endWaits(now);
        if (settings().labels() != null) {
            Duration allowed = settings()
                    .get(Keys.STALE_AFTER)
                    .plusSeconds(Math.round(join.delay().longest()));
            silence.staleByPredictions(allowed, join.reached()).ifPresent(this::raiseStale);
        }
    }

    private boolean raiseStale(Instant time) {
        return board.whole().incidents.raise(Alert.Kind.STALE, time, OptionalLong.empty());
    }

    private Instant staleAt() {
        return silence.staleAt(settings().get(Keys.STALE_AFTER));
    }

    void startEpoch(String reason, Instant now) {
        board.startEpoch(reason, settings(), now);
    }

    /** Adopts the settings, in a new epoch if the series' claims depend on what changed. */
    void configure(MonitorSettings next, Instant now) {
        board.configure(next, now);
        join.configure(next);
        measurer = new Measurer(next);
    }

    public String name() {
        return name;
    }

    public MonitorSettings settings() {
        return setup.settings();
    }

    public MonitorStatus status() {
        Map<Count, Long> counted = counts.counts();
        boolean joins = settings().labels() != null
                || counted.containsKey(Count.WAITING)
                || counted.containsKey(Count.UNMATCHED);
        return new MonitorStatus(
                board.whole().status(),
                board.parts().map(WatchedSeries::status).toList(),
                counted,
                rejected.counts(),
                joins ? join.delay() : null,
                board.warnings(),
                silence.lastArrival(),
                staleAt());
    }
}
