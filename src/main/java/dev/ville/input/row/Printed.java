package dev.ville.input.row;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.ville.model.UnusableRecord;
import dev.ville.model.Values;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads a value as a program printed it into a cell: {@code [0.1 0.9]}, {@code np.float64(0.3)}, {@code tensor([1])},
 * {@code {'cat': 0.9}}, PostgreSQL's {@code {0.1,0.9}}, R's {@code c(1, 2)} and Spark's {@code (3,[0],[1.0])}.
 */
final class Printed {
    private static final int DEEPEST = 16;

    /** Calls that print their value as the first argument, or as {@code numpy=}. */
    private static final Pattern CALL =
            Pattern.compile("((?:np|numpy|torch|tf)\\.\\w+|array|Array|tensor|Decimal|DenseVector|SparseVector|c)\\(");

    private static final Pattern EAGER_TENSOR = Pattern.compile("(?s)<tf\\.Tensor: .{0,200}?numpy=(.*)>");

    /** NumPy and PyTorch leave out the middle of a long vector. */
    private static final String ELLIPSIS = "...";

    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private final String text;
    private int at;

    private Printed(String text) {
        this.text = text;
    }

    /** Null if the text is in none of these forms. Numbers stay text, so that none is rounded. */
    static @Nullable JsonNode read(String text) {
        if (text.length() < 2 || "])}>'_".indexOf(text.charAt(text.length() - 1)) < 0) {
            return null;
        }
        Matcher eager = EAGER_TENSOR.matcher(text);
        var printed = new Printed(eager.matches() ? eager.group(1).strip() : text);
        JsonNode value = printed.value(0);
        boolean plain =
                value == null || (printed.text.equals(text) && value.asText().equals(text)) || text.startsWith("'");
        return plain || printed.at < printed.text.length() ? null : value;
    }

    private @Nullable JsonNode value(int depth) {
        if (depth > DEEPEST || at == text.length()) {
            return null;
        }
        char first = text.charAt(at);
        if (first == '[' || first == '(' || first == '{') {
            return container(depth);
        }
        if (first == '\'' || first == '"' || text.startsWith("b'", at)) {
            return quoted();
        }
        Matcher call = Character.isLetter(first) ? CALL.matcher(text).region(at, text.length()) : null;
        return call != null && call.lookingAt() ? call(call.group(1), depth) : word();
    }

    private @Nullable JsonNode word() {
        int start = at;
        while (at < text.length()
                && !Character.isWhitespace(text.charAt(at))
                && ",:[](){}'\"".indexOf(text.charAt(at)) < 0) {
            at++;
        }
        return switch (text.substring(start, at)) {
            case "" -> null;
            case "np.True_" -> BooleanNode.TRUE;
            case "np.False_" -> BooleanNode.FALSE;
            case "None", "null", "NULL" -> NullNode.getInstance();
            case ELLIPSIS ->
                throw new UnusableRecord(
                        UnusableRecord.Reason.INVALID_VALUE,
                        UnusableRecord.quote(text) + " was printed with some of its values left out; log its tolist()");
            default -> TextNode.valueOf(text.substring(start, at));
        };
    }

    private @Nullable JsonNode quoted() {
        int start = at + (text.charAt(at) == 'b' ? 2 : 1);
        int end = text.indexOf(text.charAt(start - 1), start);
        if (end < 0 || text.substring(start, end).contains("\\")) {
            return null;
        }
        at = end + 1;
        return TextNode.valueOf(text.substring(start, end));
    }

    private @Nullable JsonNode call(String name, int depth) {
        at += name.length();
        if (name.equals("c") || name.equals("SparseVector")) {
            JsonNode arguments = members(')', depth);
            return arguments == null || name.equals("c") ? arguments : Vectors.sparse(arguments);
        }
        at++;
        skipSpaces();
        JsonNode value = value(depth + 1);
        // What follows the value, such as dtype=float32 or shape=(2,), says nothing about it.
        for (int open = 1; value != null && at < text.length(); at++) {
            open += text.charAt(at) == '(' ? 1 : text.charAt(at) == ')' ? -1 : 0;
            if (open == 0) {
                at++;
                return value;
            }
        }
        return null;
    }

    private @Nullable JsonNode container(int depth) {
        int start = at;
        char opening = text.charAt(at);
        JsonNode members = members("])}".charAt("[({".indexOf(opening)), depth);
        if (members == null || members.isObject()) {
            return members;
        }
        String inside = text.substring(start + 1, at - 1).strip();
        if (opening == '(') {
            // In accounts, (1.5) is a negative number.
            JsonNode sparse = Vectors.sparse(members);
            return sparse != null ? sparse : inside.contains(",") ? members : null;
        }
        // A name such as [UNK] is no list.
        boolean name =
                depth == 0 && members.size() == 1 && members.path(0).asText().equals(inside) && isWord(inside);
        return name ? null : members;
    }

    private static boolean isWord(String text) {
        String canonical = Values.canonical(text);
        return canonical != null && Double.isNaN(Values.number(canonical));
    }

    /** An array, or an object if each member has a name. Commas or spaces part them. */
    private @Nullable JsonNode members(char closing, int depth) {
        ArrayNode list = NODES.arrayNode();
        ObjectNode named = NODES.objectNode();
        at++;
        while (!skip(closing)) {
            JsonNode member = value(depth + 1);
            if (member == null) {
                return null;
            }
            if (closing == '}' && skip(':')) {
                skipSpaces();
                JsonNode value = value(depth + 1);
                if (value == null || named.replace(member.asText(), value) != null) {
                    return null;
                }
            } else {
                list.add(member);
            }
            var unused = skip(',');
        }
        return list.isEmpty() && closing == '}' ? named : named.isEmpty() ? list : null;
    }

    private boolean skip(char mark) {
        skipSpaces();
        boolean found = at < text.length() && text.charAt(at) == mark;
        at += found ? 1 : 0;
        return found;
    }

    private void skipSpaces() {
        while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
            at++;
        }
    }
}
