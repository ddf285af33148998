package dev.ville.input.row;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.ville.model.UnusableRecord;
import dev.ville.model.Values;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Spark's vectors as plain arrays. Its struct has {@code type} 0 for a sparse vector, with {@code size}, {@code indices}
 * and {@code values}, and 1 for a dense one, with {@code values} alone.
 */
final class Vectors {
    private static final int LONGEST = 10_000;
    private static final Set<String> FIELDS = Set.of("type", "size", "indices", "values");

    private Vectors() {}

    /** The array that such a struct stands for; any other value as it is. */
    static JsonNode dense(JsonNode value) {
        JsonNode values = value.path("values");
        if (!values.isArray() || !value.propertyStream().map(Map.Entry::getKey).allMatch(FIELDS::contains)) {
            return value;
        }
        if (value.path("indices").isArray() && value.hasNonNull("size")) {
            return dense(value.path("size"), value.path("indices"), values);
        }
        return value.path("type").asText().equals("1") ? values : value;
    }

    /** From the members of {@code (3,[0],[1.0])} or {@code SparseVector(3, {0: 1.0})}. Null if they are no such. */
    static @Nullable JsonNode sparse(JsonNode members) {
        JsonNode second = members.path(1);
        if (members.size() == 2 && second.isObject() && members.path(0).isValueNode()) {
            ArrayNode indices = JsonNodeFactory.instance.arrayNode();
            ArrayNode values = JsonNodeFactory.instance.arrayNode();
            second.forEachEntry((index, value) -> {
                indices.add(index);
                values.add(value);
            });
            return dense(members.path(0), indices, values);
        }
        return members.size() == 3
                        && members.path(0).isValueNode()
                        && second.isArray()
                        && members.path(2).isArray()
                ? dense(members.path(0), second, members.path(2))
                : null;
    }

    private static JsonNode dense(JsonNode size, JsonNode indices, JsonNode values) {
        if (Values.number(size.asText()) > LONGEST) {
            throw new UnusableRecord(
                    UnusableRecord.Reason.TOO_LARGE, "a sparse vector has more than " + LONGEST + " places");
        }
        if (indices.size() != values.size()) {
            throw UnusableRecord.invalid("a sparse vector's indices", indices, "as many as its values");
        }
        int length = whole("size", size, LONGEST + 1);
        ArrayNode dense =
                JsonNodeFactory.instance.arrayNode(length).addAll(Collections.nCopies(length, IntNode.valueOf(0)));
        for (int i = 0; i < indices.size(); i++) {
            dense.set(whole("index", indices.path(i), length), values.path(i));
        }
        return dense;
    }

    private static int whole(String what, JsonNode value, int end) {
        double number = Values.number(value.asText());
        if (!(number >= 0 && number < end && number == Math.rint(number))) {
            throw UnusableRecord.invalid("a sparse vector's " + what, value.asText(), "a whole number under " + end);
        }
        return (int) number;
    }
}
