package dev.ville.observe.page;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.codec.Json;
import dev.ville.report.Figures;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The little of a status record that it takes to rank a series and to list it.
 *
 * @param name of the segment, or else of the monitor
 * @param state as in the record; {@code no_threshold} if it has none, and {@code unreadable} if it is no status record
 */
record Standing(
        String name,
        int epoch,
        String state,
        boolean stale,
        @Nullable Instant staleAt,
        long n,
        double lower,
        double mean,
        double upper,
        double threshold,
        boolean clipped,
        List<String> firing) {
    static Standing of(JsonNode status) {
        return new Standing(
                Objects.requireNonNullElse(
                        status.path("segment").textValue(),
                        status.path("monitor").asText()),
                status.path("epoch").asInt(),
                status.path("state").asText("no_threshold"),
                status.path("stale").asBoolean(),
                Records.time(status, "stale_at"),
                status.path("n").asLong(),
                Records.number(status, "recent_lower"),
                Records.number(status, "recent_mean"),
                Records.number(status, "recent_upper"),
                Records.number(status, "threshold"),
                status.has("clip"),
                status.path("firing").valueStream().map(JsonNode::asText).toList());
    }

    static Standing unreadable(String name) {
        double none = Double.NaN;
        return new Standing(name, 0, "unreadable", false, null, 0, none, none, none, none, false, List.of());
    }

    boolean isBreached() {
        return state.equals("breached");
    }

    /** A monitor that no instance runs cannot say that it has gone stale, so its last record is judged by its age. */
    boolean isStaleAt(Instant now) {
        return stale || (staleAt != null && staleAt.isBefore(now));
    }

    /** The observed risk, in thresholds. */
    double strain() {
        double ratio = mean / threshold;
        return Double.isNaN(ratio) ? 0 : ratio;
    }

    ObjectNode json() {
        ObjectNode row = Json.MAPPER.createObjectNode().put("name", name).put("n", n);
        row.set("lower", Records.brief(lower, Figures::lower));
        row.set("mean", Records.brief(mean, Figures::plain));
        row.set("upper", Records.brief(upper, Figures::upper));
        row.set("threshold", Records.brief(threshold, Figures::exact));
        if (clipped) {
            row.put("clipped", true);
        }
        if (!firing.isEmpty()) {
            firing.forEach(row.putArray("firing")::add);
        }
        return row;
    }
}
