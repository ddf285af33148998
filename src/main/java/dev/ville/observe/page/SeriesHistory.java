package dev.ville.observe.page;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.config.MonitorSettings;
import dev.ville.report.SeriesName;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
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

    /** Only the thread that refreshes uses these two. */
    private boolean sampled;

    private long alertsPosition;

    SeriesHistory(SeriesName name) {
        this.name = name;
    }

    /** Takes a bound or a status record, unless it is of another series. */
    synchronized boolean take(byte[] bytes) {
        Optional<JsonNode> own =
                Records.parse(bytes).filter(record -> Records.name(record).equals(name));
        own.map(Point::of).ifPresent(trace::add);
        return own.isPresent();
    }

    /** Reads the alerts that have come since the last time, and the first time the chart's past. */
    void refresh(Archive archive) {
        try {
            alertsPosition = archive.alerts(name.monitor(), alertsPosition, (bytes, next) -> {
                Records.parse(bytes).ifPresent(this::takeAlert);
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

    private synchronized void takeAlert(JsonNode alert) {
        SeriesName of = Records.name(alert);
        if (of.equals(name)) {
            incidents.add(alert);
        } else if (name.isWhole()
                && of.segment() != null
                && alert.path("status").asText().equals("firing")) {
            incidentsOfSegments.merge(of.segment(), 1, Integer::sum);
        }
    }

    synchronized ObjectNode document(JsonNode status, boolean stale, MonitorSettings settings) {
        return Documents.series(status, stale, trace.points(), incidents, settings)
                .put("history", progress.name().toLowerCase(Locale.ROOT));
    }

    synchronized Map<String, Integer> incidentsOfSegments() {
        return Map.copyOf(incidentsOfSegments);
    }
}
