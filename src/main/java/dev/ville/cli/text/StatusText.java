package dev.ville.cli.text;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.bounds.State;
import dev.ville.codec.PosteriorFormat;
import dev.ville.report.Figures;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.apache.commons.text.WordUtils;

/** Status and alert records, for a person at a terminal. */
public final class StatusText {
    private static final int WIDTH = 110;

    private StatusText() {}

    /** The state, unless it is out of date or there is none. */
    public static String state(JsonNode status) {
        return status.path("stale").asBoolean() ? "stale" : status.path("state").asText("no threshold");
    }

    /** One line for each monitor. */
    public static String overview(List<MonitorView> monitors, Instant now) {
        var table = new Table(
                "monitor", "state", "samples", "recent mean", "true recent risk", "threshold", "alerts", "last sample");
        for (MonitorView monitor : monitors) {
            JsonNode status = monitor.whole();
            long breached = monitor.having("segment").stream()
                    .filter(segment -> state(segment).equals(State.BREACHED.label()))
                    .count();
            table.add(
                    status.path("monitor").asText(),
                    state(status) + (breached == 0 ? "" : " (" + Figures.count(breached, "segment") + " breached)"),
                    count(status, "n"),
                    Figures.plain(number(status, "recent_mean")) + (status.has("clip") ? " (clipped)" : ""),
                    interval(status, "recent_"),
                    Figures.plain(number(status, "threshold")),
                    firing(status),
                    status.hasNonNull("last_arrival")
                            ? Figures.duration(Duration.between(
                                                    Instant.parse(status.path("last_arrival")
                                                            .asText()),
                                                    now)
                                            .abs())
                                    + " ago"
                            : "never");
        }
        return table.text("");
    }

    public static String detail(MonitorView monitor) {
        JsonNode status = monitor.whole();
        var text = new StringBuilder(status.path("monitor").asText() + ": " + state(status) + "\n");
        paragraph(text, status.path("message").asText());
        status.path("warnings").forEach(warning -> paragraph(text, "Warning: " + warning.asText()));
        CountsText.coverage(status).ifPresent(coverage -> paragraph(text, coverage));
        if (status.has("subject")) {
            paragraph(text, "The samples carry no predictions, so these are the losses of Ville's newest posterior.");
        }
        if (status.has("epoch_reason")) {
            paragraph(
                    text,
                    "Epoch " + status.path("epoch") + " began: "
                            + status.path("epoch_reason").asText());
        }
        if (!status.path("firing").isEmpty()) {
            paragraph(text, "Alerts that stand: " + firing(status) + ".");
        }
        if (status.path("n").asLong() > 0) {
            figures(text, status);
        }
        PartsText.segments(text, monitor);
        PartsText.models(text, monitor);
        if (!status.path("posteriors").isEmpty()) {
            posteriors(text, status.path("posteriors"));
        }
        return text.toString();
    }

    private static void figures(StringBuilder text, JsonNode status) {
        var table = new Table("", "samples", "observed", "true risk");
        table.add("lifetime", count(status, "n"), Figures.plain(number(status, "mean")), interval(status, ""));
        table.add(
                "recent",
                count(status, "recent_n"),
                Figures.plain(number(status, "recent_mean")),
                interval(status, "recent_"));
        text.append('\n').append(table.text("  ")).append('\n');
        paragraph(
                text,
                "The chance that an interval is ever wrong, however often you look, is at most "
                        + Figures.plain(100 * number(status, "delta")) + "%.");
        if (status.has("missing")) {
            paragraph(
                    text,
                    count(status, "missing")
                            + " of the samples got no label. The intervals hold whatever their losses were; the observed means leave them out.");
        }
        if (status.has("clip")) {
            paragraph(
                    text,
                    "These are figures of the " + status.path("loss_name").asText() + " loss clipped at "
                            + Figures.plain(number(status, "clip")) + "; " + count(status, "clipped")
                            + " of the losses were larger.");
        }
        if (!status.hasNonNull("upper")) {
            paragraph(
                    text,
                    "An unbounded loss has an upper bound only with --clip, --max-loss, or an --rms-limit that holds.");
        }
        paragraph(
                text,
                "A second, looser bound on the lifetime risk, which no alert uses, is "
                        + Figures.upper(number(status, "variation_upper"))
                        + ". It rests on how much the losses vary: [M] is about "
                        + Figures.plain(number(status, "quadratic_variation")) + " and ⟨M⟩ about "
                        + Figures.plain(number(status, "predictable_variation")) + ".");
    }

    private static void posteriors(StringBuilder text, JsonNode posteriors) {
        var table = new Table("posterior", "covered samples", "observed", "certificate", "KL", "mean weights at most");
        for (JsonNode posterior : posteriors) {
            table.add(
                    posterior.path("version").asText(),
                    count(posterior, "n"),
                    Figures.plain(number(posterior, "mean")),
                    Figures.upper(number(posterior, "certificate")),
                    Figures.plain(number(posterior, "kl")),
                    Figures.upper(number(posterior, "deployed_upper")));
        }
        text.append('\n').append(table.text("  ")).append('\n');
        paragraph(
                text,
                "A posterior is a model that Ville retrained; KL is how far training moved it. " + PosteriorFormat.ABOUT
                        + " The last column bounds the risk of its mean weights, on the samples that have come since."
                        + " Both are about samples that got a label"
                        + (posteriors.get(0).has("clip")
                                ? ", and about losses clipped at " + Figures.plain(number(posteriors.get(0), "clip"))
                                : "")
                        + ".");
    }

    static String alert(JsonNode alert) {
        String head = String.format(
                Locale.ROOT,
                "  n = %-9s %s %s",
                count(alert, "n"),
                alert.path("kind").asText(),
                alert.path("status").asText());
        var text = new StringBuilder(
                head + (alert.hasNonNull("time") ? " at " + alert.path("time").asText() : ""));
        return text.append("\n      ")
                .append(WordUtils.wrap(alert.path("message").asText(), WIDTH - 4, "\n      ", false))
                .toString();
    }

    public static String interval(JsonNode record, String prefix) {
        return Figures.interval(number(record, prefix + "lower"), number(record, prefix + "upper"));
    }

    public static double number(JsonNode record, String field) {
        return record.hasNonNull(field) ? record.path(field).asDouble() : Double.NaN;
    }

    public static String count(JsonNode record, String field) {
        return Figures.count(record.path(field).asLong());
    }

    static String firing(JsonNode status) {
        return status.path("firing").valueStream().map(JsonNode::asText).collect(Collectors.joining(", "));
    }

    public static String wrapped(String words) {
        return WordUtils.wrap(words, WIDTH, "\n", false);
    }

    static void paragraph(StringBuilder text, String words) {
        text.append("  ").append(WordUtils.wrap(words, WIDTH, "\n  ", false)).append('\n');
    }
}
