package dev.ville.input.row;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.ville.config.Names;
import dev.ville.model.Feature;
import dev.ville.model.UnusableRecord;
import dev.ville.model.Values;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads single values. A number means the same whether it comes as JSON or as text. */
final class Cells {
    private static final int MOST_FEATURES = 10_000;

    /** Together with the number of features, this keeps a sample for the trainer within one Kafka record. */
    private static final int MOST_FEATURE_CHARACTERS = 100_000;

    /** The names of an array's first members. Shared ones keep their hash, and are equal at a glance. */
    private static final String[] PLACES =
            IntStream.range(0, 1024).mapToObj(Integer::toString).toArray(String[]::new);

    private Cells() {}

    /** A list of one value, as many model servers return, is that value. */
    static JsonNode single(JsonNode value) {
        return value.isArray() && value.size() == 1 ? single(value.get(0)) : value;
    }

    /** Empty for null. */
    static String text(String field, JsonNode cell) {
        JsonNode value = single(cell);
        if (value.isContainerNode()) {
            throw UnusableRecord.invalid(field, value, "a single value");
        }
        return value.isNull() || value.isMissingNode() ? "" : Names.strip(value.asText());
    }

    /** A value in its canonical spelling; null if it is missing. */
    static @Nullable String name(String field, JsonNode value) {
        return value instanceof MissingNode ? null : Values.canonical(Names.limited(field, text(field, value)));
    }

    /** A table tool turns whole ids into {@code 17.0} as soon as one is missing. */
    static @Nullable String id(String field, JsonNode value) {
        if (value instanceof MissingNode) {
            return null;
        }
        String text = Names.limited(field, text(field, value));
        if (value.isFloatingPointNumber() || (text.endsWith(".0") && !Double.isNaN(Values.number(text)))) {
            return Values.canonical(text);
        }
        return Values.isMissing(text) || isNull(text) ? null : text;
    }

    /** For a field that holds no class, where a word for no value can mean nothing else. */
    static boolean isNull(String text) {
        return Values.isNullWord(text) || Values.isPrintedNull(text);
    }

    static @Nullable Double number(String field, JsonNode value) {
        if (value instanceof MissingNode) {
            return null;
        }
        if (value.isNumber() && Double.isFinite(value.doubleValue())) {
            return value.doubleValue();
        }
        String text = text(field, value);
        if (Double.isFinite(Values.number(text))) {
            return Values.number(text);
        }
        JsonNode printed = Printed.read(text);
        if (printed != null) {
            return number(field, printed);
        }
        String canonical = Values.canonical(text);
        return canonical == null || isNull(text) ? null : Values.finite(field, canonical);
    }

    /** A cell may hold an array or an object as text: as JSON, or as a program printed it. */
    static JsonNode unquoted(JsonNode value) {
        JsonNode read = printed(value);
        String text = read.isTextual() ? read.textValue() : "";
        return (text.startsWith("[") || text.startsWith("{")) && !Values.isPrintedNull(text)
                ? Vectors.dense(JsonRow.parseValue(text))
                : read;
    }

    /** The same, but text that is in no known form stays text. */
    static JsonNode printed(JsonNode value) {
        if (!value.isTextual()) {
            return value.isObject() ? Vectors.dense(value) : value;
        }
        JsonNode read = Printed.read(value.textValue());
        return read == null ? value : Vectors.dense(read);
    }

    /** Nested members are named by their path, such as {@code user.age} or {@code embedding.3}. */
    static Map<String, Feature> features(Map<String, JsonNode> members) {
        Map<String, Feature> features = new LinkedHashMap<>(2 * members.size());
        if (addFeatures("", members, features) > MOST_FEATURE_CHARACTERS) {
            throw tooLarge("the features' names and categories exceed " + MOST_FEATURE_CHARACTERS + " characters");
        }
        return features;
    }

    private static int addFeatures(String path, Map<String, JsonNode> members, Map<String, Feature> into) {
        int characters = 0;
        for (Map.Entry<String, JsonNode> member : members.entrySet()) {
            String name = Names.limited("the feature", path.isEmpty() ? member.getKey() : path + member.getKey());
            JsonNode value = numbers(member.getValue());
            if (value.isContainerNode()) {
                characters += addFeatures(name + ".", members(value), into);
                continue;
            }
            Feature feature = feature(name, value);
            if (feature != null) {
                into.put(name, feature);
                characters += name.length()
                        + (feature instanceof Feature.Category category
                                ? category.name().length()
                                : 0);
            }
            if (into.size() > MOST_FEATURES) {
                throw tooLarge("the sample has more than " + MOST_FEATURES + " features");
            }
        }
        return characters;
    }

    /** A feature may be a printed number or vector. Other text is a category, whatever it looks like. */
    private static JsonNode numbers(JsonNode value) {
        if (!value.isTextual()) {
            return printed(value);
        }
        try {
            JsonNode read = printed(value);
            return !read.equals(value) && isNumeric(read) ? read : value;
        } catch (UnusableRecord e) {
            return value;
        }
    }

    /** Whether the value is a number, or an array of nothing else. */
    static boolean isNumeric(JsonNode value) {
        return value.isArray()
                ? value.valueStream().allMatch(Cells::isNumeric)
                : value.isBoolean() || !Double.isNaN(Values.number(value.asText()));
    }

    /** Free text is no reason to lose a sample, so a category is cut to length. */
    private static @Nullable Feature feature(String name, JsonNode value) {
        if (value.isNumber() && Double.isFinite(value.doubleValue())) {
            return new Feature.Numeric(value.doubleValue());
        }
        String text = text(name, value);
        return Feature.parse(text.length() > Names.LONGEST ? text.substring(0, Names.LONGEST) : text);
    }

    static Map<String, JsonNode> members(JsonNode container) {
        Map<String, JsonNode> members = new LinkedHashMap<>(2 * container.size());
        container.forEachEntry(members::put);
        for (int i = 0; container.isArray() && i < container.size(); i++) {
            members.put(i < PLACES.length ? PLACES[i] : Integer.toString(i), container.get(i));
        }
        return members;
    }

    static UnusableRecord tooLarge(String detail) {
        return new UnusableRecord(UnusableRecord.Reason.TOO_LARGE, detail);
    }
}
