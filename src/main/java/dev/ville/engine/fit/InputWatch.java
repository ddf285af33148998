package dev.ville.engine.fit;

import dev.ville.config.MonitorSettings;
import dev.ville.model.Sample;
import dev.ville.model.Served;
import dev.ville.model.UnusableRecord;
import dev.ville.report.Count;
import dev.ville.state.Stored;
import dev.ville.state.Tally;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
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

    private MonitorSettings readUnder;
    private Reading reading;

    /** Null when something has changed since they were last worked out. */
    private @Nullable List<Suspicion> suspicions;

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
            suspicions = null;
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
        suspicions = null;
    }

    public void endInput() {
        ended = true;
        suspicions = null;
    }

    public Sample reconciled(Sample sample) {
        return habits.reconciled(sample, reading());
    }

    /** Takes a sample that counts, with the served model's output. */
    public void counted(Sample sample, Served output, boolean championAsked) {
        habits.noteSample(sample, output, reading());
        habits.noteChampion(championAsked);
        suspicions = null;
    }

    public void refused(Sample remains, UnusableRecord why) {
        habits.noteRefusal(remains, why, reading());
        suspicions = null;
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
        boolean counted = after.samples() > before.samples();
        boolean predicts = !record.lacksOutputs()
                || after.waiting() > before.waiting()
                || (counted && after.waiting() == before.waiting());
        Instant time = record.time();
        // A changed row keeps the time at which it was made, and a repeat that of its first.
        if (time != null
                && record.timed()
                && (predicts || counted)
                && kind != Sample.Kind.UPDATE
                && after.duplicates() == before.duplicates()) {
            habits.noteTime((finite || time.isBefore(now) ? time : now).toEpochMilli(), !predicts, reading());
        }
        suspicions = null;
        return doubted != hidesErrors();
    }

    public List<Suspicion> suspicions() {
        Reading current = reading();
        if (suspicions == null) {
            List<Suspicion> found = new ArrayList<>(0);
            Consumer<@Nullable Suspicion> add = suspicion -> {
                if (suspicion != null) {
                    found.add(suspicion);
                }
            };
            habits.suspicions(current, finite, add);
            // A file's labels may all come before its predictions.
            if (!finite || ended) {
                boolean defaults = readUnder.labelsOrDefaults().defaultLabel() != null;
                add.accept(matching.suspicion(
                        ended, defaults, !defaults || current.rate() ? share -> true : couldOverturn));
            }
            suspicions = found;
        }
        return suspicions;
    }

    public boolean hidesErrors() {
        for (Suspicion suspicion : suspicions()) {
            if (suspicion.hidesErrors()) {
                return true;
            }
        }
        return false;
    }
}
