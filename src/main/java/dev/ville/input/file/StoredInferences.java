package dev.ville.input.file;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.input.payload.PayloadDecoder;
import dev.ville.input.row.JsonRow;
import dev.ville.input.row.Row;
import dev.ville.model.UnusableRecord;
import java.util.List;

/** Opens the rows of a table that KServe's logger wrote, each of which is an envelope. Any other file passes through. */
final class StoredInferences implements RowHandler {
    private final PayloadDecoder decoder;
    private final RowHandler handler;
    private boolean stored;

    StoredInferences(PayloadDecoder decoder, RowHandler handler) {
        this.decoder = decoder;
        this.handler = handler;
    }

    @Override
    public void columns(List<String> names) {
        stored = names.containsAll(List.of("reqType", "bytes", "inferenceService"))
                || names.containsAll(List.of("ReqType", "Bytes", "InferenceService"));
        if (!stored) {
            handler.columns(names);
        }
    }

    @Override
    public void row(long line, Row row) {
        if (!stored) {
            handler.row(line, row);
            return;
        }
        ObjectNode value = JsonNodeFactory.instance.objectNode();
        for (int column = 0; column < row.names().size(); column++) {
            value.set(row.names().get(column), row.value(column));
        }
        handler.envelope(line, value, JsonRow.of(decoder.unwrap(value)));
    }

    @Override
    public void unusable(long line, UnusableRecord why) {
        handler.unusable(line, why);
    }

    @Override
    public void envelope(long line, JsonNode value, List<? extends Row> rows) {
        handler.envelope(line, value, rows);
    }
}
