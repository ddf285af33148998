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
import java.io.IOException;
import java.io.Reader;
import java.util.List;
import java.util.function.Supplier;

/** Reads JSON Lines, where a bad line spoils only itself, and JSON that spans lines, where a fault ends the file. */
final class JsonFile {
    private final PayloadDecoder decoder;
    private final RowHandler handler;

    JsonFile(PayloadDecoder decoder, RowHandler handler) {
        this.decoder = decoder;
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
    }

    /** An array of objects, or objects one after another. */
    void readValues(Reader text) throws IOException {
        try (JsonParser in = JsonRow.MAPPER.createParser(text)) {
            for (JsonToken token = in.nextToken(); token != null; token = in.nextToken()) {
                boolean outerBracket = token == JsonToken.END_ARRAY
                        || (token == JsonToken.START_ARRAY
                                && in.getParsingContext().getNestingDepth() == 1);
                if (!outerBracket) {
                    long line = in.currentTokenLocation().getLineNr();
                    JsonNode value = JsonRow.MAPPER.readTree(in);
                    offer(line, () -> value);
                }
            }
        } catch (JsonProcessingException e) {
            String where =
                    e.getLocation() == null ? "" : "at line " + e.getLocation().getLineNr() + ", ";
            throw new IOException(where + JsonText.refusal(e).detail(), e);
        }
    }

    /** Stops just past the limit, so that an endless line takes bounded memory. */
    private static StringBuilder append(StringBuilder line, char[] buffer, int start, int end) {
        return line.length() > Envelope.LARGEST_VALUE ? line : line.append(buffer, start, end - start);
    }

    private void offerLine(long number, StringBuilder line) {
        String text = Names.strip(line.toString());
        if (line.length() > Envelope.LARGEST_VALUE) {
            handler.unusable(
                    number,
                    new UnusableRecord(
                            UnusableRecord.Reason.TOO_LARGE,
                            "the line is longer than " + Envelope.LARGEST_VALUE + " characters"));
        } else if (!text.isEmpty()) {
            offer(number, () -> JsonRow.parseValue(text));
        }
        line.setLength(0);
    }

    private void offer(long line, Supplier<JsonNode> source) {
        try {
            JsonNode value = source.get();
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
