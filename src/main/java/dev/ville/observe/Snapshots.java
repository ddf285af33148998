package dev.ville.observe;

import io.micrometer.core.instrument.Tags;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** Metrics for one scrape, as Micrometer would name them, with no meter behind them. */
final class Snapshots implements Statement {
    private final Map<String, GaugeSnapshot.Builder> gauges = new HashMap<>();
    private final Map<String, CounterSnapshot.Builder> counters = new HashMap<>();
    private Tags lastTags = Tags.empty();
    private Labels lastLabels = Labels.EMPTY;

    @Override
    public void gauge(String name, String help, Tags tags, double value) {
        if (Double.isFinite(value)) {
            gauges.computeIfAbsent(
                            name,
                            unused ->
                                    GaugeSnapshot.builder().name(exposed(name)).help(help))
                    .dataPoint(GaugeSnapshot.GaugeDataPointSnapshot.builder()
                            .labels(labels(tags))
                            .value(value)
                            .build());
        }
    }

    @Override
    public void counter(String name, String help, Tags tags, double value) {
        if (Double.isFinite(value)) {
            counters.computeIfAbsent(
                            name,
                            unused -> CounterSnapshot.builder()
                                    .name(exposed(name))
                                    .help(help))
                    .dataPoint(CounterSnapshot.CounterDataPointSnapshot.builder()
                            .labels(labels(tags))
                            .value(value)
                            .build());
        }
    }

    MetricSnapshots all() {
        return new MetricSnapshots(Stream.<MetricSnapshot>concat(
                        gauges.values().stream().map(GaugeSnapshot.Builder::build),
                        counters.values().stream().map(CounterSnapshot.Builder::build))
                .toList());
    }

    private static String exposed(String name) {
        return "ville_" + name.replace('.', '_');
    }

    /** Several values in a row have the same. */
    private Labels labels(Tags tags) {
        if (!tags.equals(lastTags)) {
            Labels.Builder labels = Labels.builder();
            tags.forEach(tag -> labels.label(tag.getKey(), tag.getValue()));
            lastTags = tags;
            lastLabels = labels.build();
        }
        return lastLabels;
    }
}
