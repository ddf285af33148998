package dev.ville.engine;

import dev.ville.engine.join.Ledger;
import dev.ville.model.Sample;
import dev.ville.state.Entries;
import dev.ville.state.Section;
import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import dev.ville.state.Stored;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a monitor knows of one version besides its series: whether it is still in use, and whether its labels still come. */
final class Release implements Stored {
    final String name;
    final long serial;

    /** When it last had a prediction, a sample or a hole, by the wall clock. */
    Instant active;

    /** The place of its last prediction among all of the monitor's. */
    long lastPrediction;

    /** Nothing of its own waits once the queue has settled up to here. */
    long pendingUpTo;

    /** Null unless it is stale. */
    @Nullable
    Instant staleSince;

    /** How many of its predictions have got a real label, and how many the default one. */
    long labelled;

    long defaulted;

    private final Silence silence;

    /** For a finite source, which is not saved: the latest own time of its predictions. */
    private long reached = Ledger.NO_TIME;

    Release(String name, long serial, Instant now) {
        this.name = name;
        this.serial = serial;
        active = now;
        silence = new Silence(now);
    }

    String key() {
        return Entries.RELEASE + serial;
    }

    void predicted(Sample prediction, long place, long upTo) {
        lastPrediction = place;
        pendingUpTo = Math.max(pendingUpTo, upTo);
        if (prediction.time() != null) {
            reached = Math.max(reached, prediction.time().toEpochMilli());
        }
    }

    /** One of its predictions has got a real label. */
    void heard(Sample sample, Instant now) {
        silence.heard(sample, now);
        staleSince = null;
        labelled++;
    }

    /**
     * Returns whether it has just gone stale. One that has no figures has none to be old, however long its first label takes.
     */
    boolean goesStale(Duration allowed, boolean hasFigures, Instant now) {
        boolean goes = staleSince == null && hasFigures && now.isAfter(silence.staleAt(allowed));
        staleSince = goes ? silence.staleAt(allowed) : staleSince;
        return goes;
    }

    /** For a source with no wall clock. It is stale if its predictions went on long after its last label, or it never had one. */
    void endInput(Duration allowed, boolean hasFigures, Instant now) {
        boolean onlyDefaults = hasFigures && silence.lastArrival() == null;
        Instant last = reached == Ledger.NO_TIME ? now : Instant.ofEpochMilli(reached);
        staleSince = onlyDefaults
                ? last
                : silence.staleByPredictions(allowed, reached).orElse(null);
    }

    @Override
    public void save(StateWriter out) {
        out.section(Section.NAME, to -> to.text(name))
                .section(
                        Section.RELEASE,
                        to -> silence.save(to.time(active)
                                .whole(lastPrediction)
                                .whole(pendingUpTo)
                                .time(staleSince)
                                .whole(labelled)
                                .whole(defaulted)));
    }

    static Release restore(long serial, StateReader in) {
        var release = new Release(in.section(Section.NAME, StateReader::text), serial, Instant.EPOCH);
        return in.section(Section.RELEASE, from -> from.into(release));
    }

    @Override
    public void load(StateReader in) {
        active = Objects.requireNonNull(in.time());
        lastPrediction = in.whole();
        pendingUpTo = in.whole();
        staleSince = in.time();
        labelled = in.whole();
        defaulted = in.whole();
        silence.load(in);
    }
}
