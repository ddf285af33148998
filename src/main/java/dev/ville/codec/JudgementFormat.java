package dev.ville.codec;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.report.Backlog;
import dev.ville.report.BoundRecord;
import dev.ville.report.Judgement;
import dev.ville.report.Onset;
import dev.ville.report.Verdict;
import dev.ville.report.Wording;
import java.util.EnumSet;
import org.jspecify.annotations.Nullable;

/** The fields of a status record that hold its verdict. */
final class JudgementFormat {
    /** A record is never unreadable to its writer, and no threshold is null. */
    private static final Verdict[] WRITTEN = EnumSet.complementOf(EnumSet.of(Verdict.UNREADABLE, Verdict.NO_THRESHOLD))
            .toArray(Verdict[]::new);

    private JudgementFormat() {}

    static void write(JsonWriter out, Judgement judgement) {
        write(out, "verdict", judgement.verdict());
        if (judgement.own() != null) {
            write(out, "own_verdict", judgement.own());
        }
        out.name("reasons").value(judgement.reasons());
        out.name("holes").value(judgement.holes());
        out.name("since").value(judgement.since());
        out.name("since_n").value(judgement.sinceN());
        Onset onset = judgement.onset();
        if (onset != null) {
            out.name("onset").value(onset.n());
            out.name("onset_time").value(onset.time());
        }
        out.name("recent_from").value(judgement.recentFrom());
        out.name("message").value(judgement.message());
    }

    private static void write(JsonWriter out, String field, Verdict verdict) {
        out.name(field).value(verdict == Verdict.NO_THRESHOLD ? null : verdict.label());
    }

    private static Verdict read(JsonNode record, String field) {
        return Json.isNull(record, field) ? Verdict.NO_THRESHOLD : Json.word(record, field, WRITTEN, Verdict::label);
    }

    /** Either of two fields tells a record with a verdict from the first release's, so that the loss of one is noticed. */
    static Judgement read(JsonNode record, BoundRecord bound) {
        if (!record.has("verdict") && !record.has("reasons")) {
            return Judgement.ofStateAlone(bound, record.path("message").asText(Wording.state(bound)));
        }
        return new Judgement(
                read(record, "verdict"),
                Json.texts(record, "reasons"),
                Json.whole(record, "holes"),
                Json.timeOrNull(record, "since"),
                Json.isNull(record, "since_n") ? null : Json.whole(record, "since_n"),
                Json.timeOrNull(record, "recent_from"),
                record.has("onset") || record.has("onset_time")
                        ? Onset.of(
                                Json.timeOrNull(record, "onset_time"),
                                Json.isNull(record, "onset") ? null : Json.whole(record, "onset"))
                        : null,
                record.has("own_verdict") ? read(record, "own_verdict") : null);
    }

    static void write(JsonWriter out, @Nullable Backlog backlog) {
        if (backlog != null) {
            out.name("backlog").beginObject();
            out.name("records").value(backlog.records());
            out.name("as_of").value(backlog.asOf());
            out.endObject();
        }
    }

    static @Nullable Backlog readBacklog(JsonNode record) {
        if (!record.has("backlog")) {
            return null;
        }
        JsonNode backlog = Json.object(record, "backlog");
        return new Backlog(Json.whole(backlog, "records"), Json.time(backlog, "as_of"));
    }
}
