package dev.ville.engine.series;

import dev.ville.bounds.LossRange;
import dev.ville.config.MonitorSettings;
import dev.ville.model.LimitedLoss;
import dev.ville.model.Sample;
import dev.ville.model.Served;
import dev.ville.report.ComparisonReport;
import dev.ville.report.SeriesName;
import dev.ville.state.StateBytes;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The models that samples name under {@code predictions}, for one epoch: a series for each, and their comparison. */
public final class Models {
    /** Further models are passed over until the next epoch. */
    private static final int MOST = 16;

    private static final String CHAMPION = "champion";

    private final String monitor;
    private final MonitorSettings settings;
    private final LimitedLoss loss;
    private final SeriesMaker maker;
    private final Map<String, WatchedSeries> series = new LinkedHashMap<>();
    private @Nullable String champion;
    private @Nullable Comparison comparison;

    public Models(String monitor, MonitorSettings settings, SeriesMaker maker) {
        this.monitor = monitor;
        this.settings = settings;
        this.loss = new LimitedLoss(settings.loss());
        this.maker = maker;
    }

    /** The output that the monitor's own series measures: the sample's own, or else the champion's. */
    public Served served(Sample sample) {
        return sample.models().isEmpty() || loss.unlimited().reads(sample.served())
                ? sample.served()
                : sample.models().getOrDefault(champion(sample), sample.served());
    }

    private String champion(Sample sample) {
        if (champion != null) {
            return champion;
        }
        if (settings.champion() != null) {
            return settings.champion();
        }
        return sample.models().containsKey(CHAMPION) || loss.unlimited().reads(sample.served())
                ? CHAMPION
                : sample.models().keySet().iterator().next();
    }

    /** A sample's own prediction is the champion's, unless the champion is among its models. */
    private Map<String, Served> outputs(Sample sample) {
        Map<String, Served> outputs = new LinkedHashMap<>();
        outputs.put(champion(sample), sample.served());
        outputs.putAll(sample.models());
        return outputs;
    }

    /** Takes a checked sample. If it is not {@code answered}, its losses count as their worst case. */
    public void add(Sample sample, boolean answered) {
        if (sample.models().isEmpty()) {
            return;
        }
        if (champion == null) {
            start(champion(sample));
        }
        int known = series.size();
        Map<String, Double> losses = new LinkedHashMap<>();
        outputs(sample).forEach((model, served) -> {
            boolean room = series.containsKey(model) || series.size() < MOST;
            if (room && loss.unlimited().reads(served) && loss.unlimited().applies(served, sample.label())) {
                double value = answered ? loss.measure(served, sample.label()) : WatchedSeries.MISSING;
                if (!Double.isNaN(value)) {
                    series(model).add(value, sample.time());
                    losses.put(model, value);
                }
            }
        });
        if (comparison != null && !losses.isEmpty()) {
            comparison.add(losses, series.size() > known);
        }
    }

    private void start(String name) {
        champion = name;
        if (!(loss.range() instanceof LossRange.Unbounded) && loss.unlimited().appliesToAllModelsAlike()) {
            comparison = new Comparison(settings.series(), name);
        }
    }

    private WatchedSeries series(String model) {
        return series.computeIfAbsent(model, unused -> maker.start(new SeriesName(monitor, null, model), 0, 1));
    }

    public Collection<WatchedSeries> all() {
        return series.values();
    }

    @Nullable
    public ComparisonReport report() {
        return comparison == null ? null : comparison.report();
    }

    public void save(ByteBuffer out) {
        StateBytes.putText(out, champion);
        out.putInt(series.size());
        series.forEach((model, each) -> {
            StateBytes.putText(out, model);
            each.save(out);
        });
        if (comparison != null) {
            comparison.save(out);
        }
    }

    public void load(ByteBuffer in) {
        String saved = StateBytes.text(in);
        if (saved != null) {
            start(saved);
        }
        for (int left = in.getInt(); left > 0; left--) {
            series(StateBytes.requiredText(in)).load(in);
        }
        if (comparison != null) {
            comparison.load(in);
        }
    }
}
