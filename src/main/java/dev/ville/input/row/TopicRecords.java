package dev.ville.input.row;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.config.Fields;
import dev.ville.config.Names;
import dev.ville.config.Role;
import java.util.Arrays;
import java.util.Map;

/** Writes the rows of a file as records for a topic. */
public final class TopicRecords {
    private final Layouts layouts;
    private final Fields fields;
    private final boolean ofLabels;

    TopicRecords(Layouts layouts, Fields fields, boolean ofLabels) {
        this.layouts = layouts;
        this.fields = fields;
        this.ofLabels = ofLabels;
    }

    /**
     * Fields that the user named also get their standard names, so the monitor finds
     * them whether or not it was given the same names.
     */
    public ObjectNode whole(Row row) {
        ObjectNode record = JsonNodeFactory.instance.objectNode();
        for (int column = 0; column < row.names().size(); column++) {
            record.set(row.names().get(column), row.value(column));
        }
        Layout layout = layouts.of(row);
        if (layout.has(Role.TIME) && record.has(layout.name(Role.TIME))) {
            record.set(layout.name(Role.TIME), layout.value(row, Role.TIME));
        }
        if (fields.named().isEmpty()) {
            return record;
        }
        if (!ofLabels && !layout.has(Role.FEATURES)) {
            Map<String, JsonNode> rest = layout.rest(row);
            record.remove(rest.keySet()).putObject(Role.FEATURES.key()).setAll(rest);
        }
        for (Role role : Role.values()) {
            String name = layout.name(role);
            if (layout.has(role)
                    && !(row.names().contains(name) && Names.fold(name).equals(role.key()))) {
                record.set(role.key(), layout.value(row, role));
            }
        }
        return record;
    }

    /** Only what a label says, under the standard names. A monitor knows such a record for a label on any topic. */
    public ObjectNode bareLabel(Row row) {
        Layout layout = layouts.of(row);
        ObjectNode record = JsonNodeFactory.instance.objectNode();
        Arrays.stream(Role.values())
                .filter(layout::has)
                .forEach(role -> record.set(role.key(), layout.value(row, role)));
        return record;
    }
}
