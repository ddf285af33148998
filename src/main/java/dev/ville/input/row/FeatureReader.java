package dev.ville.input.row;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.ville.config.Fields;
import dev.ville.config.Names;
import dev.ville.config.Role;
import dev.ville.model.Feature;
import dev.ville.model.UnusableRecord;
import dev.ville.model.Values;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Reads what describes a row, whether or not a trainer wants it: the features, every column that has no role, and the
 * fields of the segment. It refuses no row. A cell that cannot be read is reported, and the others are still given.
 */
public final class FeatureReader {
    /** From here on, a double no longer tells whole numbers apart. */
    private static final double INEXACT = 0x1p53;

    /** Takes the features of one row. If a name comes twice, the first value is the one to keep. */
    public interface Receiver {
        void take(String name, Feature value);

        void unreadable(String name);
    }

    private FeatureReader() {}

    /** Reads a row from which {@code reader} has read a sample. */
    public static void read(SampleReader reader, Row row, List<String> segmentBy, Receiver to) {
        Layout layout = reader.layout(row);
        for (String field : segmentBy) {
            cell(segmentName(field, row), () -> layout.segment(row, field), to);
        }
        if (layout.has(Role.FEATURES)) {
            try {
                Cells.members(Cells.unquoted(layout.value(row, Role.FEATURES)))
                        .forEach((name, value) -> cell(name, () -> value, to));
            } catch (UnusableRecord | UncheckedIOException e) {
                to.unreadable(layout.name(Role.FEATURES));
            }
        }
        for (int each = 0; each < row.names().size(); each++) {
            int column = each;
            if (!layout.hasRole(column)) {
                cell(row.names().get(column), () -> row.value(column), to);
            }
        }
    }

    /** The name that the same value has as a feature, so that it is not taken for a second one. */
    private static String segmentName(String field, Row row) {
        if (row.names().contains(field)) {
            return field;
        }
        return row.names().stream()
                .filter(name -> Names.fold(name).equals(Names.fold(field)))
                .findFirst()
                .orElseGet(() -> path(field.replaceFirst("^/" + Role.FEATURES.key() + "/", "/")));
    }

    /** A field's name or JSON Pointer, spelled as the name of a feature. */
    public static String path(String field) {
        return field.startsWith("/") ? field.substring(1).replace('/', '.') : field;
    }

    private static void cell(String name, Supplier<JsonNode> cell, Receiver to) {
        try {
            JsonNode value = cell.get();
            double number = value.isNumber() ? value.doubleValue() : Double.NaN;
            if (value.isTextual() && Feature.parse(value.textValue()) instanceof Feature.Numeric parsed) {
                number = parsed.value();
            }
            if ((Math.abs(number) >= INEXACT && value.asText().chars().allMatch(Character::isDigit))
                    || (value.isTextual() && Double.isFinite(number) && isOfVersions(name))) {
                to.take(name, new Feature.Category(Names.tamed(value.asText())));
            } else if (Double.isFinite(number)) {
                to.take(name, new Feature.Numeric(number));
            } else if (value.asText().equals("NA")) {
                // It is also Namibia, and North America. Where it means no value, its slice says as much.
                to.take(name, new Feature.Category("NA"));
            } else {
                Cells.features(Map.of(name, value)).forEach(to::take);
            }
        } catch (UnusableRecord | UncheckedIOException e) {
            to.unreadable(name);
        }
    }

    /** There 4.10 is not 4.1. */
    private static boolean isOfVersions(String name) {
        return name.endsWith("ersion")
                || name.endsWith("ERSION")
                || name.endsWith("elease")
                || name.endsWith("ELEASE")
                || name.endsWith("_ver");
    }

    /** Whether the text is a date or a time, in any order of day and month. */
    public static boolean isTime(String text) {
        if (!Double.isNaN(Values.number(text))) {
            return false;
        }
        try {
            return new Times(Fields.DateOrder.UNKNOWN).parse("", TextNode.valueOf(text)) != null;
        } catch (UnusableRecord e) {
            return e.reason() == UnusableRecord.Reason.AMBIGUOUS;
        }
    }
}
