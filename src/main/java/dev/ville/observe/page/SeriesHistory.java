package dev.ville.observe.page;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.codec.OutputReader;
import dev.ville.config.MonitorSettings;
import dev.ville.error.FormatException;
import dev.ville.report.Alert;
import dev.ville.report.SeriesName;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The chart and the incidents of one series that somebody is looking at. */
final class SeriesHistory {
    private static final Logger LOG = LoggerFactory.getLogger(SeriesHistory.class);

    private enum Progress {
        READING,
        READ,
        FAILED
    }

    /** What is older belongs to a deleted monitor of the same name. */
    final int firstEpoch;

    private final SeriesName name;
    private final Trace trace = new Trace();
    private final IncidentLog incidents = new IncidentLog();
    private final Map<SeriesName, Integer> incidentCounts = new HashMap<>();
    private volatile Progress progress = Progress.READING;

    /** Only the thread that refreshes uses these three. */
    private boolean sampled;

    private boolean warned;
    private long alertsPosition;

    SeriesHistory(SeriesName name, int firstEpoch) {
        this.firstEpoch = firstEpoch;
        this.name = name;
    }

    /** Takes the series' newest status record, unless it cannot be read. */
    synchronized void take(byte[] bytes) {
        pointOf(bytes).ifPresent(trace::add);
    }

    /** Empty if the record is of another series or cannot be read. The chart is only a sample. */
    private Optional<Point> pointOf(byte[] bytes) {
        try {
            return Optional.of(OutputReader.bound(bytes))
                    .filter(record -> record.name().equals(name))
                    .map(Point::of);
        } catch (FormatException e) {
            return Optional.empty();
        }
    }

    /** Takes the points that one topic offers, from where the series last began. */
    private void sample(Consumer<Predicate<byte[]>> topic) {
        Deque<Point> run = new ArrayDeque<>();
        topic.accept(bytes -> {
            Optional<Point> found = pointOf(bytes);
            found.ifPresent(point -> {
                if (!run.isEmpty() && point.restartsAfter(run.getLast())) {
                    run.clear();
                }
                run.add(point);
            });
            return found.isPresent();
        });
        synchronized (this) {
            run.forEach(trace::add);
        }
    }

    /** Reads the alerts that have come since the last time, and the first time the chart's past. */
    void refresh(Archive archive) {
        try {
            alertsPosition = archive.alerts(name.monitor(), alertsPosition, (bytes, next) -> {
                readAlert(bytes);
                alertsPosition = next;
            });
            if (!sampled) {
                sample(reader -> archive.sampleStatuses(name, reader));
                sample(reader -> archive.sampleBounds(name.monitor(), reader));
                sampled = true;
            }
            progress = Progress.READ;
        } catch (RuntimeException e) {
            if (progress != Progress.FAILED && !Thread.currentThread().isInterrupted()) {
                LOG.warn("The page cannot read the history of {}: {}", name.text(), e.getMessage());
            }
            progress = Progress.FAILED;
        }
    }

    private void readAlert(byte[] bytes) {
        try {
            takeAlert(OutputReader.alert(bytes));
        } catch (FormatException e) {
            if (!warned) {
                LOG.warn("The page leaves out alerts of {} that it cannot read: {}", name.monitor(), e.getMessage());
            }
            warned = true;
        }
    }

    private synchronized void takeAlert(Alert alert) {
        if (alert.figures().epoch().number() < firstEpoch) {
            return;
        }
        SeriesName of = alert.figures().name();
        if (of.equals(name)) {
            incidents.add(alert);
        }
        // A view lists the other metrics of its samples, and one of all samples its parts too.
        if (alert.firing()
                && alert.isWorthTelling()
                && (name.isOfAllSamples() || of.under(null).equals(name.under(null)))) {
            incidentCounts.merge(of, 1, Integer::sum);
        }
    }

    /** {@code record} is the series' status record, which must be readable, and {@code judged} the same as of now. */
    synchronized ObjectNode document(byte[] record, JsonNode judged, boolean stale, MonitorSettings settings) {
        return Documents.series(judged, OutputReader.bound(record), stale, trace.points(), incidents, settings)
                .put("history", progress.name().toLowerCase(Locale.ROOT));
    }

    /** How many a series has had that this one's view lists. */
    synchronized int incidentsOf(SeriesName series) {
        return incidentCounts.getOrDefault(series, 0);
    }
}
