package dev.ville.config;

import dev.ville.bounds.LossRange;
import dev.ville.bounds.SeriesSettings;
import dev.ville.model.LimitedLoss;
import dev.ville.model.LossSettings;
import dev.ville.model.Served;
import dev.ville.model.UnusableRecord;
import dev.ville.model.posterior.Recipe;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that shapes what one monitor computes: the values of the stored {@link Keys}, which fit together. Immutable. */
public final class MonitorSettings {
    private final Choices choices;
    private final boolean orderIsImplied;
    private final LossSettings loss;
    private final LimitedLoss limited;
    private final SeriesSettings series;
    private final LabelSettings labels;
    private final @Nullable TrainerSettings trainer;

    /** These three are asked for with every sample. */
    private final @Nullable String champion;

    private final List<String> segmentBy;
    private final boolean labelsComeApart;

    /** Throws {@link IllegalArgumentException} if the values do not fit together. */
    public MonitorSettings(Choices given) {
        orderIsImplied = !given.byName().containsKey(Keys.ORDER.name())
                && given.get(Keys.MISSING).equals(LabelSettings.WORST_CASE);
        // Bounds that hold whatever is missing would still be wrong if errors were labelled sooner.
        choices = (orderIsImplied ? given.with(Keys.ORDER, LabelSettings.PREDICTION) : given).stored();
        loss = new LossSettings(
                get(Keys.LOSS),
                find(Keys.MAX_LOSS),
                find(Keys.CLIP),
                find(Keys.RMS_LIMIT),
                get(Keys.ALPHA),
                get(Keys.CUTOFF),
                find(Keys.POSITIVE_CLASS));
        limited = Conflict.between(() -> new LimitedLoss(loss), Keys.RMS_LIMIT, Keys.CLIP, Keys.MAX_LOSS, Keys.LOSS);
        series = Conflict.between(
                () -> SeriesSettings.builder(limited.range())
                        .threshold(find(Keys.THRESHOLD))
                        .delta(get(Keys.DELTA))
                        .window(get(Keys.WINDOW))
                        .fastAlarm(get(Keys.ALARM).equals("fast"))
                        .allowance(find(Keys.ALLOWANCE))
                        .build(),
                Keys.RMS_LIMIT,
                Keys.THRESHOLD,
                Keys.CLIP,
                Keys.MAX_LOSS,
                Keys.LOSS);
        champion = find(Keys.CHAMPION);
        labelsComeApart = get(Keys.LABELS);
        segmentBy = get(Keys.SEGMENT_BY);
        labels = new LabelSettings(get(Keys.WAIT), get(Keys.ORDER), get(Keys.MISSING));
        trainer = get(Keys.TRAINER)
                ? new TrainerSettings(
                        get(Keys.TRAIN_EVERY), get(Keys.TRAIN_HISTORY), new Recipe(choices.each(Keys.RECIPE)))
                : null;
        if (trainer != null) {
            checkTrainer(trainer.recipe());
        }
        if (labelsComeApart) {
            checkLabels();
        }
    }

    public @Nullable String champion() {
        return champion;
    }

    public List<String> segmentBy() {
        return segmentBy;
    }

    private void checkTrainer(Recipe recipe) {
        var unused = Conflict.between(limited::trainable, Keys.TRAINER, Keys.LOSS, Keys.RMS_LIMIT);
        try {
            var unusedRecipe = recipe.completed(loss);
        } catch (Recipe.Unsuitable e) {
            throw new Conflict(
                    String.valueOf(e.getMessage()),
                    Objects.requireNonNull(Keys.RECIPE.get(e.key())),
                    Keys.TRAINER,
                    Keys.LOSS);
        }
    }

    private void checkLabels() {
        if (labels.worstCase() && limited.range() instanceof LossRange.Unbounded) {
            throw new Conflict(
                    "missing: worst-case needs a bounded loss; set clip or max-loss",
                    Keys.MISSING,
                    Keys.RMS_LIMIT,
                    Keys.LOSS);
        }
        if (idHorizon().compareTo(labels.patience()) < 0) {
            throw new Conflict(
                    "id-horizon must be at least as long as the labels' wait", Keys.ID_HORIZON, Keys.WAIT, Keys.LABELS);
        }
        try {
            limited.measure(Served.NOTHING, labels.defaultLabel());
        } catch (UnusableRecord e) {
            throw new Conflict("missing gives a label that cannot be used: " + e.detail(), Keys.MISSING, Keys.LOSS);
        }
    }

    /** For a key that has a default. */
    public <T> T get(Key<T> key) {
        return choices.get(key);
    }

    public <T> @Nullable T find(Key<T> key) {
        return choices.find(key);
    }

    public Choices choices() {
        return choices;
    }

    public LossSettings loss() {
        return loss;
    }

    public LimitedLoss limitedLoss() {
        return limited;
    }

    public SeriesSettings series() {
        return series;
    }

    /** Null if the monitor is not trained. */
    public @Nullable TrainerSettings trainer() {
        return trainer;
    }

    /** Null if none are configured. */
    public @Nullable LabelSettings labels() {
        return labelsComeApart ? labels : null;
    }

    /** Where none are configured, predictions that have an id wait by the defaults. */
    public LabelSettings labelsOrDefaults() {
        return labels;
    }

    /** By default twice the wait, so that a late label is known for one, and never less than for the default wait. */
    public Duration idHorizon() {
        Duration usual = Objects.requireNonNull(Keys.WAIT.byDefault());
        return Objects.requireNonNullElse(
                find(Keys.ID_HORIZON),
                Collections.max(List.of(usual, labels.patience())).multipliedBy(2));
    }

    /** Whether a key of this kind has another value in {@code next}. */
    public boolean changes(Key.Change kind, MonitorSettings next) {
        return changed(next).anyMatch(key -> key.change() == kind);
    }

    /** Why the series cannot go on under {@code next}, in words; empty if they can. */
    public Optional<String> reasonForEpoch(MonitorSettings next) {
        return changed(next)
                .filter(key -> startsEpoch(key, next))
                .map(key -> key.word() + " changed from " + Key.text(find(key)) + " to " + Key.text(next.find(key)))
                .reduce((first, second) -> first + "; " + second);
    }

    /** An order that nobody chose is taken in place, so that an upgrade erases no sums. */
    private boolean startsEpoch(Key<?> key, MonitorSettings next) {
        if (key.change() == Key.Change.EPOCH_IF_UNBOUNDED) {
            return series.range() instanceof LossRange.Unbounded;
        }
        return key.change().startsEpoch() && !(key.equals(Keys.ORDER) && next.orderIsImplied);
    }

    private Stream<Key<?>> changed(MonitorSettings next) {
        return Keys.all().stream().filter(key -> !Objects.equals(find(key), next.find(key)));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof MonitorSettings settings && choices.equals(settings.choices);
    }

    @Override
    public int hashCode() {
        return choices.hashCode();
    }

    @Override
    public String toString() {
        return new TreeMap<>(choices.byName()).toString();
    }
}
