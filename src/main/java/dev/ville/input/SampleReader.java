package dev.ville.input;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.engine.Sample;
import dev.ville.model.Feature;
import dev.ville.model.Served;
import dev.ville.model.UnusableRecord;
import dev.ville.model.Values;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads rows as one monitor's samples, alike from files and from Kafka. Not safe for use by several threads. */
public final class SampleReader {
    private static final int MOST_LAYOUTS = 64;

    private final Fields fields;
    private final boolean withFeatures;
    private final Times times;
    private final Map<List<String>, Layout> layouts = new HashMap<>();
    private @Nullable Layout last;

    public SampleReader(MonitorConfiguration configuration) {
        fields = configuration.fields();
        withFeatures = configuration.settings().trainer() != null;
        times = new Times(fields.dateOrder());
    }

    /**
     * Reads a sample.
     *
     * @param fallbackTime for a row that has no time of its own
     * @throws UnusableRecord with the field and the value that are wrong
     */
    public Sample read(Row row, @Nullable Instant fallbackTime) {
        Layout layout = layout(row.names());
        Instant time = times.parse(layout.name(Role.TIME), layout.value(row, Role.TIME));
        return new Sample(
                Cells.id(layout.name(Role.ID), layout.value(row, Role.ID)),
                time == null ? fallbackTime : time,
                withFeatures ? features(row, layout) : Map.of(),
                served(row, layout),
                Cells.outcome(layout.name(Role.LABEL), layout.value(row, Role.LABEL)));
    }

    /** Says what is wrong if no row of a table with these columns can be a sample. */
    public void checkColumns(String file, List<String> names) {
        Layout layout;
        try {
            layout = layout(names);
        } catch (UnusableRecord e) {
            throw new InputException(file + ": " + e.detail(), e);
        }
        fields.named().forEach((role, field) -> {
            if (!field.equals(Fields.NONE) && !layout.has(role)) {
                throw new InputException(file + " has no column " + UnusableRecord.quote(field) + " for the "
                        + role.key() + ". Did you mean " + UnusableRecord.quote(Names.nearest(field, names)) + "?");
            }
        });
    }

    /**
     * The row as a record for a topic. Fields that the user named also get their standard names, so the monitor finds
     * them whether or not it was given the same names.
     */
    public ObjectNode toRecord(Row row) {
        ObjectNode record = JsonNodeFactory.instance.objectNode();
        for (int column = 0; column < row.names().size(); column++) {
            record.set(row.names().get(column), row.value(column));
        }
        if (fields.named().isEmpty()) {
            return record;
        }
        Layout layout = layout(row.names());
        if (!layout.has(Role.FEATURES)) {
            Map<String, JsonNode> rest = layout.rest(row);
            record.remove(rest.keySet()).putObject(Role.FEATURES.key()).setAll(rest);
        }
        for (Role role : Role.values()) {
            if (layout.has(role) && !Names.fold(layout.name(role)).equals(role.key())) {
                record.set(role.key(), layout.value(row, role));
            }
        }
        return record;
    }

    private Layout layout(List<String> names) {
        if (last == null || !last.names().equals(names)) {
            if (layouts.size() >= MOST_LAYOUTS) {
                layouts.clear();
            }
            last = layouts.computeIfAbsent(names, unused -> new Layout(names, fields));
        }
        return last;
    }

    private static Served served(Row row, Layout layout) {
        String probabilityName = layout.name(Role.PROBABILITY);
        JsonNode probability = Cells.unquoted(layout.value(row, Role.PROBABILITY));
        boolean byClass = probability.isObject() || probability.size() > 1;
        JsonNode loss = layout.value(row, Role.LOSS);
        if (loss.asText().equalsIgnoreCase("nan")) {
            throw UnusableRecord.invalid(layout.name(Role.LOSS), loss.asText(), "a finite number");
        }
        return new Served(
                Cells.outcome(layout.name(Role.PREDICTION), layout.value(row, Role.PREDICTION)),
                byClass ? null : Cells.number(probabilityName, probability),
                byClass ? Cells.probabilities(probabilityName, probability) : Map.of(),
                Cells.number(layout.name(Role.LOSS), loss));
    }

    private static Map<String, Feature> features(Row row, Layout layout) {
        if (!layout.has(Role.FEATURES)) {
            return Cells.features(layout.rest(row));
        }
        JsonNode features = Cells.unquoted(layout.value(row, Role.FEATURES));
        if (!features.isContainerNode() && !Values.isMissing(Cells.text(Role.FEATURES.key(), features))) {
            throw UnusableRecord.invalid(layout.name(Role.FEATURES), features.asText(), "an array or an object");
        }
        return Cells.features(Cells.members(features));
    }
}
