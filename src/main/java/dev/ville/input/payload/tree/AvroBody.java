package dev.ville.input.payload.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.ville.model.UnusableRecord;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;

/**
 * Reads Avro's binary encoding straight into JSON. Avro's own readers allocate whatever length a body claims, and follow
 * a recursive schema to any depth.
 */
public final class AvroBody {
    private final ByteArrayInputStream bytes;
    private final BinaryDecoder in;
    private final Budget budget;

    private AvroBody(byte[] body, int start, Budget budget) {
        bytes = new ByteArrayInputStream(body, start, body.length - start);
        in = DecoderFactory.get().directBinaryDecoder(bytes, null);
        this.budget = budget;
    }

    public static JsonNode read(Schema schema, byte[] record, int start, Budget budget) {
        var body = new AvroBody(record, start, budget);
        try {
            JsonNode value = body.value(schema, 0);
            if (body.bytes.available() > 0) {
                throw misfit("it goes on after its last field");
            }
            return value;
        } catch (EOFException e) {
            throw misfit("it ends too soon");
        } catch (IOException | AvroRuntimeException e) {
            throw misfit("a number in it is damaged");
        }
    }

    private JsonNode value(Schema schema, int depth) throws IOException {
        if (schema.isUnion()) {
            return value(choose(schema.getTypes()), depth);
        }
        budget.spendValue();
        JsonNode value = switch (schema.getType()) {
            case RECORD -> record(schema, inside(depth));
            case ARRAY -> array(schema.getElementType(), inside(depth));
            case MAP -> map(schema.getValueType(), inside(depth));
            case ENUM -> TextNode.valueOf(choose(schema.getEnumSymbols()));
            case STRING -> TextNode.valueOf(text());
            case BYTES -> base64(take(in.readLong()));
            case FIXED -> base64(take(schema.getFixedSize()));
            case INT -> IntNode.valueOf(in.readInt());
            case LONG -> LongNode.valueOf(in.readLong());
            // Widening would turn 0.1 into 0.10000000149011612.
            case FLOAT -> DoubleNode.valueOf(Double.parseDouble(NumberOutput.toString(in.readFloat(), true)));
            case DOUBLE -> DoubleNode.valueOf(in.readDouble());
            case BOOLEAN -> BooleanNode.valueOf(in.readBoolean());
            case NULL, UNION -> NullNode.getInstance();
        };
        return logical(schema, value);
    }

    private JsonNode logical(Schema schema, JsonNode value) throws IOException {
        String type = schema.getProp("logicalType");
        if (type == null) {
            type = Objects.requireNonNullElse(schema.getProp("connect.name"), schema.getFullName());
            // A user's record may be called "date" without being one.
            if (type.indexOf('.') < 0) {
                return value;
            }
        }
        boolean binary = schema.getType() == Schema.Type.BYTES || schema.getType() == Schema.Type.FIXED;
        if (binary && type.equals("big-decimal")) {
            var inner = new AvroBody(Trees.base64("a decimal", value), 0, budget);
            return LogicalTypes.decimal(inner.take(inner.in.readLong()), Integer.toString(inner.in.readInt()));
        }
        // Avro's rule for a logical type on the wrong base type is to ignore it.
        return type.equals("decimal") && !binary
                ? value
                : LogicalTypes.convert(type, binary ? scale(schema) : "", value);
    }

    private static String scale(Schema schema) {
        Object scale = schema.getObjectProp("scale");
        if (scale == null && schema.getObjectProp("connect.parameters") instanceof Map<?, ?> parameters) {
            scale = parameters.get("scale");
        }
        return scale == null ? "0" : scale.toString();
    }

    private JsonNode record(Schema schema, int depth) throws IOException {
        ObjectNode record = Trees.object();
        for (Schema.Field field : schema.getFields()) {
            record.set(field.name(), value(field.schema(), depth));
        }
        return record;
    }

    private JsonNode array(Schema items, int depth) throws IOException {
        ArrayNode array = Trees.array();
        for (long count = block(); count > 0; count = block()) {
            for (long i = 0; i < count; i++) {
                array.add(value(items, depth));
            }
        }
        return array;
    }

    private JsonNode map(Schema values, int depth) throws IOException {
        ObjectNode map = Trees.object();
        for (long count = block(); count > 0; count = block()) {
            for (long i = 0; i < count; i++) {
                map.set(text(), value(values, depth));
            }
        }
        return map;
    }

    /** The number of items in the next block. A negative count is followed by the block's size in bytes. */
    private long block() throws IOException {
        long count = in.readLong();
        if (count < 0) {
            in.readLong();
        }
        if (count > Budget.MOST_VALUES || count < -Budget.MOST_VALUES) {
            throw Refusals.tooLarge("the Avro record claims a list of more than " + Budget.MOST_VALUES
                    + " values; check that it was written with the schema whose id it carries");
        }
        return Math.abs(count);
    }

    private String text() throws IOException {
        return new String(take(in.readLong()), UTF_8);
    }

    private byte[] take(long length) throws IOException {
        if (length < 0 || length > bytes.available()) {
            throw misfit("a value claims " + length + " bytes where " + bytes.available() + " are left");
        }
        return bytes.readNBytes((int) length);
    }

    private <T> T choose(List<T> choices) throws IOException {
        int index = in.readInt();
        if (index < 0 || index >= choices.size()) {
            throw misfit("it picks choice " + index + " of a union or enum that has " + choices.size());
        }
        return choices.get(index);
    }

    private static JsonNode base64(byte[] value) {
        return TextNode.valueOf(Base64.getEncoder().encodeToString(value));
    }

    private static int inside(int depth) {
        if (depth >= Budget.DEEPEST_VALUE) {
            throw Refusals.tooLarge(
                    "the Avro record nests deeper than " + Budget.DEEPEST_VALUE + " levels; flatten it");
        }
        return depth + 1;
    }

    private static UnusableRecord misfit(String how) {
        return Refusals.malformed("the Avro record does not fit its schema: " + how
                + "; check that the producer uses the same schema registry");
    }
}
