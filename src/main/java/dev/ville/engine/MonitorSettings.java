package dev.ville.engine;

import dev.ville.bounds.SeriesSettings;
import dev.ville.model.LimitedLoss;
import dev.ville.model.LossSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * All that shapes what one monitor computes.
 *
 * @param trainer null if the monitor is not trained
 */
public record MonitorSettings(
        LossSettings loss,
        SeriesSettings series,
        Duration staleAfter,
        @Nullable TrainerSettings trainer) {
    public static final Duration DEFAULT_STALE_AFTER = Duration.ofDays(1);

    public MonitorSettings {
        var limited = new LimitedLoss(loss);
        if (!limited.range().equals(series.range())) {
            throw new IllegalArgumentException("the series' range is not that of the loss " + loss.name());
        }
        if (trainer != null) {
            var unused = limited.trainable();
        }
    }

    /** What differs in the settings that a series must fix beforehand; empty if it can go on. */
    List<String> changesOfClaim(MonitorSettings next) {
        List<String> changes = new ArrayList<>();
        note(changes, "loss", loss.name(), next.loss.name());
        note(changes, "max-loss", loss.maxLoss(), next.loss.maxLoss());
        note(changes, "clip", loss.clip(), next.loss.clip());
        note(changes, "rms-limit", loss.rmsLimit(), next.loss.rmsLimit());
        note(changes, "alpha", loss.alpha(), next.loss.alpha());
        note(changes, "cutoff", loss.cutoff(), next.loss.cutoff());
        note(changes, "positive-class", loss.positiveClass(), next.loss.positiveClass());
        note(changes, "threshold", series.threshold(), next.series.threshold());
        note(changes, "delta", series.delta(), next.series.delta());
        note(changes, "window", series.window(), next.series.window());
        return changes;
    }

    private static void note(List<String> changes, String key, @Nullable Object before, @Nullable Object after) {
        if (!Objects.equals(before, after)) {
            changes.add(key + " changed from " + Objects.toString(before, "none") + " to "
                    + Objects.toString(after, "none"));
        }
    }
}
