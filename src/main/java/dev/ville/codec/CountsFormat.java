package dev.ville.codec;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.error.FormatException;
import dev.ville.model.UnusableRecord;
import dev.ville.report.Count;
import dev.ville.report.Lateness;
import dev.ville.report.MonitorStatus;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The fields of a monitor's status record that say what became of its records. */
final class CountsFormat {
    private CountsFormat() {}

    static void write(JsonWriter out, MonitorStatus status) {
        for (Count count : Count.values()) {
            if (!count.isOfJoin()) {
                out.name(count.label()).value(status.count(count));
            }
        }
        writeJoin(out, status);
        out.name("rejected").beginObject();
        status.rejected().forEach((reason, count) -> out.name(reason.label()).value(count));
        out.endObject();
    }

    /** Writes nothing unless labels come in records of their own. */
    static void writeJoin(JsonWriter out, MonitorStatus status) {
        Lateness delay = status.delay();
        if (delay == null) {
            return;
        }
        for (Count count : Count.values()) {
            if (count.isOfJoin()) {
                out.name(count.label()).value(status.count(count));
            }
        }
        out.name("label_coverage").value(status.coverage());
        out.name("label_delay_mean_seconds").value(delay.mean());
        out.name("label_delay_max_seconds").value(delay.isKnown() ? delay.longest() : Double.NaN);
    }

    static Map<Count, Long> readCounts(JsonNode record) {
        boolean joins = joins(record);
        Map<Count, Long> counts = new EnumMap<>(Count.class);
        for (Count count : Count.values()) {
            if (joins || !count.isOfJoin()) {
                counts.put(
                        count,
                        count.isOptional() && !record.has(count.label()) ? 0 : Json.whole(record, count.label()));
            }
        }
        return counts;
    }

    static Map<UnusableRecord.Reason, Long> readRejected(JsonNode record) {
        JsonNode rejected = Json.object(record, "rejected");
        Map<UnusableRecord.Reason, Long> counts = new EnumMap<>(UnusableRecord.Reason.class);
        for (UnusableRecord.Reason reason : UnusableRecord.Reason.values()) {
            if (rejected.has(reason.label())) {
                counts.put(reason, Json.whole(rejected, reason.label()));
            }
        }
        return counts;
    }

    static @Nullable Lateness readLateness(JsonNode record) {
        if (!joins(record)) {
            return null;
        }
        // The counts give the coverage, but a record that is passed on as JSON must have it too.
        Json.figure(record, "label_coverage");
        double longest = Json.figure(record, "label_delay_max_seconds");
        double mean = Json.figure(record, "label_delay_mean_seconds");
        if (Double.isNaN(mean) != Double.isNaN(longest)) {
            throw new FormatException("only one of the label delay's mean and maximum is null");
        }
        return new Lateness.Published(mean, Double.isNaN(longest) ? 0 : longest);
    }

    /** Either of two fields tells, so that the loss of one is noticed. */
    private static boolean joins(JsonNode record) {
        return record.has("label_coverage") || record.has(Count.PREDICTIONS.label());
    }
}
