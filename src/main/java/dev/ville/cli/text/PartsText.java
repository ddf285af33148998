package dev.ville.cli.text;

import dev.ville.bounds.SeriesReport;
import dev.ville.report.BoundRecord;
import dev.ville.report.ComparisonReport;
import dev.ville.report.Count;
import dev.ville.report.Figures;
import dev.ville.report.MonitorStatus;
import dev.ville.report.Reasons;
import dev.ville.report.SeriesStatus;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A monitor's segments and models, for a person at a terminal. */
final class PartsText {
    private static final int MOST_SEGMENTS = 30;
    private static final Comparator<SeriesStatus> WORST_FIRST = Comparator.comparing(SeriesStatus::verdict)
            .thenComparingLong(segment -> -segment.bound().series().n());

    private PartsText() {}

    static void segments(StringBuilder text, MonitorStatus monitor) {
        List<SeriesStatus> segments = monitor.segments();
        if (segments.isEmpty()) {
            return;
        }
        var table = new Table("segment", "verdict", "samples", "recent mean", "true recent risk", "alerts");
        segments.stream().sorted(WORST_FIRST).limit(MOST_SEGMENTS).forEach(segment -> {
            SeriesReport series = segment.bound().series();
            table.add(
                    Objects.requireNonNull(segment.bound().name().segment()),
                    segment.verdict().text(),
                    Figures.count(series.n()),
                    Figures.plain(series.recentMean()),
                    Figures.recentInterval(series),
                    StatusText.firing(segment));
        });
        text.append('\n').append(table.text("  "));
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
        var table = new Table("model", "samples", "observed", "true risk", "verdict", "true risk minus the champion's");
        models.forEach(model -> addModel(table, model.bound(), comparison));
        text.append('\n').append(table.text("  ")).append('\n');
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
                    "Allowing for its having been picked, the true risk of the best so far, " + choice.best()
                            + ", is at most " + Figures.upper(choice.bestCertificate())
                            + ". That of drawing a model for each sample by weights that favour the better ones is at most "
                            + Figures.upper(choice.certificate()) + ".");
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
                Figures.plain(series.mean()),
                Figures.interval(series.lower(), series.upper()),
                champion
                        ? "(champion)"
                        : pair.map(each -> each.verdict().label()).orElse(""),
                pair.map(each -> Figures.interval(each.lower(), each.upper())).orElse(""));
    }
}
