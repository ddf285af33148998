package dev.ville.cli.text;

import dev.ville.bounds.SeriesReport;
import dev.ville.report.Alert;
import dev.ville.report.BoundRecord;
import dev.ville.report.Epoch;
import dev.ville.report.Figures;
import dev.ville.report.Judgement;
import dev.ville.report.MonitorStatus;
import dev.ville.report.SeriesStatus;
import dev.ville.report.Units;
import dev.ville.report.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.apache.commons.text.WordUtils;

/** Statuses and alerts, for a person at a terminal. */
public final class StatusText {
    private static final int WIDTH = 110;

    private StatusText() {}

    /** One line for each monitor, with the figures of the metric that decides its verdict. */
    public static String overview(List<MonitorStatus> monitors, Instant now) {
        var table = new Table(
                "monitor",
                "verdict",
                "samples",
                "recent mean",
                "true recent risk",
                "threshold",
                "alerts",
                "last sample");
        for (MonitorStatus status : monitors) {
            SeriesStatus shown = status.deciding(status.whole()).get(0);
            BoundRecord record = shown.bound();
            Units units = Units.of(record);
            table.add(
                    record.monitor(),
                    verdict(status, status.whole())
                            + breached(status.segments(), "segment")
                            + breached(status.versions(), "version"),
                    Figures.count(record.series().n()),
                    (record.goal() == null ? "" : units.label() + " ")
                            + units.plain(record.series().recentMean())
                            + (record.clip() == null ? "" : " (clipped)"),
                    units.recentInterval(),
                    units.limitText(),
                    firing(shown),
                    status.lastArrival() == null
                            ? "never"
                            : Figures.duration(Duration.between(status.lastArrival(), now)
                                            .abs()) + " ago");
        }
        return table.text("");
    }

    private static String breached(List<SeriesStatus> parts, String noun) {
        long breached = parts.stream()
                .filter(part -> part.verdict() == Verdict.BREACHED)
                .count();
        return breached == 0 ? "" : " (" + Figures.count(breached, noun) + " breached)";
    }

    /** A verdict, and unless it is certified the metrics that decide it, where there are several. */
    public static String verdict(MonitorStatus monitor, SeriesStatus series) {
        if (series.judgement().own() == null
                || series.verdict() == Verdict.CERTIFIED
                || series.verdict() == Verdict.STALE
                || series.verdict() == Verdict.NO_THRESHOLD) {
            return series.verdict().text();
        }
        return monitor.deciding(series).stream()
                .map(each -> Units.of(each.bound()).label())
                .collect(Collectors.joining(", ", series.verdict().text() + " on ", ""));
    }

    public static String detail(MonitorStatus status) {
        BoundRecord record = status.bound();
        Epoch epoch = record.epoch();
        var text = new StringBuilder(record.monitor() + ": " + verdict(status, status.whole())
                + since(status.whole().judgement()) + "\n");
        status.whole().judgement().reasons().forEach(reason -> paragraph(text, reason));
        status.warnings().stream()
                .filter(warning -> !status.whole().judgement().reasons().contains(warning))
                .forEach(warning -> paragraph(text, "Warning: " + warning));
        CountsText.coverage(status).ifPresent(coverage -> paragraph(text, coverage));
        if (epoch.subject() == Epoch.Subject.POSTERIOR) {
            paragraph(text, "The samples carry no predictions, so these are the losses of Ville's newest posterior.");
        }
        if (epoch.reason() != null) {
            paragraph(text, "Epoch " + epoch.number() + " began: " + epoch.reason());
        }
        if (!status.whole().firing().isEmpty() && status.whole().judgement().own() == null) {
            paragraph(text, "Alerts that stand: " + firing(status.whole()) + ".");
        }
        if (record.series().n() > 0) {
            figures(text, record, status.whole().delta());
        }
        MetricsText.metrics(text, status);
        MetricsText.outlooks(text, status);
        PartsText.versions(text, status);
        PartsText.segments(text, status);
        PartsText.models(text, status);
        if (!record.posteriors().isEmpty()) {
            PosteriorsText.posteriors(text, record);
        }
        return text.toString();
    }

    private static String since(Judgement judgement) {
        Instant time = judgement.since();
        Long n = judgement.sinceN();
        if (judgement.verdict() == Verdict.NO_THRESHOLD || (time == null && n == null)) {
            return "";
        }
        String sample = n == null ? "" : "sample " + Figures.count(n);
        return time == null
                ? " since " + sample
                : " since " + time.truncatedTo(ChronoUnit.SECONDS) + (n == null ? "" : " (" + sample + ")");
    }

    private static void figures(StringBuilder text, BoundRecord record, double delta) {
        SeriesReport series = record.series();
        Units units = Units.of(record);
        var table = new Table("", "samples", "observed", "true " + (record.goal() == null ? "risk" : units.label()));
        table.add("lifetime", Figures.count(series.n()), units.plain(series.mean()), units.lifetimeInterval());
        table.add("recent", Figures.count(series.recentN()), units.plain(series.recentMean()), units.recentInterval());
        text.append('\n').append(table.text("  ")).append('\n');
        paragraph(
                text,
                "The chance that an interval is ever wrong, however often you look, is at most "
                        + Figures.plain(100 * delta) + "%.");
        if (record.missing() > 0) {
            paragraph(
                    text,
                    Figures.count(record.missing())
                            + " of the samples got no label, or could not be used. The intervals hold whatever their losses were; the observed means leave them out.");
        }
        if (record.clip() != null) {
            paragraph(
                    text,
                    "These are figures of the " + record.lossName() + " loss clipped at "
                            + Figures.plain(record.clip()) + "; " + Figures.count(record.clipped())
                            + " of the losses were larger.");
        }
        if (!Double.isFinite(series.upper())) {
            paragraph(
                    text,
                    "An unbounded loss has an upper bound only with --clip, --max-loss, or an --rms-limit that holds.");
        }
        paragraph(
                text,
                "A second, looser interval for the lifetime " + (record.goal() == null ? "risk" : units.label())
                        + ", which no alert uses, is "
                        + units.interval(record.variationLower(), series.variationUpper())
                        + ". It rests on how much the losses vary: [M] is about "
                        + Figures.plain(series.quadraticVariation()) + " and ⟨M⟩ about "
                        + Figures.plain(series.predictableVariation()) + ".");
    }

    static String alert(Alert alert) {
        String head = String.format(
                Locale.ROOT,
                "  n = %-9s %s %s",
                Figures.count(alert.figures().series().n()),
                alert.kind().label(),
                Alert.status(alert.firing()));
        return head + (alert.time() == null ? "" : " at " + alert.time()) + "\n      "
                + WordUtils.wrap(alert.message(), WIDTH - 4, "\n      ", false);
    }

    static String firing(SeriesStatus status) {
        return status.firing().stream().map(Alert.Kind::label).collect(Collectors.joining(", "));
    }

    public static String wrapped(String words) {
        return WordUtils.wrap(words, WIDTH, "\n", false);
    }

    static void paragraph(StringBuilder text, String words) {
        text.append("  ").append(WordUtils.wrap(words, WIDTH, "\n  ", false)).append('\n');
    }
}
