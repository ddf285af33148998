package dev.ville.input.row;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.codec.Envelope;
import dev.ville.config.Configuration;
import dev.ville.config.Fields;
import dev.ville.config.Registry;
import dev.ville.input.payload.JsonText;
import dev.ville.input.payload.Payload;
import dev.ville.input.payload.PayloadDecoder;
import dev.ville.input.payload.SchemaRegistry;
import dev.ville.model.Sample;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** A JSON object from a user. It may hold {@code NaN}, as Python writes it, and may not repeat a key. */
public final class JsonRow implements Row {
    private static final int DEEPEST = 64;

    public static final ObjectMapper MAPPER = new ObjectMapper(JsonFactory.builder()
                    .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
                    .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(DEEPEST)
                            .maxStringLength(Envelope.LARGEST_VALUE)
                            .build())
                    .build())
            .enable(DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY);

    private static final ObjectReader WHOLE =
            MAPPER.readerFor(JsonNode.class).with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private final List<String> names;
    private final List<JsonNode> values;

    private final Sample.Kind kind;

    private JsonRow(ObjectNode object, Sample.Kind kind) {
        this.kind = kind;
        names = new ArrayList<>(object.size());
        values = new ArrayList<>(object.size());
        object.forEachEntry((name, value) -> {
            names.add(name);
            values.add(value);
        });
    }

    /** A decoder under these limits. It remembers the registry's schemas, so share it. */
    public static PayloadDecoder decoder(Configuration configuration) {
        Registry registry = configuration.registry();
        return new PayloadDecoder(MAPPER, registry == null ? null : new SchemaRegistry(registry));
    }

    /** The rows of a decoded record. */
    public static List<JsonRow> of(Payload payload) {
        List<JsonRow> rows = new ArrayList<>(payload.rows().size());
        for (ObjectNode row : payload.rows()) {
            rows.add(new JsonRow(row, kind(payload.kinds().get(rows.size()))));
        }
        return rows;
    }

    private static Sample.Kind kind(Payload.Kind kind) {
        return switch (kind) {
            case ROWS, IGNORED -> Sample.Kind.PLAIN;
            case UPDATE -> Sample.Kind.UPDATE;
            case SNAPSHOT -> Sample.Kind.SNAPSHOT;
            case REQUESTS -> Sample.Kind.REQUEST;
            case RESPONSES -> Sample.Kind.RESPONSE;
            case LABELS -> Sample.Kind.LABEL;
        };
    }

    /** Adds the Kafka record's key, as one more field. A row from a dump keeps the key that it was dumped with. */
    void addKey(JsonNode key) {
        if (!names.contains(Fields.KEY)) {
            names.add(Fields.KEY);
            values.add(key);
        }
    }

    @Override
    public Sample.Kind kind() {
        return kind;
    }

    public static JsonNode parseValue(String text) {
        try {
            return WHOLE.readTree(text);
        } catch (IOException e) {
            throw JsonText.refusal(e);
        }
    }

    @Override
    public List<String> names() {
        return names;
    }

    @Override
    public JsonNode value(int column) {
        return values.get(column);
    }
}
