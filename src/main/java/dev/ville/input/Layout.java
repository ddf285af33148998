package dev.ville.input;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.model.UnusableRecord;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Which column plays which role, for rows with one list of names. */
final class Layout {
    private record Place(int column, JsonPointer within) {}

    private final List<String> names;
    private final List<String> folded;
    private final Map<Role, Place> places = new EnumMap<>(Role.class);
    private final Map<String, Integer> classColumns = new LinkedHashMap<>();
    private final BitSet taken = new BitSet();

    Layout(List<String> names, Fields fields) {
        this.names = names;
        this.folded = names.stream().map(Names::fold).toList();
        columns(Role.MONITOR).forEach(taken::set);
        fields.named().forEach(this::placeNamed);
        BitSet named = (BitSet) taken.clone();
        for (Role role : Role.values()) {
            if (!fields.named().containsKey(role)) {
                placeByAlias(role, named);
            }
        }
        if (!places.containsKey(Role.PROBABILITY)) {
            String stem = fields.named().get(Role.PROBABILITY);
            (stem == null ? Role.PROBABILITY.aliases() : List.of(stem)).forEach(this::placeClasses);
        }
    }

    private void placeNamed(Role role, String field) {
        if (field.equals(Fields.NONE)) {
            return;
        }
        JsonPointer pointer = field.startsWith("/") && !names.contains(field) ? JsonPointer.compile(field) : null;
        String name = pointer == null ? field : pointer.getMatchingProperty();
        int column = names.contains(name) ? names.indexOf(name) : folded.indexOf(Names.fold(name));
        if (column >= 0) {
            places.put(role, new Place(column, pointer == null ? JsonPointer.empty() : pointer.tail()));
            taken.set(column);
        }
    }

    /** The standard name wins over its aliases. Two aliases of a role that decides the loss are ambiguous. */
    private void placeByAlias(Role role, BitSet named) {
        int[] found = role.aliases().stream()
                .flatMapToInt(this::columns)
                .filter(column -> !named.get(column))
                .toArray();
        if (found.length == 0) {
            return;
        }
        boolean standard = folded.get(found[0]).equals(role.key());
        boolean harmless = role == Role.ID || role == Role.TIME;
        if (found.length > 1 && !harmless && (!standard || folded.get(found[1]).equals(role.key()))) {
            throw new UnusableRecord(
                    UnusableRecord.Reason.AMBIGUOUS,
                    "both " + UnusableRecord.quote(names.get(found[0])) + " and "
                            + UnusableRecord.quote(names.get(found[1])) + " could be the " + role.key()
                            + "; name one with " + role.flag());
        }
        places.put(role, new Place(found[0], JsonPointer.empty()));
        IntStream.of(found).forEach(taken::set);
    }

    /** Columns such as {@code y_pred_proba_cat} and {@code y_pred_proba_dog} hold one class's probability each. */
    private void placeClasses(String stem) {
        String prefix = Names.fold(stem).replaceFirst("_?$", "_");
        int[] found = IntStream.range(0, names.size())
                .filter(column -> !taken.get(column) && folded.get(column).startsWith(prefix))
                .toArray();
        if (found.length > 1 && classColumns.isEmpty()) {
            for (int column : found) {
                classColumns.put(Names.strip(names.get(column)).substring(prefix.length()), column);
                taken.set(column);
            }
        }
    }

    private IntStream columns(String foldedName) {
        return IntStream.range(0, names.size())
                .filter(column -> folded.get(column).equals(foldedName));
    }

    List<String> names() {
        return names;
    }

    boolean has(Role role) {
        return places.containsKey(role) || (role == Role.PROBABILITY && !classColumns.isEmpty());
    }

    /** The role's field as the row names it, for messages. */
    String name(Role role) {
        Place place = places.get(role);
        if (place == null) {
            return role.key();
        }
        String name = names.get(place.column());
        return place.within().matches() ? name : name + place.within();
    }

    JsonNode value(Row row, Role role) {
        Place place = places.get(role);
        if (place != null) {
            JsonNode value = row.value(place.column());
            return place.within().matches() ? value : Cells.unquoted(value).at(place.within());
        }
        if (!has(role)) {
            return MissingNode.getInstance();
        }
        ObjectNode byClass = JsonNodeFactory.instance.objectNode();
        classColumns.forEach((name, column) -> byClass.set(name, row.value(column)));
        return byClass;
    }

    /** The columns that have no role. */
    Map<String, JsonNode> rest(Row row) {
        Map<String, JsonNode> rest = new LinkedHashMap<>();
        for (int column = taken.nextClearBit(0); column < names.size(); column = taken.nextClearBit(column + 1)) {
            rest.put(names.get(column), row.value(column));
        }
        return rest;
    }
}
