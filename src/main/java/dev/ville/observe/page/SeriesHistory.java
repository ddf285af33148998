package dev.ville.observe.page;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.codec.OutputReader;
import dev.ville.config.MonitorSettings;
import dev.ville.error.FormatException;
import dev.ville.report.Alert;
import dev.ville.report.BoundRecord;
import dev.ville.report.SeriesName;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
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

    private final SeriesName name;
    private final Trace trace = new Trace();
    private final IncidentLog incidents = new IncidentLog();
    private final Map<String, Integer> incidentsOfSegments = new HashMap<>();
    private volatile Progress progress = Progress.READING;

    /** Only the thread that refreshes uses these three. */
    private boolean sampled;

    private boolean warned;
    private long alertsPosition;

    SeriesHistory(SeriesName name) {
        this.name = name;
    }

    /** Takes a bound or a status record, unless it is of another series or cannot be read. The chart is only a sample. */
    synchronized boolean take(byte[] bytes) {
        BoundRecord record;
        try {
            record = OutputReader.bound(bytes);
        } catch (FormatException e) {
            return false;
        }
        boolean own = record.name().equals(name);
        if (own) {
            trace.add(Point.of(record));
        }
        return own;
    }

    /** Reads the alerts that have come since the last time, and the first time the chart's past. */
    void refresh(Archive archive) {
        try {
            alertsPosition = archive.alerts(name.monitor(), alertsPosition, (bytes, next) -> {
                readAlert(bytes);
                alertsPosition = next;
            });
            if (!sampled) {
                archive.sample(name, this::take);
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
        SeriesName of = alert.figures().name();
        if (of.equals(name)) {
            incidents.add(alert);
        } else if (name.isWhole() && of.segment() != null && alert.firing()) {
            incidentsOfSegments.merge(of.segment(), 1, Integer::sum);
        }
    }

    /** {@code record} is the series' status record, which must be readable, and {@code judged} the same as of now. */
    synchronized ObjectNode document(byte[] record, JsonNode judged, boolean stale, MonitorSettings settings) {
        return Documents.series(
                        judged, Point.of(OutputReader.bound(record)), stale, trace.points(), incidents, settings)
                .put("history", progress.name().toLowerCase(Locale.ROOT));
    }

    synchronized Map<String, Integer> incidentsOfSegments() {
        return Map.copyOf(incidentsOfSegments);
    }
}
