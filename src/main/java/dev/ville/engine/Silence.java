package dev.ville.engine;

import dev.ville.model.Sample;
import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import dev.ville.state.Stored;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** When a monitor last had a real label for its series. Default labels do not count, or they would hide that labels have stopped. */
final class Silence implements Stored {
    private static final long NEVER = Long.MIN_VALUE;

    private Instant quietSince;
    private boolean everHeard;

    /** Set only for a source with no wall clock, which is not saved. */
    private @Nullable Instant staleSince;

    /** The latest own time of a prediction that got its label. */
    private long labelledUpTo = NEVER;

    Silence(Instant start) {
        quietSince = start;
    }

    void heard(Sample sample, Instant now) {
        quietSince = now;
        everHeard = true;
        if (sample.time() != null) {
            labelledUpTo = Math.max(labelledUpTo, sample.time().toEpochMilli());
        }
    }

    @Nullable
    Instant lastArrival() {
        return everHeard ? quietSince : null;
    }

    Instant staleAt(Duration allowed) {
        return staleSince == null ? quietSince.plus(allowed) : staleSince;
    }

    void wentStale(Instant time) {
        staleSince = time;
    }

    /** For a source with no wall clock: when it went stale, if predictions have reached a time after that. */
    Optional<Instant> staleByPredictions(Duration allowed, long reached) {
        return labelledUpTo != NEVER && reached > labelledUpTo + allowed.toMillis()
                ? Optional.of(Instant.ofEpochMilli(labelledUpTo).plus(allowed))
                : Optional.empty();
    }

    @Override
    public void save(StateWriter out) {
        out.whole(quietSince.toEpochMilli()).whole(labelledUpTo).flag(everHeard);
    }

    @Override
    public void load(StateReader in) {
        quietSince = Instant.ofEpochMilli(in.whole());
        labelledUpTo = in.whole();
        everHeard = in.flag();
    }
}
