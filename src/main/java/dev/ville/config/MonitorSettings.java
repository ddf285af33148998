package dev.ville.config;

import dev.ville.bounds.LossRange;
import dev.ville.bounds.SeriesSettings;
import dev.ville.model.Served;
import dev.ville.model.UnusableRecord;
import dev.ville.model.loss.Guess;
import dev.ville.model.loss.LimitedLoss;
import dev.ville.model.loss.Loss;
import dev.ville.model.loss.LossSettings;
import dev.ville.model.loss.Metric;
import dev.ville.model.loss.Ranking;
import dev.ville.model.posterior.Recipe;
import dev.ville.report.Figures;
import dev.ville.report.Goal;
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
    private final @Nullable Goal goal;
    private final List<MonitorSettings> furtherMetrics;
    private final boolean outlook;

    /** These three are asked for with every sample. */
    private final @Nullable String champion;

    private final List<String> segmentBy;
    private final boolean labelsComeApart;

    /** Throws {@link IllegalArgumentException} if the values do not fit together. */
    public MonitorSettings(Choices given) {
        this(MetricChoices.completed(given), false);
    }

    /** With {@code further}, the choices name one metric, and these are its settings. */
    private MonitorSettings(Choices given, boolean further) {
        orderIsImplied = !given.byName().containsKey(Keys.ORDER.name())
                && given.get(Keys.MISSING).equals(LabelSettings.WORST_CASE);
        // Bounds that hold whatever is missing would still be wrong if errors were labelled sooner.
        choices = (orderIsImplied ? given.with(Keys.ORDER, LabelSettings.PREDICTION) : given).stored();
        List<MetricChoice> metrics = Objects.requireNonNullElse(find(Keys.METRICS), List.of());
        MetricChoice own = metrics.stream()
                .filter(metric -> further || metric.goal().main())
                .findFirst()
                .orElse(null);
        goal = own == null ? null : own.goal();
        loss = new LossSettings(
                get(Keys.LOSS),
                find(Keys.MAX_LOSS),
                find(Keys.CLIP),
                find(Keys.RMS_LIMIT),
                get(Keys.ALPHA),
                get(Keys.CUTOFF),
                find(Keys.POSITIVE_CLASS),
                MetricChoices.terms(choices, own));
        limited = Conflict.between(
                () -> new LimitedLoss(loss), Keys.RMS_LIMIT, Keys.CLIP, Keys.MAX_LOSS, Keys.LOSS, Keys.METRICS);
        checkTarget(goal, limited);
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
                Keys.LOSS,
                Keys.METRICS);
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
        outlook =
                Boolean.TRUE.equals(find(Keys.OUTLOOK)) && (further ? Guess.suits(limited) : Guess.isBounded(limited));
        furtherMetrics = metrics.stream()
                .filter(metric -> !metric.equals(own))
                .map(this::further)
                .toList();
        checkInputs();
    }

    private MonitorSettings further(MetricChoice metric) {
        try {
            return new MonitorSettings(MetricChoices.ofFurther(choices, metric), true);
        } catch (Conflict e) {
            throw new Conflict("for the metric " + metric.name() + ", " + e.getMessage(), Keys.METRICS);
        }
    }

    private static void checkTarget(@Nullable Goal goal, LimitedLoss limited) {
        Double value = goal == null ? null : goal.value();
        if (goal != null
                && value != null
                && goal.kind().risk(value) >= limited.range().max()) {
            throw new Conflict(
                    "the target " + Figures.exact(value) + " must lie below "
                            + Figures.plain(goal.kind().value(limited.range().max())) + ", the most that the "
                            + goal.words() + " can be"
                            + (limited.clip() == null
                                    ? ""
                                    : " under its clip, which is in units of the "
                                            + limited.settings().name() + " loss")
                            + (goal.kind() == Metric.MAPE ? "; write 15% as 0.15" : ""),
                    Keys.METRICS);
        }
    }

    /** The rows are read once, so their labels are either classes or numbers. */
    private void checkInputs() {
        if (inputs().anyMatch(Loss.Input::isOfClasses) && inputs().anyMatch(input -> input == Loss.Input.NUMBER)) {
            throw new Conflict(
                    "a monitor's loss and metrics must all be about classes, or all about numbers", Keys.METRICS);
        }
    }

    private Stream<Loss.Input> inputs() {
        return withMetrics().map(each -> each.limited.unlimited().input());
    }

    /** What a row must give, for the loss and all metrics. */
    public Loss.Input input() {
        Loss.Input own = limited.unlimited().input();
        return own == Loss.Input.CLASS && inputs().anyMatch(input -> input == Loss.Input.PROBABILITY)
                ? Loss.Input.PROBABILITY
                : own;
    }

    /** Null unless the series is a metric's. */
    public @Nullable Goal goal() {
        return goal;
    }

    /** The name of a further metric; null for a monitor's own series. */
    public @Nullable String furtherName() {
        return goal == null || goal.main() ? null : goal.name();
    }

    /** For each metric that is not the monitor's own series, the settings of a monitor that had only its loss. */
    public List<MonitorSettings> furtherMetrics() {
        return furtherMetrics;
    }

    /** These settings, and then those. */
    public Stream<MonitorSettings> withMetrics() {
        return Stream.concat(Stream.of(this), furtherMetrics.stream());
    }

    /** Those of a {@linkplain dev.ville.report.SeriesName#metric series' metric}; empty if the monitor has no such one. */
    public Optional<MonitorSettings> ofMetric(@Nullable String name) {
        return withMetrics()
                .filter(each -> Objects.equals(each.furtherName(), name))
                .findFirst();
    }

    /** Whether the outlook is on, and this loss can have one. */
    public boolean hasOutlook() {
        return outlook;
    }

    /** How long a version that has nothing waiting outlasts its last sample. */
    public Duration retireAfter() {
        return Objects.requireNonNullElse(
                find(Keys.RETIRE_AFTER), get(Keys.STALE_AFTER).multipliedBy(7));
    }

    public @Nullable String champion() {
        return champion;
    }

    public List<String> segmentBy() {
        return segmentBy;
    }

    private void checkTrainer(Recipe recipe) {
        var unused = Conflict.between(limited::trainable, Keys.TRAINER, Keys.LOSS, Keys.RMS_LIMIT, Keys.METRICS);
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
        if (labels.worstCase() && limited.unlimited() instanceof Ranking) {
            throw new Conflict(
                    "missing: worst-case cannot bound auc, since one missing negative changes the loss of many positives",
                    Keys.MISSING,
                    Keys.METRICS);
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
                .reduce((first, second) -> first + "; " + second)
                .or(() -> loss.equals(next.loss)
                        ? Optional.empty()
                        : Optional.of("a metric's positive-class or tolerance changed"))
                .or(() -> furtherMetrics.stream()
                        .flatMap(metric -> next
                                .ofMetric(metric.furtherName())
                                .flatMap(metric::reasonForEpoch)
                                .map(why -> "for the metric " + metric.furtherName() + ", " + why)
                                .stream())
                        .findFirst());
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
