package dev.ville.observe;

import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Gathers the series of one scrape. A name is given without {@code ville_}, and a counter's without {@code _total}. A
 * value that is not finite has no series.
 */
final class Scrape {
    private static final String PREFIX = "ville_";

    private final Map<String, GaugeSnapshot.Builder> gauges = new HashMap<>();
    private final Map<String, CounterSnapshot.Builder> counters = new HashMap<>();
    private int size;

    void gauge(String name, String help, Labels labels, double value) {
        if (Double.isFinite(value)) {
            size++;
            gauges.computeIfAbsent(
                            name,
                            unused ->
                                    GaugeSnapshot.builder().name(PREFIX + name).help(help))
                    .dataPoint(GaugeSnapshot.GaugeDataPointSnapshot.builder()
                            .labels(labels)
                            .value(value)
                            .build());
        }
    }

    void flag(String name, String help, Labels labels, boolean value) {
        gauge(name, help, labels, value ? 1 : 0);
    }

    void counter(String name, String help, Labels labels, double value) {
        if (Double.isFinite(value)) {
            size++;
            counters.computeIfAbsent(
                            name,
                            unused -> CounterSnapshot.builder()
                                    .name(PREFIX + name)
                                    .help(help))
                    .dataPoint(CounterSnapshot.CounterDataPointSnapshot.builder()
                            .labels(labels)
                            .value(value)
                            .build());
        }
    }

    int size() {
        return size;
    }

    MetricSnapshots all() {
        return new MetricSnapshots(Stream.<MetricSnapshot>concat(
                        gauges.values().stream().map(GaugeSnapshot.Builder::build),
                        counters.values().stream().map(CounterSnapshot.Builder::build))
                .toList());
    }
}
