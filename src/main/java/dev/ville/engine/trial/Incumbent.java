package dev.ville.engine.trial;

import dev.ville.config.MonitorSettings;
import dev.ville.engine.series.Measured;
import dev.ville.engine.series.Score;
import dev.ville.engine.series.WatchedSeries;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a trial needs to know of its monitor and the served model. */
public interface Incumbent {
    MonitorSettings settings();

    /** Whether the epoch's samples carry a served model's output. */
    boolean exists();

    /** The versions that have made any of the last block of predictions. */
    Set<String> serving();

    /** Whether input looks misread in a way that could hide errors. */
    boolean mayBeMisread();

    /** The series of all samples under a further metric, or under the monitor's own loss for null; empty if it is gone. */
    Optional<WatchedSeries> series(@Nullable String metric);

    /** The served model's score on the same sample, under a further metric. */
    Score score(Measured measured, String metric);
}
