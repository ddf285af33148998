package dev.ville.engine;

import dev.ville.config.LabelSettings;
import dev.ville.config.MonitorSettings;
import dev.ville.engine.join.LabelJoin;
import dev.ville.engine.join.Ledger;
import dev.ville.engine.series.WatchedSeries;
import dev.ville.engine.training.Candidate;
import dev.ville.model.Sample;
import dev.ville.model.UnusableRecord;
import dev.ville.report.Alert;
import dev.ville.report.Count;
import dev.ville.report.MonitorStatus;
import dev.ville.state.StateBytes;
import dev.ville.state.Tally;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.OptionalLong;

/**
 * One model's series, incidents and posteriors, as a function of the events that it is given in order. Each method
 * takes the wall clock's time. One that throws {@link UnusableRecord} has changed nothing and sent nothing.
 */
public final class Monitor {
    /** Each record also settles and forgets this many older ones, which is more than it adds. */
    private static final int WORK_PER_RECORD = 8;

    private final String name;
    private final Tally<Count> counts = new Tally<>(Count.class);
    private final Tally<UnusableRecord.Reason> rejected = new Tally<>(UnusableRecord.Reason.class);
    private final Positions positions = new Positions();
    private final Measurements measurements;
    private final LabelJoin join;

    /** The time of the event in hand. */
    private Instant now;

    /** Not saved. A file has no queue. */
    private long readUpTo = Long.MAX_VALUE;

    private Instant quietSince;
    private boolean everHeard;

    /** The latest own time of a prediction that got its label. */
    private long labelledUpTo = Ledger.NO_TIME;

    public Monitor(String name, MonitorSettings settings, Instant now, Surroundings around) {
        this.name = name;
        this.now = now;
        quietSince = now;
        measurements = new Measurements(name, settings, around, counts);
        join = new LabelJoin(around.ids().of(name), counts, new Joined());
        join.configure(settings);
    }

    /** Takes a record: a prediction, its label, or both. */
    public void take(Sample.Kind kind, Sample record, Instant time) {
        now = time;
        if (kind == Sample.Kind.UPDATE) {
            requireId(record, "a changed row, which would otherwise count twice,");
        }
        if (kind == Sample.Kind.SNAPSHOT && (record.id() == null || join.hasForgotten())) {
            // There is no telling whether the row was counted before.
            counts.add(Count.IGNORED);
        } else if (kind == Sample.Kind.REQUEST) {
            takeRequest(record);
        } else if (kind == Sample.Kind.LABEL || isOnlyALabel(record)) {
            takeLabel(record.answer());
        } else {
            takePrediction(record);
        }
        counts.add(Count.RECORDS);
        join.advance(read(), WORK_PER_RECORD);
    }

    /** Where no labels are configured, a record that lacks a prediction is more likely misread, unless its id is known. */
    private boolean isOnlyALabel(Sample record) {
        return record.label() != null
                && !measurements.isServed(record)
                && (record.features().isEmpty() || measurements.hasServedSubject())
                && (settings().labels() != null || (record.id() != null && join.knows(record.id())));
    }

    private void takePrediction(Sample record) {
        boolean answered = measurements.isAnswered(record);
        if (!answered && settings().labels() == null && (record.id() == null || !measurements.isServed(record))) {
            counts.add(Count.UNLABELLED);
            return;
        }
        if (!answered) {
            requireId(record, "a prediction that waits for its label");
        }
        join.prediction(record, answered, now.toEpochMilli());
    }

    private void takeLabel(Sample answer) {
        requireId(answer, "a label without its prediction");
        if (measurements.isAnswered(answer)) {
            join.label(answer, now.toEpochMilli());
        } else {
            counts.add(Count.IGNORED);
        }
    }

    private void takeRequest(Sample request) {
        if (settings().trainer() == null && settings().segmentBy().isEmpty()) {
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

    private final class Joined implements LabelJoin.Sink {
        @Override
        public void check(Sample sample) {
            measurements.check(sample);
        }

        @Override
        public void labelled(Sample sample) {
            if (measurements.speaksForSeries(sample)) {
                quietSince = now;
                everHeard = true;
                if (sample.time() != null) {
                    labelledUpTo = Math.max(labelledUpTo, sample.time().toEpochMilli());
                }
                measurements.whole().incidents.calm(Alert.Kind.STALE, now, 1);
            }
        }

        @Override
        public void release(Sample sample, boolean answered) {
            LabelSettings labels = settings().labelsOrDefaults();
            Sample filled = answered ? sample : sample.answered(labels.defaultLabel(), null);
            if (!answered) {
                counts.add(Count.UNLABELLED);
            }
            try {
                measurements.check(filled);
            } catch (UnusableRecord e) {
                // The settings changed while it waited, or its default label takes its loss out of range.
                rejected.add(e.reason());
                return;
            }
            if (answered || labels.defaultLabel() != null) {
                measurements.measure(filled, now);
            } else if (labels.worstCase()) {
                measurements.measureWorstCase(sample, now);
            }
        }
    }

    /** Later records may still be queued, and hold a label or a repeat: no wait ends and no id is forgotten after this time. */
    public void inputsReadUpTo(Instant time) {
        readUpTo = time.toEpochMilli();
    }

    private long read() {
        return Math.min(now.toEpochMilli(), readUpTo);
    }

    /** Counts the record and returns true if it has had its turn before. It must then change nothing else. */
    public boolean skipIfReread(Origin record) {
        boolean reread = positions.covers(record);
        if (reread) {
            counts.add(Count.REREAD);
        }
        return reread;
    }

    /** The record has had its turn, whether it was taken or rejected. */
    public void noteRead(Origin record) {
        positions.add(record);
    }

    /** Counts a record that holds no sample, such as a tombstone. */
    public void ignore() {
        counts.add(Count.RECORDS);
        counts.add(Count.IGNORED);
    }

    public void countRejected(UnusableRecord.Reason reason) {
        rejected.add(reason);
    }

    /** Starts to score a job's result, from the next sample on. */
    public void activate(Candidate candidate) {
        measurements.activate(candidate);
    }

    /**
     * Lets the wall clock advance, and returns how many steps that took: 0 if the monitor is unchanged.
     *
     * @param caughtUp whether its silence is probably not just a backlog
     * @param budget about the most steps to take
     */
    public int tick(Instant time, boolean caughtUp, int budget) {
        now = time;
        int steps = join.advanceWhenIdle(read(), budget);
        return steps + (caughtUp && now.isAfter(staleAt()) && raiseStale(now) ? 1 : 0);
    }

    /** For a source with no wall clock: ends every wait. */
    public void endWaits() {
        join.endWaits();
    }

    /** For a source with no wall clock: the monitor is stale if its predictions went on long after its last label. */
    public void judgeStalenessByPredictions() {
        Duration allowed =
                settings().staleAfter().plusSeconds(Math.round(join.delay().longest()));
        if (labelledUpTo != Ledger.NO_TIME && join.reached() > labelledUpTo + allowed.toMillis()) {
            raiseStale(Instant.ofEpochMilli(labelledUpTo).plus(allowed));
        }
    }

    private boolean raiseStale(Instant time) {
        return measurements.whole().incidents.raise(Alert.Kind.STALE, time, OptionalLong.empty());
    }

    private Instant staleAt() {
        return quietSince.plus(settings().staleAfter());
    }

    public void startEpoch(String reason, Instant time) {
        measurements.startEpoch(reason, settings(), time);
    }

    /** Adopts the settings, in a new epoch if the series' claims depend on what changed. */
    public void configure(MonitorSettings next, Instant time) {
        measurements.configure(next, time);
        join.configure(next);
    }

    public String name() {
        return name;
    }

    public MonitorSettings settings() {
        return measurements.settings();
    }

    public MonitorStatus status() {
        Map<Count, Long> counted = counts.counts();
        boolean joins = settings().labels() != null
                || counted.containsKey(Count.WAITING)
                || counted.containsKey(Count.UNMATCHED);
        return new MonitorStatus(
                measurements.whole().status(),
                measurements.parts().map(WatchedSeries::status).toList(),
                counted,
                rejected.counts(),
                joins ? join.delay() : null,
                measurements.warnings(),
                everHeard ? quietSince : null,
                staleAt());
    }

    /** Writes all but the name and the settings. What has keys of its own goes to the store. */
    public void save(ByteBuffer out) {
        out.putLong(quietSince.toEpochMilli()).putLong(labelledUpTo);
        StateBytes.putFlag(out, everHeard);
        counts.save(out);
        rejected.save(out);
        positions.save(out);
        join.save(out);
        measurements.save(out);
    }

    /** Continues a saved monitor, under the settings that it had. */
    public static Monitor load(String name, MonitorSettings settings, ByteBuffer in, Surroundings around) {
        var monitor = new Monitor(name, settings, Instant.ofEpochMilli(in.getLong()), around);
        monitor.labelledUpTo = in.getLong();
        monitor.everHeard = StateBytes.flag(in);
        monitor.counts.load(in);
        monitor.rejected.load(in);
        monitor.positions.load(in);
        monitor.join.load(in);
        monitor.measurements.load(in);
        return monitor;
    }
}
