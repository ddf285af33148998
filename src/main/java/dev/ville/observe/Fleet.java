package dev.ville.observe;

import dev.ville.model.UnusableRecord;
import dev.ville.report.Backlog;
import dev.ville.report.MonitorStatus;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.registry.PrometheusScrapeRequest;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.time.Instant;
import java.time.InstantSource;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The latest status of the monitors that this instance runs. Their metrics are worked out from it at each scrape, since
 * Micrometer's meters would take about 25 kB and a millisecond for each monitor or segment. Any thread may call it.
 */
public final class Fleet {
    private static final int SERIES_PER_BATCH = 10_000;

    private final Map<String, MonitorStatus> statuses = new TreeMap<>();
    private final Map<Integer, Map<UnusableRecord.Reason, Long>> straysByPartition = new HashMap<>();
    private final InstantSource clock;
    private volatile Function<String, @Nullable Backlog> backlogs = monitor -> null;

    public Fleet(PrometheusMeterRegistry registry) {
        this(registry, InstantSource.system());
    }

    Fleet(PrometheusMeterRegistry registry, InstantSource clock) {
        this.clock = clock;
        registry.getPrometheusRegistry().register(new MultiCollector() {
            @Override
            public MetricSnapshots collect() {
                return describe(null);
            }

            @Override
            public MetricSnapshots collect(@Nullable PrometheusScrapeRequest request) {
                return describe(request instanceof Exposition exposition ? exposition : null);
            }
        });
    }

    /** The source gives a monitor's backlog, or null. Each scrape asks it about every monitor, from any thread. */
    public void readBacklogsFrom(Function<String, @Nullable Backlog> source) {
        backlogs = source;
    }

    public synchronized void update(MonitorStatus status) {
        statuses.put(status.bound().monitor(), status);
    }

    /** The monitor has left with its partition. */
    public synchronized void remove(String monitor) {
        statuses.remove(monitor);
    }

    /** Sets a partition's counts of rejected records that belong to no monitor. */
    public synchronized void updateStrays(int partition, Map<UnusableRecord.Reason, Long> counts) {
        straysByPartition.put(partition, Map.copyOf(counts));
    }

    /** In order of name. */
    public synchronized List<MonitorStatus> statuses() {
        return List.copyOf(statuses.values());
    }

    /** Hands full batches to the exposition, if there is one, and returns the rest. It works on copies, and so never holds up the stream. */
    private MetricSnapshots describe(@Nullable Exposition exposition) {
        var scrape = new Scrape();
        Instant now = clock.instant();
        for (MonitorStatus status : statuses()) {
            MonitorMetrics.describe(status, scrape);
            Backlog found = backlogs.apply(status.bound().monitor());
            MonitorStatus judged = status.asOf(now, found);
            VerdictMetrics.describe(judged, now, found, scrape);
            GoalMetrics.describe(judged, scrape);
            VersionMetrics.describe(judged, scrape);
            OutlookMetrics.describeMonitor(judged.whole(), scrape);
            if (exposition != null && scrape.size() >= SERIES_PER_BATCH) {
                exposition.add(scrape.all());
                scrape = new Scrape();
            }
        }
        MonitorMetrics.describeStrays(strays(), scrape);
        return scrape.all();
    }

    /** From the first partition on, every reason has a count, so that {@code increase()} sees its first rejection. */
    private synchronized Map<UnusableRecord.Reason, Long> strays() {
        Map<UnusableRecord.Reason, Long> sums = new EnumMap<>(UnusableRecord.Reason.class);
        for (Map<UnusableRecord.Reason, Long> counts : straysByPartition.values()) {
            for (UnusableRecord.Reason reason : UnusableRecord.Reason.values()) {
                sums.merge(reason, counts.getOrDefault(reason, 0L), Long::sum);
            }
        }
        return sums;
    }
}
