package dev.ville.demo;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.ville.cli.text.MonitorView;
import dev.ville.cli.text.StatusText;
import dev.ville.report.Figures;
import java.io.PrintWriter;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** Prints what changes from one bound record of a monitor to the next. */
public final class Narrator {
    private final PrintWriter out;
    private final boolean knownTruth;
    private final Map<String, JsonNode> previous = new HashMap<>();

    /** With {@code knownTruth}, the records are those of the {@link DemoStream}. */
    public Narrator(PrintWriter out, boolean knownTruth) {
        this.out = out;
        this.knownTruth = knownTruth;
    }

    public void tell(JsonNode record) {
        if (!MonitorView.isWhole(record)) {
            return;
        }
        JsonNode before = previous.getOrDefault(record.path("monitor").asText(), MissingNode.getInstance());
        previous.put(record.path("monitor").asText(), record);
        long n = record.path("n").asLong();
        if (knownTruth && n > 1 && DemoStream.risk(n) != DemoStream.risk(n - 1)) {
            say(
                    record,
                    "(drift)",
                    "the true error rate goes from " + Figures.plain(DemoStream.risk(n - 1)) + " to "
                            + Figures.plain(DemoStream.risk(n)) + "; Ville is not told");
        }
        if (record.path("spike").asBoolean() != before.path("spike").asBoolean()) {
            boolean spike = record.path("spike").asBoolean();
            say(
                    record,
                    spike ? "spike" : "calm",
                    spike ? "early warning: the risk has risen above the threshold" : "the spike is over");
        }
        if (record.hasNonNull("state") && !record.path("state").equals(before.path("state"))) {
            say(
                    record,
                    record.path("state").asText(),
                    "true recent risk " + StatusText.interval(record, "recent_") + ", threshold "
                            + Figures.plain(StatusText.number(record, "threshold")));
        }
        JsonNode newest = record.path("posteriors").path(0);
        if (!newest.isMissingNode() && !newest.path("version").equals(before.at("/posteriors/0/version"))) {
            say(
                    record,
                    "retrained",
                    "posterior " + newest.path("version") + ", certificate "
                            + Figures.upper(StatusText.number(newest, "certificate")) + " (randomised predictor, "
                            + StatusText.count(newest, "n") + " covered samples)");
        }
    }

    private void say(JsonNode record, String what, String detail) {
        out.println(String.format(
                Locale.ROOT,
                "%s  n = %-8s %-12s %s",
                record.path("monitor").asText(),
                StatusText.count(record, "n"),
                what,
                detail));
        out.flush();
    }
}
