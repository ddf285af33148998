package dev.ville.model;

import java.util.List;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;

/** A segment's name, such as {@code country=DE,device=ios}. In a value, a backslash comes before a comma or a backslash. */
public final class SegmentNames {
    private SegmentNames() {}

    public static String of(List<String> fields, UnaryOperator<String> value) {
        var name = new StringJoiner(",");
        fields.forEach(field ->
                name.add(field + "=" + value.apply(field).replace("\\", "\\\\").replace(",", "\\,")));
        return name.toString();
    }

    /** Whether the name was made from just these fields. */
    public static boolean isBy(String name, List<String> fields) {
        int at = 0;
        for (String field : fields) {
            if (!name.startsWith(field, at) || !name.startsWith("=", at + field.length())) {
                return false;
            }
            at += field.length();
            while (at < name.length() && name.charAt(at) != ',') {
                at += name.charAt(at) == '\\' ? 2 : 1;
            }
            at++;
        }
        return at > name.length();
    }
}
