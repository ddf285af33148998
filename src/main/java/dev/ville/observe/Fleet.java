package dev.ville.observe;

import dev.ville.engine.MonitorStatus;
import dev.ville.model.UnusableRecord;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The latest status of the monitors that this instance runs, for the metrics and the pages. */
public final class Fleet {
    private final MeterRegistry registry;
    private final Map<String, MonitorStatus> statuses = new TreeMap<>();
    private final Map<String, Readings> meters = new HashMap<>();
    private final Map<Integer, Map<UnusableRecord.Reason, Long>> straysByPartition = new HashMap<>();
    private final Readings strayMeters;

    public Fleet(MeterRegistry registry) {
        this.registry = registry;
        this.strayMeters = new Readings(registry);
    }

    public synchronized void update(MonitorStatus status) {
        String name = status.bound().monitor();
        statuses.put(name, status);
        meters.computeIfAbsent(name, unused -> new Readings(registry))
                .update(readings -> MonitorMeters.describe(status, readings));
    }

    /** The monitor has left with its partition. */
    public synchronized void remove(String monitor) {
        statuses.remove(monitor);
        Readings readings = meters.remove(monitor);
        if (readings != null) {
            readings.clear();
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
