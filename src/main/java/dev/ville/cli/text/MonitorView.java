package dev.ville.cli.text;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.codec.OutputFormat;
import dev.ville.report.MonitorStatus;
import java.util.AbstractList;
import java.util.List;
import java.util.stream.Stream;

/** A monitor's status record, with those of its segments and models. */
public record MonitorView(JsonNode whole, List<JsonNode> parts) {
    public static MonitorView of(MonitorStatus status) {
        List<JsonNode> records =
                OutputFormat.statuses(status).stream().map(OutputFormat::parse).toList();
        return new MonitorView(records.get(0), records.subList(1, records.size()));
    }

    /** Makes a view only when it is asked for: those of a large fleet take more room than the fleet does. */
    static List<MonitorView> each(List<MonitorStatus> statuses) {
        return new AbstractList<>() {
            @Override
            public MonitorView get(int index) {
                return of(statuses.get(index));
            }

            @Override
            public int size() {
                return statuses.size();
            }
        };
    }

    public static boolean isWhole(JsonNode record) {
        return !record.hasNonNull("segment") && !record.has("model");
    }

    public String name() {
        return whole.path("monitor").asText();
    }

    List<JsonNode> having(String field) {
        return parts.stream().filter(part -> part.hasNonNull(field)).toList();
    }

    public Stream<JsonNode> records() {
        return Stream.concat(Stream.of(whole), parts.stream());
    }
}
