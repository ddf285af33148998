package dev.ville.input.file;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.ville.config.Names;
import dev.ville.input.row.Row;
import dev.ville.model.Sample;
import dev.ville.model.UnusableRecord;
import dev.ville.model.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Hands on the rows of one part of a folder, with the columns that its path gives. */
final class PartHandler implements RowHandler {
    /**
     * @param own the row's own names
     * @param fromPath for each of {@code names}, the path's value, or null if it has none
     */
    private record Shape(List<String> own, List<String> names, List<@Nullable JsonNode> fromPath) {}

    private final String name;
    private final Map<String, String> partition;
    private final Reading reading;
    private final RowHandler handler;
    private Shape shape;

    PartHandler(String name, Map<String, String> partition, Reading reading, RowHandler handler) {
        this.name = name;
        this.partition = partition;
        this.reading = reading;
        this.handler = handler;
        shape = shape(List.of(), partition);
    }

    @Override
    public void columns(List<String> names) {
        List<String> all = shape(names, partition).names();
        handler.columns(all);
        reading.siblings().compare(name, all, reading);
    }

    @Override
    public void row(long line, Row row) {
        handler.row(line, widened(row));
    }

    @Override
    public void envelope(long line, JsonNode value, List<? extends Row> rows) {
        handler.envelope(line, value, rows.stream().map(this::widened).toList());
    }

    @Override
    public void unusable(long line, UnusableRecord why) {
        handler.unusable(line, why);
    }

    private Row widened(Row row) {
        if (partition.isEmpty()) {
            return row;
        }
        if (!shape.own().equals(row.names())) {
            shape = shape(row.names(), partition);
        }
        return new Widened(row, shape);
    }

    private static Shape shape(List<String> own, Map<String, String> partition) {
        List<String> names = new ArrayList<>(own);
        List<@Nullable JsonNode> fromPath = new ArrayList<>(Collections.nCopies(own.size(), null));
        List<String> folded = own.stream().map(Names::fold).toList();
        partition.forEach((key, value) -> {
            int column = folded.indexOf(Names.fold(key));
            if (column < 0) {
                names.add(key);
                fromPath.add(TextNode.valueOf(value));
            } else {
                fromPath.set(column, TextNode.valueOf(value));
            }
        });
        return new Shape(own, names, fromPath);
    }

    private final class Widened implements Row {
        private final Row row;
        private final Shape of;

        Widened(Row row, Shape of) {
            this.row = row;
            this.of = of;
        }

        @Override
        public @Nullable Respelling respelling(int column) {
            return of.fromPath().get(column) == null ? row.respelling(column) : null;
        }

        @Override
        public List<String> names() {
            return of.names();
        }

        @Override
        public JsonNode value(int column) {
            return merged(column, column < of.own().size() ? row.value(column) : NullNode.getInstance());
        }

        @Override
        public JsonNode time(int column) {
            return merged(column, column < of.own().size() ? row.time(column) : NullNode.getInstance());
        }

        @Override
        public Sample.Kind kind() {
            return row.kind();
        }

        /** The row's own value wins, since a path often holds a coarser one, such as the day of a time. */
        private JsonNode merged(int column, JsonNode own) {
            JsonNode path = of.fromPath().get(column);
            if (path == null || own.isContainerNode()) {
                return own;
            }
            if (own.isNull() || own.asText().isEmpty()) {
                return path;
            }
            String key = of.names().get(column);
            if (!own.asText().startsWith(path.asText())
                    && !Objects.equals(Values.canonical(own.asText()), Values.canonical(path.asText()))
                    && reading.siblings().isNews(key + "=")) {
                reading.notes()
                        .accept(UnusableRecord.quote(key) + " is " + UnusableRecord.quote(own.asText())
                                + " in a row, and " + UnusableRecord.quote(path.asText())
                                + " in the path; the rows' own values count");
            }
            return own;
        }
    }
}
