package dev.ville.engine.series;

import dev.ville.bounds.LossRange;
import dev.ville.bounds.RiskSeries;
import dev.ville.config.Keys;
import dev.ville.config.MonitorSettings;
import dev.ville.engine.holes.Gap;
import dev.ville.engine.holes.Holes;
import dev.ville.model.Sample;
import dev.ville.report.ComparisonReport;
import dev.ville.report.Hole;
import dev.ville.report.SeriesName;
import dev.ville.report.Verdict;
import dev.ville.state.Entries;
import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import dev.ville.state.Stored;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The models that samples name under {@code predictions}, for one epoch: a series for each, and their comparison. */
public final class Models implements Stored {
    /** Further models are passed over until the next epoch. */
    private static final int MOST = 16;

    /** The champion's name where it has no other. */
    public static final String CHAMPION = "champion";

    /** So many first samples are not all a canary's. */
    private static final int PROVISIONAL = 100;

    private final Entries entries;
    private final MonitorSettings settings;
    private final Shelf<WatchedSeries> shelf;
    private @Nullable String champion;
    private @Nullable Comparison comparison;

    Models(SeriesName whole, MonitorSettings settings, Entries entries, SeriesMaker maker) {
        this.entries = entries;
        this.settings = settings;
        shelf = new Shelf<>(entries, Entries.MODEL, (model, place, entry) -> {
            WatchedSeries series = maker.start(whole.ofModel(model), 0, 1);
            series.storeIn(entry);
            return series;
        });
    }

    @Nullable
    String champion() {
        return champion;
    }

    boolean hasProvisionalChampion() {
        WatchedSeries only = champion == null || shelf.size() != 1 ? null : shelf.find(champion);
        return only != null
                && only.series().n() < PROVISIONAL
                && !CHAMPION.equals(champion)
                && settings.find(Keys.CHAMPION) == null;
    }

    /** Takes a sample that names several models. If it is not {@code labelled}, it counts as its worst case. */
    void add(Measured measured, boolean labelled) {
        Map<String, Double> losses = new LinkedHashMap<>();
        eachWithRoom(measured, labelled, (series, score) -> {
            add(series, score, labelled, measured.sample());
            losses.put(Objects.requireNonNull(series.name.model()), labelled ? paired(score) : Pair.MISSING);
        });
        if (comparison != null && losses.containsKey(champion)) {
            comparison.add(losses);
            entries.changed(Entries.COMPARISON, comparison);
        }
    }

    private void add(WatchedSeries series, Score score, boolean labelled, Sample sample) {
        Instant time = sample.time();
        if (labelled && score.hasLoss()) {
            series.add(score.loss(), score.output(), sample);
        } else if (!labelled || (settings.labelsOrDefaults().worstCase() && !score.isTooLarge())) {
            series.addMissing(settings.limitedLoss().most(score.usableOutput()), time);
        } else {
            series.addHole(
                    new Gap(SeriesSet.kindOf(score, Hole.UNUSABLE, settings), score.loss(), Gap.Reach.OWN),
                    Holes.Ageing.FROM_NOW,
                    time);
        }
    }

    /** An unusable output scores the top loss. */
    private static double paired(Score score) {
        return score.hasLoss() ? score.loss() : Double.POSITIVE_INFINITY;
    }

    /** Takes a sample that does not count, although its losses are known. */
    void addHole(Hole kind, Measured measured) {
        eachWithRoom(measured, true, (series, score) -> {
            double loss = score.hasLoss() ? settings.limitedLoss().capped(score.loss()) : Double.NaN;
            series.addHole(
                    new Gap(kind, loss, Gap.Reach.OWN),
                    Holes.Ageing.FROM_NOW,
                    measured.sample().time());
        });
        addPairHoles(kind, measured);
    }

    void addPairHoles(Hole kind, Measured measured) {
        Map<String, Double> losses = new LinkedHashMap<>();
        measured.models().forEach((model, score) -> {
            if (score.hasLoss() || score.fault() != null) {
                losses.put(model, paired(score));
            }
        });
        if (comparison != null && losses.containsKey(champion)) {
            comparison.addHole(kind, losses);
        }
    }

    private void eachWithRoom(Measured measured, boolean labelled, BiConsumer<WatchedSeries, Score> action) {
        if (champion == null) {
            start(Objects.requireNonNull(measured.champion()));
            if (comparison != null) {
                entries.changed(Entries.COMPARISON, comparison);
            }
        }
        measured.models().forEach((model, score) -> {
            // A sample that has a given loss for a label says nothing of the models that have none.
            boolean judged = !labelled || score.hasLoss() || score.fault() != null;
            if (judged && shelf.hasRoomFor(model, MOST)) {
                action.accept(shelf.toChange(model), score);
            }
        });
    }

    void changeAll(Consumer<WatchedSeries> change) {
        shelf.changeAll(change);
    }

    private void start(String name) {
        champion = name;
        if (!(settings.series().range() instanceof LossRange.Unbounded)
                && settings.loss().unlimited().appliesToAllModelsAlike()) {
            comparison = new Comparison(settings.series(), name, entries);
        }
    }

    /** Deletes what is stored, as the epoch ends. */
    public void drop() {
        shelf.clear();
        if (comparison != null) {
            comparison.drop();
            entries.delete(Entries.COMPARISON);
        }
    }

    public Stream<WatchedSeries> all() {
        return shelf.all();
    }

    /** Takes the monitor's own series, which is the champion's. */
    @Nullable
    ComparisonReport report(WatchedSeries whole, Circumstances around) {
        return comparison == null
                ? null
                : comparison.report(whole.holes.ofAnyModel(), model -> failsAlone(model, whole), around::missedMetric);
    }

    /** Whether the model's recent samples miss the threshold and are worse than the champion's, or it has none. */
    boolean misses(String model, WatchedSeries whole) {
        Double threshold = whole.series().settings().threshold();
        WatchedSeries own = shelf.find(model);
        double risk = own == null
                ? Double.NaN
                : own.holes.own().added(own.series(), own.series().recentMean());
        return threshold != null
                && !(risk <= threshold || risk <= whole.series().recentMean());
    }

    /** A challenger's own series also has the samples on which the champion was not asked, as in a canary release. */
    private boolean failsAlone(String model, WatchedSeries whole) {
        double ofChampion =
                whole.holes.own().added(whole.series(), whole.series().recentUpper());
        WatchedSeries own = Objects.requireNonNull(shelf.find(model));
        RiskSeries series = own.series();
        return own.holes.own().added(series, series.recentMean()) > ofChampion
                || (isBreached(series) && !isBreached(whole.series()));
    }

    private static boolean isBreached(RiskSeries series) {
        return Verdict.of(series.state(), series.burn(), false) == Verdict.BREACHED;
    }

    @Override
    public void save(StateWriter out) {
        shelf.save(out.text(champion));
    }

    @Override
    public void load(StateReader in) {
        Optional.ofNullable(in.optionalText()).ifPresent(this::start);
        shelf.load(in);
        Optional.ofNullable(comparison).ifPresent(each -> entries.read(Entries.COMPARISON, entry -> entry.into(each)));
    }
}
