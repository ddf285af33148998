package dev.ville.codec;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.report.ComparisonReport;
import dev.ville.report.VersionReport;
import org.jspecify.annotations.Nullable;

/** The fields of a version's status record that set it against the others. */
final class VersionFormat {
    private VersionFormat() {}

    static void write(JsonWriter out, @Nullable VersionReport report) {
        if (report == null) {
            return;
        }
        out.name("version_place").value(report.place());
        out.name("against").beginArray();
        for (VersionReport.Rival rival : report.against()) {
            out.beginObject();
            out.name("version").value(rival.version());
            out.name("verdict").value(rival.verdict().label());
            out.endObject();
        }
        out.endArray();
    }

    static @Nullable VersionReport read(JsonNode record) {
        if (!record.has("version")) {
            return null;
        }
        return new VersionReport(
                Json.whole(record, "version_place"),
                Json.array(record, "against")
                        .valueStream()
                        .map(rival -> new VersionReport.Rival(
                                Json.text(rival, "version"),
                                Json.word(
                                        rival,
                                        "verdict",
                                        ComparisonReport.Verdict.values(),
                                        ComparisonReport.Verdict::label)))
                        .toList());
    }
}
