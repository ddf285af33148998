package dev.ville.cli.text;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.ville.report.Figures;
import java.util.Comparator;
import java.util.List;

/** A monitor's segments and models, for a person at a terminal. */
final class PartsText {
    private static final int MOST_SEGMENTS = 30;
    private static final List<String> WORST_FIRST = List.of("breached", "uncertified", "warming_up");

    private PartsText() {}

    static void segments(StringBuilder text, MonitorView monitor) {
        List<JsonNode> segments = monitor.having("segment");
        if (segments.isEmpty()) {
            return;
        }
        var table = new Table("segment", "state", "samples", "recent mean", "true recent risk", "alerts");
        segments.stream()
                .sorted(Comparator.comparingInt(PartsText::rank)
                        .thenComparingLong(segment -> -segment.path("n").asLong()))
                .limit(MOST_SEGMENTS)
                .forEach(segment -> table.add(
                        segment.path("segment").asText(),
                        StatusText.state(segment),
                        StatusText.count(segment, "n"),
                        Figures.plain(StatusText.number(segment, "recent_mean")),
                        StatusText.interval(segment, "recent_"),
                        StatusText.firing(segment)));
        text.append('\n').append(table.text("  "));
        if (segments.size() > MOST_SEGMENTS) {
            StatusText.paragraph(text, "And " + (segments.size() - MOST_SEGMENTS) + " more; --format json has all.");
        }
        if (monitor.whole().path("unsegmented").asLong() > 0) {
            StatusText.paragraph(
                    text,
                    StatusText.count(monitor.whole(), "unsegmented")
                            + " samples of further segments count in the whole only; max-segments raises the cap.");
        }
    }

    private static int rank(JsonNode segment) {
        int place = WORST_FIRST.indexOf(segment.path("state").asText());
        return place < 0 ? WORST_FIRST.size() : place;
    }

    static void models(StringBuilder text, MonitorView monitor) {
        List<JsonNode> models = monitor.having("model");
        if (models.isEmpty()) {
            return;
        }
        JsonNode comparison = monitor.whole().path("comparison");
        var table = new Table("model", "samples", "observed", "true risk", "verdict", "true risk minus the champion's");
        for (JsonNode model : models) {
            JsonNode pair = comparison
                    .path("challengers")
                    .valueStream()
                    .filter(each -> each.path("model").equals(model.path("model")))
                    .findFirst()
                    .orElse(MissingNode.getInstance());
            table.add(
                    model.path("model").asText(),
                    StatusText.count(model, "n"),
                    Figures.plain(StatusText.number(model, "mean")),
                    StatusText.interval(model, ""),
                    model.path("model").equals(comparison.path("champion"))
                            ? "(champion)"
                            : pair.path("verdict").asText(),
                    pair.isMissingNode() ? "" : StatusText.interval(pair, ""));
        }
        text.append('\n').append(table.text("  ")).append('\n');
        if (comparison.has("best")) {
            StatusText.paragraph(
                    text,
                    "Allowing for its having been picked, the true risk of the best so far, "
                            + comparison.at("/best/model").asText() + ", is at most "
                            + Figures.upper(StatusText.number(comparison.path("best"), "certificate"))
                            + ". That of drawing a model for each sample by weights that favour the better ones is at most "
                            + Figures.upper(StatusText.number(comparison.path("gibbs"), "certificate")) + ".");
        } else if (comparison.isMissingNode()) {
            StatusText.paragraph(text, "Verdicts need a bounded loss that counts the same samples for every model.");
        }
    }
}
