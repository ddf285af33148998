package dev.ville.input.file;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.codec.Envelope;
import dev.ville.config.Names;
import dev.ville.input.payload.JsonText;
import dev.ville.input.payload.Payload;
import dev.ville.input.payload.PayloadDecoder;
import dev.ville.input.row.JsonRow;
import dev.ville.model.UnusableRecord;
import dev.ville.report.Figures;
import java.io.IOException;
import java.io.Reader;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads JSON Lines, where a bad line spoils only itself, and JSON that spans lines, where a fault ends the file. */
final class JsonFile {
    /** For the first line, which may be a whole table. */
    private static final int LARGEST_TABLE = 8 << 20;

    private record Held(long line, JsonNode value) {}

    private final PayloadDecoder decoder;
    private final JsonTable tables;
    private final Consumer<String> notes;
    private final RowHandler handler;

    /** Whether values may be tables, such as the pages of a web service's answer. The first decides. */
    private boolean ofTables = true;

    private long tableRows;

    /** A first value that is a table if no other follows. */
    private @Nullable Held held;

    JsonFile(PayloadDecoder decoder, Reading reading, RowHandler handler) {
        this.decoder = decoder;
        tables = new JsonTable(reading.roles());
        notes = reading.notes();
        this.handler = handler;
    }

    void readLines(Reader text) throws IOException {
        var line = new StringBuilder();
        char[] buffer = new char[1 << 14];
        long number = 1;
        char previous = 0;
        for (int count = text.read(buffer); count >= 0; count = text.read(buffer)) {
            int start = 0;
            for (int i = 0; i < count; i++) {
                char c = buffer[i];
                if (c == '\n' || c == '\r') {
                    if (c == '\r' || previous != '\r') {
                        offerLine(number++, append(line, buffer, start, i));
                    }
                    start = i + 1;
                }
                previous = c;
            }
            append(line, buffer, start, count);
        }
        offerLine(number, line);
        end();
    }

    /** An array of objects, or objects one after another. */
    void readValues(Reader text) throws IOException {
        try (JsonParser in = JsonRow.MAPPER.createParser(text)) {
            for (JsonToken token = in.nextToken(); token != null; token = in.nextToken()) {
                boolean outerBracket = token == JsonToken.END_ARRAY
                        || (token == JsonToken.START_ARRAY
                                && in.getParsingContext().getNestingDepth() == 1);
                ofTables &= !outerBracket;
                if (!outerBracket) {
                    long line = in.currentTokenLocation().getLineNr();
                    JsonNode value = tree(in);
                    if (value.isArray()
                            && !value.isEmpty()
                            && value.valueStream().noneMatch(JsonNode::isObject)) {
                        throw new IOException("its rows are lists with no header, as orient='values' writes them; "
                                + JsonTable.ADVICE);
                    }
                    offer(line, () -> value);
                }
            }
            end();
        } catch (JsonProcessingException e) {
            String where =
                    e.getLocation() == null ? "" : "at line " + e.getLocation().getLineNr() + ", ";
            throw new IOException(where + JsonText.refusal(e).detail(), e);
        }
    }

    private static JsonNode tree(JsonParser in) throws IOException {
        try {
            return JsonRow.MAPPER.readTree(in);
        } catch (OutOfMemoryError e) {
            throw new IOException("one JSON value in it does not fit in memory; " + JsonTable.ADVICE, e);
        }
    }

    /** Stops just past the limit, so that an endless line takes bounded memory. */
    private StringBuilder append(StringBuilder line, char[] buffer, int start, int end) {
        return line.length() > (ofTables ? LARGEST_TABLE : Envelope.LARGEST_VALUE)
                ? line
                : line.append(buffer, start, end - start);
    }

    private void offerLine(long number, StringBuilder line) {
        String text = Names.strip(line.toString());
        if (line.length() <= Envelope.LARGEST_VALUE) {
            if (!text.isEmpty()) {
                offer(number, () -> JsonRow.parseValue(text));
            }
        } else if (!ofTables || line.length() > LARGEST_TABLE || !offerLongTable(number, text)) {
            release();
            handler.unusable(number, tooLong());
        }
        line.setLength(0);
    }

    private UnusableRecord tooLong() {
        return new UnusableRecord(
                UnusableRecord.Reason.TOO_LARGE,
                "the line is longer than " + Envelope.LARGEST_VALUE + " characters"
                        + (ofTables ? ". If it is a whole table, " + JsonTable.ADVICE : ""));
    }

    private boolean offerLongTable(long number, String text) {
        JsonNode value;
        try {
            value = JsonRow.parseValue(text);
        } catch (UnusableRecord | OutOfMemoryError e) {
            return false;
        }
        release();
        return ofTables && offerTable(number, value);
    }

    private void offer(long line, Supplier<JsonNode> source) {
        release();
        JsonNode value;
        try {
            value = source.get();
        } catch (UnusableRecord e) {
            handler.unusable(line, e);
            return;
        }
        if (!ofTables || !offerTable(line, value)) {
            ofTables &= tableRows > 0;
            offerRecord(line, value);
        }
    }

    private boolean offerTable(long line, JsonNode value) {
        if (!isPlain(value)) {
            return false;
        }
        Stream<JsonNode> rows = tables.wrapped(value);
        if (rows != null) {
            offerRows(rows);
        } else if (tableRows == 0 && tables.isSpread(value)) {
            held = new Held(line, value);
        }
        return rows != null || held != null;
    }

    /** Whether it is an object in no envelope. */
    private boolean isPlain(JsonNode value) {
        try {
            return decoder.unwrap(value).rows().equals(List.of(value));
        } catch (UnusableRecord e) {
            return false;
        }
    }

    private void release() {
        if (held != null) {
            Held first = held;
            held = null;
            ofTables = false;
            offerRecord(first.line(), first.value());
        }
    }

    private void end() {
        if (held != null) {
            offerRows(tables.spread(held.value()));
            if (held.value().valueStream().anyMatch(JsonNode::isArray)) {
                notes.accept("its one object's lists are read as the columns of " + Figures.count(tableRows, "row"));
            }
        }
    }

    /** A table may be all on one line, so its rows go by their number. */
    private void offerRows(Stream<JsonNode> rows) {
        rows.forEachOrdered(row -> offerRecord(++tableRows, row));
    }

    private void offerRecord(long line, JsonNode value) {
        try {
            Payload payload = decoder.unwrap(value);
            List<JsonRow> rows = JsonRow.of(payload);
            if (rows.size() == 1 && payload.rows().get(0).equals(value)) {
                handler.row(line, rows.get(0));
            } else {
                handler.envelope(line, value, rows);
            }
        } catch (UnusableRecord e) {
            handler.unusable(line, e);
        }
    }
}
