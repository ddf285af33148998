package dev.ville.observe;

import dev.ville.model.UnusableRecord;
import dev.ville.report.MonitorStatus;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The latest status of the monitors that this instance runs, and their metrics.
 *
 * <p>Micrometer's meters take about 25 kB and a millisecond for each monitor or segment. Past a thousand of those,
 * further monitors get no meters, and the same series are worked out from their status at each scrape.
 */
public final class Fleet {
    private static final int MOST_METERED = 1000;

    private final MeterRegistry registry;
    private final Map<String, MonitorStatus> statuses = new TreeMap<>();
    private final Map<String, Readings> meters = new HashMap<>();
    private final Map<Integer, Map<UnusableRecord.Reason, Long>> straysByPartition = new HashMap<>();
    private final Readings strayMeters;
    private int metered;

    public Fleet(PrometheusMeterRegistry registry) {
        this.registry = registry;
        this.strayMeters = new Readings(registry);
        registry.getPrometheusRegistry().register((MultiCollector) this::collectUnmetered);
    }

    public synchronized void update(MonitorStatus status) {
        String name = status.bound().monitor();
        MonitorStatus before = statuses.put(name, status);
        if (before != null && !meters.containsKey(name)) {
            return;
        }
        metered += series(status) - (before == null ? 0 : series(before));
        if (metered > MOST_METERED) {
            unmeter(status);
        } else {
            meters.computeIfAbsent(name, unused -> new Readings(registry))
                    .update(readings -> MonitorMeters.describe(status, readings));
        }
    }

    private void unmeter(MonitorStatus status) {
        metered -= series(status);
        Optional.ofNullable(meters.remove(status.bound().monitor())).ifPresent(Readings::clear);
    }

    private static int series(MonitorStatus status) {
        return 1 + status.parts().size();
    }

    private MetricSnapshots collectUnmetered() {
        var snapshots = new Snapshots();
        unmetered().forEach(status -> MonitorMeters.describe(status, snapshots));
        return snapshots.all();
    }

    private synchronized List<MonitorStatus> unmetered() {
        return statuses.values().stream()
                .filter(status -> !meters.containsKey(status.bound().monitor()))
                .toList();
    }

    /** The monitor has left with its partition. */
    public synchronized void remove(String monitor) {
        MonitorStatus status = statuses.remove(monitor);
        if (status != null && meters.containsKey(monitor)) {
            unmeter(status);
        }
    }

    /** Sets a partition's counts of rejected records that belong to no monitor. */
    public synchronized void updateStrays(int partition, Map<UnusableRecord.Reason, Long> counts) {
        straysByPartition.put(partition, counts);
        strayMeters.update(readings -> {
            for (UnusableRecord.Reason reason : UnusableRecord.Reason.values()) {
                long sum = straysByPartition.values().stream()
                        .mapToLong(each -> each.getOrDefault(reason, 0L))
                        .sum();
                readings.rejected(Tags.of("monitor", ""), reason, sum);
            }
        });
    }

    /** In order of name. */
    public synchronized List<MonitorStatus> statuses() {
        return List.copyOf(statuses.values());
    }
}
