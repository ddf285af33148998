package dev.ville.config;

import dev.ville.bounds.LossRange;
import dev.ville.bounds.SeriesSettings;
import dev.ville.model.LimitedLoss;
import dev.ville.model.LossSettings;
import dev.ville.model.Served;
import dev.ville.model.UnusableRecord;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * All that shapes what one monitor computes.
 *
 * @param trainer null if the monitor is not trained
 * @param labels null if none are configured; predictions that have an id then wait by the defaults
 * @param idHorizon how long an id is remembered
 * @param segmentBy the fields whose values make a segment
 * @param champion the model that others are compared with; null for the one so named, or else the first
 */
public record MonitorSettings(
        LossSettings loss,
        SeriesSettings series,
        Duration staleAfter,
        @Nullable TrainerSettings trainer,
        @Nullable LabelSettings labels,
        Duration idHorizon,
        List<String> segmentBy,
        int maxSegments,
        @Nullable String champion) {
    public static final Duration DEFAULT_STALE_AFTER = Duration.ofDays(1);
    public static final int DEFAULT_MAX_SEGMENTS = 100;

    private static final int MOST_SEGMENTS = 10_000;

    public MonitorSettings {
        var limited = new LimitedLoss(loss);
        if (!limited.range().equals(series.range())) {
            throw new IllegalArgumentException("the series' range is not that of the loss " + loss.name());
        }
        if (trainer != null) {
            var unused = limited.trainable();
            var unusedRecipe = trainer.recipe().completed(loss);
        }
        if (maxSegments < 1 || maxSegments > MOST_SEGMENTS) {
            throw new IllegalArgumentException("max-segments must lie between 1 and " + MOST_SEGMENTS);
        }
        if (labels != null) {
            check(labels, limited, idHorizon);
        }
    }

    private static void check(LabelSettings labels, LimitedLoss loss, Duration idHorizon) {
        if (labels.worstCase() && loss.range() instanceof LossRange.Unbounded) {
            throw new IllegalArgumentException("missing: worst-case needs a bounded loss; set clip or max-loss");
        }
        if (idHorizon.compareTo(labels.patience()) < 0) {
            throw new IllegalArgumentException("id-horizon must be at least as long as the labels' wait");
        }
        try {
            loss.measure(Served.NOTHING, labels.defaultLabel());
        } catch (UnusableRecord e) {
            throw new IllegalArgumentException("missing gives a label that cannot be used: " + e.detail(), e);
        }
    }

    /** Twice the wait, so that a late label is known for one, and never less than for the default wait. */
    public static Duration defaultIdHorizon(@Nullable LabelSettings labels) {
        Duration usual = LabelSettings.DEFAULTS.patience();
        return (labels == null || labels.patience().compareTo(usual) < 0 ? usual : labels.patience()).multipliedBy(2);
    }

    public LabelSettings labelsOrDefaults() {
        return labels == null ? LabelSettings.DEFAULTS : labels;
    }

    /** What differs in the settings that a series must fix beforehand; empty if it can go on. */
    public List<String> changesOfClaim(MonitorSettings next) {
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
        note(changes, "champion", champion, next.champion);
        note(
                changes,
                "missing",
                labelsOrDefaults().missing(),
                next.labelsOrDefaults().missing());
        note(
                changes,
                "order",
                labelsOrDefaults().order(),
                next.labelsOrDefaults().order());
        return changes;
    }

    private static void note(List<String> changes, String key, @Nullable Object before, @Nullable Object after) {
        if (!Objects.equals(before, after)) {
            changes.add(key + " changed from " + Objects.toString(before, "none") + " to "
                    + Objects.toString(after, "none"));
        }
    }
}
