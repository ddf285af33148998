package dev.ville.cli.text;

import dev.ville.bounds.SeriesReport;
import dev.ville.report.BoundRecord;
import dev.ville.report.ComparisonReport;
import dev.ville.report.Count;
import dev.ville.report.Figures;
import dev.ville.report.MonitorStatus;
import dev.ville.report.OutlookReport;
import dev.ville.report.Reasons;
import dev.ville.report.SeriesStatus;
import dev.ville.report.Units;
import dev.ville.report.VersionReport;
import dev.ville.report.Wording;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A monitor's versions, segments and models, for a person at a terminal. */
final class PartsText {
    private static final int MOST_SEGMENTS = 30;
    private static final Comparator<SeriesStatus> WORST_FIRST = Comparator.comparing(SeriesStatus::verdict)
            .thenComparingLong(segment -> -segment.bound().series().n());

    private PartsText() {}

    /** Each with the figures of the metric that decides its verdict. */
    static void versions(StringBuilder text, MonitorStatus monitor) {
        List<SeriesStatus> versions = monitor.versions();
        if (versions.isEmpty()) {
            return;
        }
        boolean outlook = monitor.bound().outlook() != null;
        Stream<String> heads = Stream.of("version", "verdict", "samples", "observed", "true lifetime", "true recent");
        var table = new Table(Stream.concat(heads, outlook ? Stream.of("estimate") : Stream.of())
                .toArray(String[]::new));
        List<SeriesStatus> shown = versions.subList(Math.max(0, versions.size() - MOST_SEGMENTS), versions.size());
        for (SeriesStatus version : shown) {
            BoundRecord record = monitor.deciding(version).get(0).bound();
            Units units = Units.of(record);
            Stream<String> cells = Stream.of(
                    Objects.requireNonNull(version.name().version()),
                    StatusText.verdict(monitor, version),
                    Figures.count(record.series().n()),
                    observed(version, record, record.series().mean()),
                    units.lifetimeInterval(),
                    units.recentInterval());
            OutlookReport estimate = record.outlook();
            table.add(Stream.concat(
                            cells,
                            outlook
                                    ? Stream.of(
                                            estimate == null
                                                    ? ""
                                                    : units.plain(estimate.value()) + (estimate.off() ? " (off)" : ""))
                                    : Stream.of())
                    .toArray(String[]::new));
        }
        text.append('\n').append(table.text("  "));
        if (versions.size() > shown.size()) {
            StatusText.paragraph(
                    text, "And " + (versions.size() - shown.size()) + " earlier ones; --format json has all.");
        }
        comparisons(text, monitor, versions.get(versions.size() - 1));
    }

    /** Sets the newest version against the others. */
    private static void comparisons(StringBuilder text, MonitorStatus monitor, SeriesStatus newest) {
        for (SeriesStatus each : Stream.concat(Stream.of(newest), monitor.metricsOf(newest).stream())
                .toList()) {
            List<VersionReport.Rival> rivals =
                    Objects.requireNonNull(each.version()).against();
            String found = rivals.stream()
                    .map(rival -> switch (rival.verdict()) {
                                case BETTER -> "proven better than ";
                                case WORSE -> "proven worse than ";
                                case UNDECIDED -> "not proven to differ from ";
                            }
                            + rival.version())
                    .collect(Collectors.joining(", "));
            if (!rivals.isEmpty()) {
                StatusText.paragraph(
                        text,
                        "By " + Wording.risk(each.bound()) + ", each on its own traffic, "
                                + newest.name().version() + " is " + found + ".");
            }
        }
    }

    /** Names the metric where a table's rows may have different ones. */
    private static String observed(SeriesStatus row, BoundRecord shown, double mean) {
        Units units = Units.of(shown);
        return (row.judgement().own() == null && shown.goal() == null ? "" : units.label() + " ") + units.plain(mean);
    }

    static void segments(StringBuilder text, MonitorStatus monitor) {
        List<SeriesStatus> segments = monitor.segments();
        if (segments.isEmpty()) {
            return;
        }
        var table = new Table("segment", "verdict", "samples", "observed recently", "proven range", "alerts");
        segments.stream().sorted(WORST_FIRST).limit(MOST_SEGMENTS).forEach(segment -> {
            SeriesStatus shown = monitor.deciding(segment).get(0);
            SeriesReport series = shown.bound().series();
            table.add(
                    Objects.requireNonNull(segment.bound().name().segment()),
                    StatusText.verdict(monitor, segment),
                    Figures.count(series.n()),
                    observed(segment, shown.bound(), series.recentMean()),
                    Units.of(shown.bound()).recentInterval(),
                    StatusText.firing(shown));
        });
        text.append('\n').append(table.text("  "));
        if (segments.stream()
                .anyMatch(segment -> monitor.deciding(segment).get(0).bound().burn())) {
            StatusText.paragraph(
                    text, "A burn is proven from the latest samples, and the recent figures may not show it yet.");
        }
        if (segments.size() > MOST_SEGMENTS) {
            StatusText.paragraph(text, "And " + (segments.size() - MOST_SEGMENTS) + " more; --format json has all.");
        }
        if (monitor.count(Count.UNSEGMENTED) > 0) {
            StatusText.paragraph(
                    text,
                    Figures.count(monitor.count(Count.UNSEGMENTED))
                            + " samples count in the whole only, since their segment is not known or is past the cap. max-segments raises the cap.");
        }
    }

    static void models(StringBuilder text, MonitorStatus monitor) {
        List<SeriesStatus> models = monitor.models();
        if (models.isEmpty()) {
            return;
        }
        ComparisonReport comparison = monitor.bound().comparison();
        Units loss = Units.ofLoss(monitor.bound());
        var table = new Table(
                "model",
                "samples",
                "observed",
                "true " + StatusText.heading(monitor.bound()),
                "verdict",
                "compared on",
                "true " + loss.bareName() + " minus the champion's");
        models.forEach(model -> addModel(table, model.bound(), comparison));
        text.append('\n').append(table.text("  ")).append('\n');
        StatusText.paragraph(
                text,
                "This table covers all samples of the epoch, and not only the recent ones. A challenger is compared on those that the champion answered too.");
        if (comparison != null) {
            comparison.challengers().stream()
                    .filter(challenger -> challenger.verdict() == ComparisonReport.Verdict.BETTER)
                    .flatMap(challenger -> Reasons.againstPromoting(challenger).stream())
                    .forEach(why -> StatusText.paragraph(text, "Do not promote it yet: " + why + "."));
        }
        if (comparison == null) {
            StatusText.paragraph(text, "Verdicts need a bounded loss that counts the same samples for every model.");
        } else if (comparison.choice() != null) {
            ComparisonReport.Choice choice = comparison.choice();
            StatusText.paragraph(
                    text,
                    "Allowing for its having been picked, the true " + loss.bareName() + " of the best so far, "
                            + choice.best()
                            + ", is at most " + loss.notation().upper(choice.bestCertificate())
                            + ". That of drawing a model for each sample by weights that favour the better ones is at most "
                            + loss.notation().upper(choice.certificate()) + ".");
        }
    }

    private static void addModel(Table table, BoundRecord record, @Nullable ComparisonReport comparison) {
        String model = Objects.requireNonNull(record.name().model());
        SeriesReport series = record.series();
        boolean champion = comparison != null && comparison.champion().equals(model);
        Optional<ComparisonReport.Challenger> pair =
                comparison == null ? Optional.empty() : comparison.challenger(model);
        table.add(
                model,
                Figures.count(series.n()),
                Units.of(record).plain(series.mean()),
                Units.of(record).lifetimeInterval(),
                champion
                        ? "(champion)"
                        : pair.map(each -> each.verdict().label()).orElse(""),
                pair.map(each -> Figures.count(each.n())).orElse(""),
                pair.map(each -> Units.ofLoss(record).notation().differences(each.lower(), each.upper()))
                        .orElse(""));
    }
}
