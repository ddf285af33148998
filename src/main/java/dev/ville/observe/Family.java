package dev.ville.observe;

import dev.ville.report.Alert;
import dev.ville.report.SeriesName;
import dev.ville.report.SeriesStatus;
import dev.ville.report.Verdict;
import io.prometheus.metrics.model.snapshots.Labels;
import java.util.List;

/**
 * Where one series' figures go in a scrape. Each label that tells series apart is also a prefix of their names, as in
 * {@code ville_version_metric_value{version, metric}}, so that no query mixes a monitor's series with its parts'.
 */
record Family(String prefix, Labels labels, Scrape out) {
    static Family ofMonitor(String monitor, Scrape out) {
        return new Family("", Labels.of("monitor", monitor), out);
    }

    /** That of the series' segment, model or version, or of its monitor if it has none. */
    static Family of(SeriesName name, Scrape out) {
        Family monitor = ofMonitor(name.monitor(), out);
        if (name.segment() != null) {
            return monitor.under("segment", name.segment());
        }
        if (name.model() != null) {
            return monitor.under("model", name.model());
        }
        return name.version() == null ? monitor : monitor.under("version", name.version());
    }

    Family under(String label, String value) {
        return new Family(prefix + label + "_", labels.add(label, value), out);
    }

    /** With a further label, and the same names. */
    Family with(String label, String value) {
        return new Family(prefix, labels.add(label, value), out);
    }

    void gauge(String name, String help, double value) {
        out.gauge(prefix + name, help, labels, value);
    }

    void flag(String name, String help, boolean value) {
        out.flag(prefix + name, help, labels, value);
    }

    void counter(String name, String help, long value) {
        out.counter(prefix + name, help, labels, (double) value);
    }

    /** One series, where there are too many parts to give each of them one for every verdict. */
    void currentVerdict(Verdict verdict) {
        with("verdict", verdict.label()).flag("verdict", "1 for the current verdict. The others have no series.", true);
    }

    /** Likewise, only the incidents that stand. */
    void standingAlerts(SeriesStatus series) {
        alerts(series, series.firing());
    }

    void alerts(SeriesStatus series, List<Alert.Kind> kinds) {
        for (Alert.Kind kind : kinds) {
            with("kind", kind.label())
                    .flag(
                            "alert_firing",
                            "Whether an incident of this kind stands.",
                            series.firing().contains(kind));
        }
    }

    void holes(SeriesStatus series) {
        gauge("holes", "Recent samples whose loss is lacking or wrong.", (double)
                series.judgement().holes());
    }

    void overspend(SeriesStatus series) {
        gauge(
                "overspend",
                "The latest samples' expected losses exceed what the threshold allows by at least this.",
                series.bound().overspend());
    }

    void allowance(SeriesStatus series) {
        gauge("allowance", "The overspend at which a burn fires.", series.allowance());
    }
}
