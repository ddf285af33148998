package dev.ville.engine.fit;

import dev.ville.config.MonitorSettings;
import dev.ville.model.Clues;
import dev.ville.model.Sample;
import dev.ville.model.Served;
import dev.ville.model.UnusableRecord;
import dev.ville.report.Count;
import dev.ville.report.Figures;
import dev.ville.state.Stored;
import dev.ville.state.Tally;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoublePredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The one place that judges whether a monitor's input is being misread. It is a function of what has been stored. */
public final class InputWatch {
    private final Matching matching;

    private final Supplier<MonitorSettings> settings;
    private final Tally<Count> counts;
    private final DoublePredicate couldOverturn;
    private final boolean finite;
    private Habits habits = new Habits();
    private boolean ended;

    /** For a finite source: the predictions since the last label. */
    private long unlabelledTail;

    /** Whether a finite source gave labels before any prediction, so that its samples keep the order of those. */
    private boolean labelsCameFirst;

    private MonitorSettings readUnder;
    private Reading reading;

    /** They are asked for after every sample, so working them out allocates nothing while there are none. */
    private final List<Suspicion> found = new ArrayList<>(0);

    private boolean stale = true;

    /** The counts that the join changes, to tell what became of a record. */
    public record Before(long duplicates, long waiting, long unmatched, long samples) {}

    /** {@code couldOverturn} says whether the verdict would change if this share of the samples had the top loss. */
    public InputWatch(
            Supplier<MonitorSettings> settings, Tally<Count> counts, DoublePredicate couldOverturn, boolean finite) {
        this.couldOverturn = couldOverturn;
        this.settings = settings;
        this.counts = counts;
        this.finite = finite;
        matching = new Matching(counts);
        readUnder = settings.get();
        reading = Reading.of(readUnder);
    }

    @SuppressWarnings("ReferenceEquality") // Comparing the values would cost more than all else here.
    private Reading reading() {
        if (readUnder != settings.get()) {
            readUnder = settings.get();
            reading = Reading.of(readUnder);
            stale = true;
        }
        return reading;
    }

    /** What outlasts epochs. */
    public Stored matching() {
        return matching;
    }

    /** The epoch's. */
    public Habits habits() {
        return habits;
    }

    public void startEpoch() {
        habits = new Habits();
        stale = true;
    }

    public void endInput() {
        ended = true;
        stale = true;
    }

    public Sample reconciled(Sample sample) {
        return habits.reconciled(sample, reading());
    }

    /** Takes a sample that counts, with the served model's output. */
    public void counted(Sample sample, Served output, boolean championAsked) {
        habits.noteSample(sample, output, reading());
        habits.noteChampion(championAsked);
        stale = true;
    }

    public void refused(Sample remains, UnusableRecord why) {
        habits.noteRefusal(remains, why, reading());
        stale = true;
    }

    public Before before() {
        return new Before(
                counts.count(Count.DUPLICATES),
                counts.count(Count.WAITING),
                counts.count(Count.UNMATCHED),
                counts.count(Count.SAMPLES));
    }

    /** Takes a record that the join has taken. Returns whether a doubt has begun or ended with it. */
    public boolean taken(Sample.Kind kind, Sample record, Before before, Instant now) {
        boolean doubted = hidesErrors();
        Before after = before();
        String id = record.id();
        if (id != null && after.unmatched() > before.unmatched()) {
            matching.unmatched(id);
        } else if (id != null && (!record.lacksOutputs() || after.waiting() < before.waiting())) {
            matching.known(id);
        }
        if (id != null && after.waiting() > before.waiting()) {
            matching.waits(id);
        }
        if (!finite) {
            matching.advance(reading().window());
        }
        // A changed row keeps the time at which it was made, and a repeat that of its first.
        if (kind != Sample.Kind.UPDATE && after.duplicates() == before.duplicates()) {
            noteTime(record, before, after, now);
        }
        habits.rival.note(record, reading());
        unlabelledTail = record.label() != null || after.samples() > before.samples()
                ? 0
                : unlabelledTail + (record.lacksOutputs() ? 0 : 1);
        stale = true;
        return doubted != hidesErrors();
    }

    private void noteTime(Sample record, Before before, Before after, Instant now) {
        boolean counted = after.samples() > before.samples();
        boolean predicts = !record.lacksOutputs()
                || after.waiting() > before.waiting()
                || (counted && after.waiting() == before.waiting());
        boolean first =
                finite && !predicts && counts.count(Count.PREDICTIONS) == 0 && after.unmatched() > before.unmatched();
        labelsCameFirst |= first;
        Clues.Time clue = record.timed() ? null : record.clues().time();
        Instant time = clue == null ? record.time() : clue.instant();
        if (time == null) {
            return;
        }
        long millis = (finite || time.isBefore(now) ? time : now).toEpochMilli();
        if (predicts && record.timed()) {
            habits.order.notePrediction(millis, reading().window());
        } else if (predicts) {
            habits.order.noteImplied(millis, clue, reading().window());
        } else if ((counted || first) && (record.timed() || clue == null)) {
            habits.order.noteLabel(millis, reading().window());
        }
    }

    public List<Suspicion> suspicions() {
        Reading current = reading();
        if (stale) {
            stale = false;
            found.clear();
            habits.addSuspicions(current, found);
            Suspicion.addTo(found, habits.order.suspicion(finite, labelsCameFirst));
            // A file's labels may all come before its predictions.
            if (!finite || ended) {
                boolean defaults = current.defaultsLabels();
                Suspicion.addTo(
                        found,
                        matching.suspicion(
                                ended, defaults, !defaults || current.rate() ? share -> true : couldOverturn));
            }
            Suspicion.addTo(found, ended ? endsUnlabelled() : null);
        }
        return found.isEmpty() ? List.of() : List.copyOf(found);
    }

    /** Such as a folder whose later files call the label something else. */
    private @Nullable Suspicion endsUnlabelled() {
        long samples = counts.count(Count.SAMPLES);
        return readUnder.labels() != null || samples == 0 || unlabelledTail < Math.max(Suspicion.MANY, samples / 4)
                ? null
                : new Suspicion(
                        false,
                        () -> "The last " + Figures.count(unlabelledTail, "prediction")
                                + " have no label, so the figures are about earlier ones. Check that the label's field has not changed its name.");
    }

    public boolean hidesErrors() {
        List<Suspicion> all = suspicions();
        return !all.isEmpty() && all.stream().anyMatch(Suspicion::hidesErrors);
    }
}
