package dev.ville.engine.series;

import dev.ville.bounds.LossRange;
import dev.ville.config.MonitorSettings;
import dev.ville.report.ComparisonReport;
import dev.ville.report.SeriesName;
import dev.ville.state.Entries;
import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import dev.ville.state.Stored;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The models that samples name under {@code predictions}, for one epoch: a series for each, and their comparison. */
public final class Models implements Stored {
    /** Further models are passed over until the next epoch. */
    private static final int MOST = 16;

    private final Entries entries;
    private final MonitorSettings settings;
    private final Shelf<WatchedSeries> shelf;
    private @Nullable String champion;
    private @Nullable Comparison comparison;

    public Models(String monitor, MonitorSettings settings, Entries entries, SeriesMaker maker) {
        this.entries = entries;
        this.settings = settings;
        shelf = new Shelf<>(entries, Entries.MODEL, (model, place, entry) -> {
            WatchedSeries series = maker.start(new SeriesName(monitor, null, model), 0, 1);
            series.storeIn(entry);
            return series;
        });
    }

    /** Null until the epoch's first sample with several models has fixed it. */
    public @Nullable String champion() {
        return champion;
    }

    /** Takes one sample's losses before clipping, or {@link WatchedSeries#MISSING} for all. The champion's is first. */
    public void add(String championOfSample, Map<String, Double> offered, @Nullable Instant time) {
        if (champion == null) {
            start(championOfSample);
            if (comparison != null) {
                entries.changed(Entries.COMPARISON, comparison);
            }
        }
        int known = shelf.size();
        Map<String, Double> losses = new LinkedHashMap<>();
        offered.forEach((model, loss) -> {
            if (shelf.hasRoomFor(model, MOST)) {
                shelf.toChange(model).add(loss, time);
                losses.put(model, loss);
            }
        });
        if (comparison != null && !losses.isEmpty()) {
            comparison.add(losses, shelf.size() > known);
            entries.changed(Entries.COMPARISON, comparison);
        }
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

    public @Nullable ComparisonReport report() {
        return comparison == null ? null : comparison.report();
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
