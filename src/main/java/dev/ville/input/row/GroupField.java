package dev.ville.input.row;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.config.Fields;
import dev.ville.config.Names;
import dev.ville.config.Role;
import dev.ville.model.UnusableRecord;
import dev.ville.model.loss.Loss;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The field that names a row's group. It is found as a segment's field is: a column, a JSON Pointer, or one of the
 * features. A path with dots, which is how a nested feature is named, also serves. Not safe for use by several threads.
 */
public final class GroupField {
    private final String name;
    private final Fields fields;
    private final List<String> spellings;
    private final String path;
    private final String featuresPath;
    private @Nullable Layout last;

    public GroupField(String name, Fields fields) {
        this.name = name;
        this.fields = fields;
        spellings = name.startsWith("/") ? List.of(name) : List.of(name, "/" + name.replace('.', '/'));
        path = dotted(name);
        featuresPath = dotted(fields.named().getOrDefault(Role.FEATURES, Role.FEATURES.key()));
    }

    private static String dotted(String field) {
        return Names.fold(field.startsWith("/") ? field.substring(1).replace('/', '.') : field);
    }

    public String name() {
        return name;
    }

    /** Whether rows with these columns can hold the field. */
    public boolean isAmong(List<String> columns) {
        return spellings.stream().anyMatch(layout(columns)::hasSegment);
    }

    /** Whether the feature of this name is the field itself. */
    public boolean isFeature(String feature) {
        return path.equals(dotted(feature)) || path.equals(featuresPath + "." + dotted(feature));
    }

    /**
     * The row's group. It is spelled as a class is, so 17 and 17.0 are one group.
     *
     * @throws UnusableRecord if the row names none
     */
    public String of(Row row) {
        for (String spelling : spellings) {
            JsonNode value = layout(row.names()).segment(row, spelling);
            String group = Cells.name(name, value);
            if (group != null) {
                return group;
            }
        }
        throw new UnusableRecord(
                UnusableRecord.Reason.MISSING_FIELD,
                "the row has no value for " + UnusableRecord.quote(name) + ", so its group is unknown");
    }

    private Layout layout(List<String> columns) {
        if (last == null || !last.isOf(columns, false)) {
            last = new Layout(columns, new Layout.Purpose(fields, spellings, true, Loss.Input.CLASS), false);
        }
        return last;
    }
}
