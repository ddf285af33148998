package dev.ville.input.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.CharacterCodingException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.Float16LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.ListLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapKeyValueTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.UUIDLogicalTypeAnnotation;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** Turns Parquet's values into the JSON that the same table would hold as text. */
final class ParquetValues {
    private static final JsonNodeFactory JSON = JsonNodeFactory.instance;
    private static final long JULIAN_DAY_OF_1970 = 2_440_588;
    private static final long SECONDS_PER_DAY = 86_400;

    private ParquetValues() {}

    static List<JsonNode> fields(Group group) {
        int count = group.getType().getFieldCount();
        List<JsonNode> values = new ArrayList<>(count);
        for (int field = 0; field < count; field++) {
            values.add(field(group, field));
        }
        return values;
    }

    private static JsonNode field(Group group, int field) {
        int count = group.getFieldRepetitionCount(field);
        if (!group.getType().getType(field).isRepetition(Type.Repetition.REPEATED)) {
            return count == 0 ? JSON.nullNode() : value(group, field, 0);
        }
        ArrayNode values = JSON.arrayNode(count);
        for (int index = 0; index < count; index++) {
            values.add(value(group, field, index));
        }
        return values;
    }

    private static JsonNode value(Group group, int field, int index) {
        Type type = group.getType().getType(field);
        if (!type.isPrimitive()) {
            return nested(group.getGroup(field, index));
        }
        LogicalTypeAnnotation logical = type.getLogicalTypeAnnotation();
        return switch (type.asPrimitiveType().getPrimitiveTypeName()) {
            case BOOLEAN -> JSON.booleanNode(group.getBoolean(field, index));
            case INT32 -> {
                int value = group.getInteger(field, index);
                yield whole(isUnsigned(logical) ? Integer.toUnsignedLong(value) : value, logical);
            }
            case INT64 -> whole(group.getLong(field, index), logical);
            case INT96 -> int96(group.getInt96(field, index));
            case FLOAT -> shortest(group.getFloat(field, index));
            case DOUBLE -> JSON.numberNode(group.getDouble(field, index));
            case BINARY, FIXED_LEN_BYTE_ARRAY -> binary(group.getBinary(field, index), logical);
        };
    }

    private static JsonNode nested(Group group) {
        GroupType type = group.getType();
        LogicalTypeAnnotation logical = type.getLogicalTypeAnnotation();
        if (logical instanceof ListLogicalTypeAnnotation) {
            return list(group);
        }
        ObjectNode object = JSON.objectNode();
        if (logical instanceof MapLogicalTypeAnnotation || logical instanceof MapKeyValueTypeAnnotation) {
            for (int index = 0; index < group.getFieldRepetitionCount(0); index++) {
                List<JsonNode> entry = fields(group.getGroup(0, index));
                object.set(entry.get(0).asText(), entry.size() > 1 ? entry.get(1) : JSON.nullNode());
            }
        } else {
            for (int field = 0; field < type.getFieldCount(); field++) {
                object.set(type.getFieldName(field), field(group, field));
            }
        }
        return object;
    }

    /** The standard form wraps each element in a group of one field. Older writers repeat the element itself. */
    private static JsonNode list(Group group) {
        Type repeated = group.getType().getType(0);
        if (repeated.isPrimitive()
                || repeated.asGroupType().getFieldCount() > 1
                || repeated.asGroupType().getType(0).isRepetition(Type.Repetition.REPEATED)
                || repeated.getName().equals("array")
                || repeated.getName().equals(group.getType().getName() + "_tuple")) {
            return field(group, 0);
        }
        ArrayNode elements = JSON.arrayNode();
        for (int index = 0; index < group.getFieldRepetitionCount(0); index++) {
            elements.add(field(group.getGroup(0, index), 0));
        }
        return elements;
    }

    private static JsonNode whole(long value, @Nullable LogicalTypeAnnotation logical) {
        if (logical instanceof DecimalLogicalTypeAnnotation decimal) {
            return decimal(BigInteger.valueOf(value), decimal);
        }
        if (logical instanceof DateLogicalTypeAnnotation) {
            return JSON.textNode(LocalDate.ofEpochDay(value).toString());
        }
        if (logical instanceof TimestampLogicalTypeAnnotation timestamp) {
            Instant time = switch (timestamp.getUnit()) {
                case MILLIS -> Instant.ofEpochMilli(value);
                case MICROS -> Instant.EPOCH.plus(value, ChronoUnit.MICROS);
                case NANOS -> Instant.EPOCH.plusNanos(value);
            };
            return JSON.textNode(time.toString());
        }
        return value < 0 && isUnsigned(logical)
                ? JSON.numberNode(new BigInteger(Long.toUnsignedString(value)))
                : JSON.numberNode(value);
    }

    private static boolean isUnsigned(@Nullable LogicalTypeAnnotation logical) {
        return logical instanceof IntLogicalTypeAnnotation whole && !whole.isSigned();
    }

    /** Spark's and Impala's timestamp: the nanosecond of the day, then the Julian day. */
    private static JsonNode int96(Binary value) {
        ByteBuffer bytes = value.toByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
        long nanos = bytes.getLong();
        long day = bytes.getInt() - JULIAN_DAY_OF_1970;
        return JSON.textNode(Instant.ofEpochSecond(day * SECONDS_PER_DAY, nanos).toString());
    }

    /** Widening would turn 0.1 into 0.10000000149011612, and Java 17's own text is not always the shortest. */
    private static JsonNode shortest(float value) {
        return JSON.numberNode(Double.parseDouble(NumberOutput.toString(value, true)));
    }

    /** Older writers do not mark their strings, so unmarked bytes are read as text if they can be. */
    private static JsonNode binary(Binary value, @Nullable LogicalTypeAnnotation logical) {
        if (logical instanceof DecimalLogicalTypeAnnotation decimal) {
            return decimal(new BigInteger(value.getBytes()), decimal);
        }
        if (logical instanceof UUIDLogicalTypeAnnotation) {
            ByteBuffer bytes = value.toByteBuffer();
            return JSON.textNode(new UUID(bytes.getLong(), bytes.getLong()).toString());
        }
        if (logical instanceof Float16LogicalTypeAnnotation) {
            return shortest(
                    half(value.toByteBuffer().order(ByteOrder.LITTLE_ENDIAN).getShort()));
        }
        try {
            return JSON.textNode(UTF_8.newDecoder().decode(value.toByteBuffer()).toString());
        } catch (CharacterCodingException e) {
            // Replacing the bad bytes would make different ids look the same.
            return JSON.textNode(Base64.getEncoder().encodeToString(value.getBytes()));
        }
    }

    /** IEEE 754 half precision: a sign, five bits of exponent and ten of fraction. */
    private static float half(short bits) {
        int exponent = (bits >> 10) & 0x1f;
        int fraction = bits & 0x3ff;
        float size = switch (exponent) {
            case 0 -> Math.scalb((float) fraction, -24);
            case 0x1f -> fraction == 0 ? Float.POSITIVE_INFINITY : Float.NaN;
            default -> Math.scalb((float) (fraction + 0x400), exponent - 25);
        };
        return bits < 0 ? -size : size;
    }

    /** A decimal with no places is often a key, which must keep every digit. */
    private static JsonNode decimal(BigInteger unscaled, DecimalLogicalTypeAnnotation type) {
        return type.getScale() == 0
                ? JSON.numberNode(unscaled)
                : DecimalNode.valueOf(new BigDecimal(unscaled, type.getScale()));
    }
}
