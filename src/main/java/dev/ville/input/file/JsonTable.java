package dev.ville.input.file;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.config.Names;
import dev.ville.config.Role;
import dev.ville.model.UnusableRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the rows of a JSON object that is a whole table, as pandas' {@code to_json} and web services write them. */
final class JsonTable {
    static final String ADVICE =
            "save it with one object for each row, as pandas does with orient='records', lines=True";

    /** Such as {@code {"result": {"rows": […]}}}. */
    private static final int DEEPEST_WRAPPER = 2;

    private final Roles roles;

    JsonTable(Roles roles) {
        this.roles = roles;
    }

    /** The rows of an object that holds a list of them, which no sample does; else null. */
    @Nullable
    Stream<JsonNode> wrapped(JsonNode object) {
        if (names(object).anyMatch(roles::isPointedInto)) {
            return null;
        }
        List<Map.Entry<String, Stream<JsonNode>>> found = new ArrayList<>();
        findLists(object, 1, found);
        if (found.size() > 1) {
            throw ambiguous("the lists "
                    + Names.listed(found.stream().map(Map.Entry::getKey).toList())
                    + " could each hold the samples; keep one");
        }
        if (found.isEmpty()) {
            return null;
        }
        boolean numbered = object.at("/schema/primaryKey/0").asText().equals("index");
        return found.get(0).getValue().map(row -> {
            if (row instanceof ObjectNode fields) {
                if (numbered) {
                    fields.remove("index");
                }
                if (object.path(Role.MONITOR).isTextual()) {
                    fields.putIfAbsent(Role.MONITOR, object.get(Role.MONITOR));
                }
            }
            return row;
        });
    }

    private void findLists(JsonNode object, int depth, List<Map.Entry<String, Stream<JsonNode>>> found) {
        if (object.propertyStream()
                .anyMatch(field -> roles.isOutcome(field.getKey()) && !holdsRows(field.getValue(), true))) {
            return;
        }
        JsonNode columns = object.path("columns");
        boolean split =
                columns.isArray() && columns.valueStream().map(JsonNode::asText).anyMatch(roles::isOutcome);
        boolean identified = names(object).anyMatch(name -> roles.is(Role.ID, name));
        object.forEachEntry((name, member) -> {
            if (holdsRows(member, identified || roles.isRead(name))) {
                found.add(Map.entry(name, member.valueStream()));
            } else if (split && !name.equals("index") && member.path(0).isArray()) {
                found.add(Map.entry(name, member.valueStream().map(cells -> zipped(columns, cells))));
            } else if (member.isObject() && depth < DEEPEST_WRAPPER && !roles.isRead(name)) {
                findLists(member, depth + 1, found);
            }
        });
    }

    /** A model's answer may be a list such as {@code [{"label": "cat", "score": 0.9}]}, so there one name is too few. */
    private boolean holdsRows(JsonNode list, boolean mayBeAnswer) {
        return list.isArray()
                && list.valueStream()
                        .anyMatch(row -> names(row).anyMatch(roles::isOutcome)
                                && (!mayBeAnswer
                                        || names(row).filter(roles::isRead).count() > 1
                                        || names(row).anyMatch(name -> roles.is(Role.LOSS, name))));
    }

    private static JsonNode zipped(JsonNode columns, JsonNode cells) {
        if (cells.size() != columns.size()) {
            throw ambiguous("a row has " + cells.size() + " values for " + columns.size() + " columns");
        }
        ObjectNode row = JsonNodeFactory.instance.objectNode();
        for (int column = 0; column < columns.size(); column++) {
            if (row.replace(columns.get(column).asText(), cells.get(column)) != null) {
                throw ambiguous("two columns are named "
                        + UnusableRecord.quote(columns.get(column).asText()));
            }
        }
        return row;
    }

    /** Whether {@link #spread} applies. One sample could look the same, so it serves only a file with no other value. */
    boolean isSpread(JsonNode object) {
        return names(object).noneMatch(roles::isPointedInto) && (isByColumn(object) || isByIndex(object));
    }

    /** The rows of an object with a member for each column, or for each row. The index is left out. */
    Stream<JsonNode> spread(JsonNode object) {
        if (!isByColumn(object)) {
            return object.valueStream();
        }
        JsonNode lead =
                object.get(names(object).filter(roles::isOutcome).findFirst().orElseThrow());
        Predicate<JsonNode> isColumn =
                member -> member.getNodeType() == lead.getNodeType() && member.size() == lead.size();
        object.forEachEntry((name, member) -> {
            if (roles.isRead(name) && member.isContainerNode() && !isColumn.test(member)) {
                throw ambiguous("its columns differ in length: " + UnusableRecord.quote(name) + " has " + member.size()
                        + " values, and another has " + lead.size());
            }
        });
        List<String> keys = names(lead).toList();
        return IntStream.range(0, lead.size()).mapToObj(place -> {
            ObjectNode row = JsonNodeFactory.instance.objectNode();
            object.forEachEntry((name, member) -> {
                if (!member.isContainerNode()) {
                    row.set(name, member);
                } else if (isColumn.test(member)) {
                    row.set(name, member.isArray() ? member.get(place) : member.get(keys.get(place)));
                }
            });
            return row;
        });
    }

    /** One id beside lists is one request with several rows. */
    private boolean isByColumn(JsonNode object) {
        return names(object).anyMatch(roles::isOutcome)
                && object.propertyStream()
                        .filter(field -> roles.isOutcome(field.getKey()) || roles.is(Role.ID, field.getKey()))
                        .map(Map.Entry::getValue)
                        .allMatch(column -> column.isContainerNode() && !column.isEmpty());
    }

    private boolean isByIndex(JsonNode object) {
        return !object.isEmpty()
                && names(object).noneMatch(roles::isOutcome)
                && object.valueStream().allMatch(row -> names(row).anyMatch(roles::isOutcome));
    }

    private static Stream<String> names(JsonNode object) {
        return object.propertyStream().map(Map.Entry::getKey);
    }

    private static UnusableRecord ambiguous(String problem) {
        return new UnusableRecord(UnusableRecord.Reason.AMBIGUOUS, problem);
    }
}
