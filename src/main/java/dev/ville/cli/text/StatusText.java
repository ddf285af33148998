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
import dev.ville.report.Wording;
import dev.ville.report.steps.Commands;
import dev.ville.report.steps.NextSteps;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.commons.lang3.Strings;
import org.apache.commons.text.WordUtils;
import org.jspecify.annotations.Nullable;

/** Statuses and alerts, for a person at a terminal. */
public final class StatusText {
    private static final int WIDTH = 110;
    private static final int MOST_PARTS = 3;

    private StatusText() {}

    /** One line for each monitor, with the figures of the metric that decides its verdict. */
    public static String overview(List<MonitorStatus> monitors, Instant now) {
        var table = new Table(
                "monitor",
                "verdict",
                "since (UTC)",
                "samples",
                "observed recently",
                "proven range",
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
                    began(status),
                    Figures.count(record.series().n()),
                    (record.goal() == null ? units.name() + " " : units.label() + " ")
                            + units.plain(record.series().recentMean())
                            + (record.goal() == null || record.clip() == null ? "" : " (clipped)"),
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

    private static String began(MonitorStatus status) {
        Instant since = status.whole().judgement().since();
        return since == null || status.verdict() == Verdict.NO_THRESHOLD
                ? ""
                : Strings.CS.removeEnd(Figures.time(since), " UTC");
    }

    private static String breached(List<SeriesStatus> parts, String noun) {
        List<SeriesStatus> breached = parts.stream()
                .filter(part -> part.verdict() == Verdict.BREACHED)
                .toList();
        return switch (breached.size()) {
            case 0 -> "";
            case 1 -> " (" + part(breached.get(0)) + " breached)";
            default -> " (" + Figures.count(breached.size(), noun) + " breached)";
        };
    }

    private static String part(SeriesStatus part) {
        return part.name().segment() == null
                ? "version " + part.name().version()
                : "segment " + part.name().segment();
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

    /**
     * One monitor in full.
     *
     * @param commands null to suggest no next step
     * @param details whether to add the statistics behind the figures
     */
    public static String detail(MonitorStatus status, @Nullable Commands commands, boolean details) {
        BoundRecord record = status.bound();
        Epoch epoch = record.epoch();
        var text = new StringBuilder(record.monitor() + ": " + headline(status)
                + since(status.whole().judgement()) + "\n");
        reasons(text, status);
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
        if (!status.whole().announced().isEmpty() && status.whole().judgement().own() == null) {
            paragraph(text, "Alerts that stand: " + firing(status.whole()) + ".");
        }
        if (commands != null) {
            nextSteps(text, NextSteps.of(status, status.whole(), commands));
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
        if (details) {
            statistics(text, record);
        }
        return text.toString();
    }

    /** A breached part pages, so it comes before a better verdict on the whole. */
    private static String headline(MonitorStatus status) {
        String whole = verdict(status, status.whole());
        return status.verdict() == Verdict.BREACHED
                        || status.breachedParts(null).isEmpty()
                ? whole
                : "breached in part; as a whole, " + whole;
    }

    private static String since(Judgement judgement) {
        String moment = Figures.moment(judgement.since(), judgement.sinceN());
        return judgement.verdict() == Verdict.NO_THRESHOLD || moment.isEmpty() ? "" : " since " + moment;
    }

    private static Optional<String> onset(MonitorStatus monitor, SeriesStatus series) {
        SeriesStatus deciding = monitor.deciding(series).get(0);
        return Optional.ofNullable(deciding.judgement().onset())
                .map(onset -> Wording.began(Units.of(deciding.bound()).worsening(), onset));
    }

    /** A breached part comes first unless the whole is breached too, and the reassuring figures of the whole are called so. */
    private static void reasons(StringBuilder text, MonitorStatus monitor) {
        List<SeriesStatus> parts = monitor.breachedParts(null);
        if (!parts.isEmpty() && monitor.verdict() != Verdict.BREACHED) {
            SeriesStatus first = parts.get(0);
            paragraph(text, "Its " + part(first) + " is " + verdict(monitor, first) + since(first.judgement()) + ".");
            onset(monitor, first).ifPresent(onset -> paragraph(text, onset));
            monitor.deciding(first).get(0).judgement().reasons().stream()
                    .limit(1)
                    .forEach(reason -> paragraph(text, reason));
            breachedToo(text, parts.subList(1, parts.size()));
            text.append("\n  As a whole\n");
            parts = List.of();
        }
        onset(monitor, monitor.whole()).ifPresent(onset -> paragraph(text, onset));
        monitor.whole().judgement().reasons().forEach(reason -> paragraph(text, reason));
        breachedToo(text, parts);
    }

    private static void breachedToo(StringBuilder text, List<SeriesStatus> parts) {
        if (!parts.isEmpty()) {
            String ending =
                    parts.size() > MOST_PARTS ? ", and " + Figures.count(parts.size() - MOST_PARTS) + " more." : ".";
            paragraph(
                    text,
                    parts.stream()
                            .limit(MOST_PARTS)
                            .map(StatusText::part)
                            .collect(Collectors.joining(", ", "Breached too: ", ending)));
        }
    }

    /** A command stays on one line, to be copied. */
    private static void nextSteps(StringBuilder text, NextSteps next) {
        if (next.steps().isEmpty()) {
            return;
        }
        text.append("\n  What to do next\n");
        for (NextSteps.Step step : next.steps()) {
            text.append("  - ")
                    .append(WordUtils.wrap(step.text(), WIDTH - 2, "\n    ", false))
                    .append('\n');
            if (step.command() != null) {
                text.append("      ").append(step.command()).append('\n');
            }
        }
        if (next.runbook() != null) {
            paragraph(text, "The runbook has more: " + next.runbook() + " in Ville's docs/alerts.md.");
        }
    }

    private static void figures(StringBuilder text, BoundRecord record, double delta) {
        SeriesReport series = record.series();
        Units units = Units.of(record);
        var table = new Table("", "samples", "observed", "true " + heading(record));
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
    }

    private static void statistics(StringBuilder text, BoundRecord record) {
        SeriesReport series = record.series();
        text.append('\n');
        if (series.n() > 0) {
            paragraph(
                    text,
                    "A second, looser interval for the lifetime " + heading(record) + ", which no alert uses, is "
                            + Units.of(record).interval(record.variationLower(), series.variationUpper())
                            + ". It rests on how much the losses vary: [M] is about "
                            + Figures.plain(series.quadraticVariation()) + " and ⟨M⟩ about "
                            + Figures.plain(series.predictableVariation()) + ".");
        }
        record.posteriors()
                .forEach(posterior -> paragraph(
                        text,
                        "The KL of posterior " + posterior.version() + ", which says how far training moved it, is "
                                + Figures.plain(posterior.kl()) + "."));
    }

    /** What the figures are called above a column. */
    static String heading(BoundRecord record) {
        return record.goal() == null
                ? Units.of(record).bareName()
                : Units.of(record).label();
    }

    static String alert(Alert alert) {
        String head = String.format(
                Locale.ROOT,
                "  n = %-9s %s %s",
                Figures.count(alert.figures().series().n()),
                alert.kind().label(),
                Alert.status(alert.firing()));
        return head + (alert.time() == null ? "" : " at " + Figures.time(alert.time())) + "\n      "
                + WordUtils.wrap(alert.message(), WIDTH - 4, "\n      ", false);
    }

    static String firing(SeriesStatus status) {
        return status.announced().stream().map(Alert.Kind::label).collect(Collectors.joining(", "));
    }

    public static String wrapped(String words) {
        return WordUtils.wrap(words, WIDTH, "\n", false);
    }

    static void paragraph(StringBuilder text, String words) {
        text.append("  ").append(WordUtils.wrap(words, WIDTH, "\n  ", false)).append('\n');
    }
}
