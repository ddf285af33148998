package dev.ville.input.sort;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BigIntegerNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.FloatNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/**
 * Writes values as bytes, and reads them back exactly. JSON text would not do: it turns NaN into a string and a decimal
 * into a double, and those read as other ids and classes.
 */
final class Packer {
    private static final int LONG_COUNT = 0xFF;

    private ByteBuffer out = ByteBuffer.allocate(1 << 12);

    /** The bytes so far, with room for so many more. */
    ByteBuffer room(int more) {
        if (out.remaining() < more) {
            out = ByteBuffer.allocate(2 * (out.position() + more)).put(out.flip());
        }
        return out;
    }

    /** Returns what was written, and begins anew. */
    byte[] take() {
        byte[] bytes = new byte[out.position()];
        out.clear().get(0, bytes);
        return bytes;
    }

    Packer count(int count) {
        if (count < LONG_COUNT) {
            room(1).put((byte) count);
        } else {
            room(1 + Integer.BYTES).put((byte) LONG_COUNT).putInt(count);
        }
        return this;
    }

    static int count(ByteBuffer in) {
        int count = Byte.toUnsignedInt(in.get());
        return count < LONG_COUNT ? count : in.getInt();
    }

    /** A byte for each character where that is enough, and else two. UTF-8 would lose half a surrogate pair. */
    Packer text(String text) {
        int bits = 0;
        for (int i = 0; i < text.length(); i++) {
            bits |= text.charAt(i);
        }
        boolean wide = bits > 0xFF;
        count(2 * text.length() + (wide ? 1 : 0));
        if (wide) {
            text.chars().forEach(each -> room(Character.BYTES).putChar((char) each));
        } else {
            room(text.length()).put(text.getBytes(StandardCharsets.ISO_8859_1));
        }
        return this;
    }

    static String text(ByteBuffer in) {
        int count = count(in);
        int start = in.position();
        int length = count / 2;
        if (count % 2 == 0) {
            return new String(
                    in.position(start + length).array(), in.arrayOffset() + start, length, StandardCharsets.ISO_8859_1);
        }
        return in.position(start + 2 * length)
                .slice(start, 2 * length)
                .asCharBuffer()
                .toString();
    }

    /** A letter for the type, and then the value. */
    void value(JsonNode value) {
        switch (value.getNodeType()) {
            case NULL -> count('0');
            case MISSING -> count('-');
            case BOOLEAN -> count(value.booleanValue() ? 'T' : 'F');
            case NUMBER -> number(value);
            case ARRAY -> {
                count('[').count(value.size());
                value.forEach(this::value);
            }
            case OBJECT -> {
                count('{').count(value.size());
                value.forEachEntry((name, member) -> text(name).value(member));
            }
            case STRING, BINARY, POJO -> count('"').text(value.asText());
        }
    }

    private void number(JsonNode value) {
        switch (value.numberType()) {
            case INT -> count('i').room(Integer.BYTES).putInt(value.intValue());
            case LONG -> count('l').room(Long.BYTES).putLong(value.longValue());
            case FLOAT -> count('f').room(Float.BYTES).putFloat(value.floatValue());
            case DOUBLE -> count('d').room(Double.BYTES).putDouble(value.doubleValue());
            case BIG_INTEGER -> count('I').text(value.asText());
            case BIG_DECIMAL -> count('D').text(value.decimalValue().toString());
        }
    }

    static JsonNode value(ByteBuffer in) {
        int type = count(in);
        return switch (type) {
            case '"' -> TextNode.valueOf(text(in));
            case '0' -> NullNode.getInstance();
            case '-' -> MissingNode.getInstance();
            case 'T', 'F' -> BooleanNode.valueOf(type == 'T');
            case 'i' -> IntNode.valueOf(in.getInt());
            case 'l' -> LongNode.valueOf(in.getLong());
            case 'f' -> FloatNode.valueOf(in.getFloat());
            case 'd' -> DoubleNode.valueOf(in.getDouble());
            case 'I' -> BigIntegerNode.valueOf(new BigInteger(text(in)));
            case 'D' -> DecimalNode.valueOf(new BigDecimal(text(in)));
            case '[' -> array(in);
            case '{' -> object(in);
            default -> throw new IllegalStateException("no value has the type " + type);
        };
    }

    private static JsonNode array(ByteBuffer in) {
        ArrayNode array = JsonNodeFactory.instance.arrayNode();
        for (int left = count(in); left > 0; left--) {
            array.add(value(in));
        }
        return array;
    }

    private static JsonNode object(ByteBuffer in) {
        ObjectNode object = JsonNodeFactory.instance.objectNode();
        for (int left = count(in); left > 0; left--) {
            object.set(text(in), value(in));
        }
        return object;
    }
}
