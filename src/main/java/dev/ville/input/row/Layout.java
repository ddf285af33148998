package dev.ville.input.row;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.config.Fields;
import dev.ville.config.Names;
import dev.ville.config.Role;
import dev.ville.model.UnusableRecord;
import dev.ville.model.loss.Loss;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which column plays which role, for rows with one list of names. */
final class Layout implements ServedReader.Naming {
    /** What model servers also call a prediction, and its score. */
    private static final List<String> ANSWERS =
            List.of("predicted_label", "predicted_class", "label", "class", "classes");

    private static final List<String> SCORES = List.of("score", "scores", "logits");

    /** What else a predicted class is called. It serves only to judge a probability beside it. */
    private static final List<String> CLASSES =
            List.of("predicted_label", "predicted_class", "prediction_label", "pred_label", "pred_class", "pred");

    private static final Pattern LIKELY_TIME = Pattern.compile(
            "ts|@timestamp|date|dt|date_?time|created(_?at)?|(event|inference|prediction|predicted|scored|log(ged)?|request)_?(at|time(stamp)?|ts|date)");
    private static final Pattern ANY_TIME = Pattern.compile(".*(_at|time|timestamp|_ts|date)(_utc|_ms)?");

    /** A null {@code within} stands for the whole cell. */
    private record Place(int column, @Nullable JsonPointer within, String name) {}

    private final List<String> names;
    private final List<String> folded;
    private final Map<Role, Place> places = new EnumMap<>(Role.class);
    /** The roles that are spread over columns: one for each class, or for each model. */
    private final Map<Role, Map<String, Integer>> spread = new EnumMap<>(Role.class);

    private final Map<String, Place> segments = new LinkedHashMap<>();
    private final BitSet taken = new BitSet();
    private final boolean bareLabel;
    private final boolean response;
    private final int source;
    private final int rivalLabel;
    private final int impliedTime;
    private final boolean likelyTime;

    /**
     * What is asked of the rows.
     *
     * @param withFeatures whether anything reads the features
     * @param input what the loss reads
     */
    record Purpose(Fields fields, List<String> segmentBy, boolean withFeatures, Loss.Input input) {}

    /** With {@code response}, the rows are a model's own answers: no field of theirs is the truth. */
    Layout(List<String> names, Purpose purpose, boolean response) {
        Fields fields = response ? purpose.fields().without(Role.LABEL) : purpose.fields();
        fields = response && purpose.input() != Loss.Input.LOSS ? fields.without(Role.LOSS) : fields;
        this.response = response;

        this.names = names;
        this.folded = names.stream().map(Names::fold).toList();
        Stream.of(Role.MONITOR, Fields.KEY, Fields.SOURCE)
                .flatMapToInt(this::columns)
                .forEach(taken::set);
        fields.named().forEach(this::placeNamed);
        BitSet named = (BitSet) taken.clone();
        for (Role role : Role.values()) {
            String field = fields.named().get(role);
            if (field == null || (fields.borrowed().contains(role) && !field.equals(Fields.NONE) && !has(role))) {
                placeByAlias(
                        role,
                        named,
                        role == Role.ID || role == Role.TIME || (role == Role.FEATURES && !purpose.withFeatures()));
            }
        }
        if (!places.containsKey(Role.ID) && places.containsKey(Role.ROW)) {
            taken.clear(places.remove(Role.ROW).column());
        }
        for (Role role : List.of(Role.PROBABILITY, Role.PREDICTIONS)) {
            String stem = fields.named().get(role);
            for (String each : stem == null ? role.aliases() : List.of(stem)) {
                if (!has(role) && !each.equals(Fields.NONE)) {
                    placeSpread(role, each);
                }
            }
        }
        if (response) {
            placeAnswer(Role.PREDICTION, ANSWERS, fields);
            if (purpose.input() == Loss.Input.NUMBER) {
                placeAnswer(Role.PREDICTION, SCORES, fields);
            } else if (!has(Role.PREDICTION) || purpose.input() == Loss.Input.PROBABILITY) {
                placeAnswer(Role.PROBABILITY, SCORES, fields);
            }
        }
        source = name(Role.ID).equals(Role.ID.key()) ? names.indexOf(Fields.SOURCE) : -1;
        if (has(Role.LABEL) && Objects.equals(places.get(Role.LABEL), places.get(Role.PREDICTION))) {
            throw new UnusableRecord(
                    UnusableRecord.Reason.AMBIGUOUS,
                    UnusableRecord.quote(name(Role.LABEL))
                            + " is both the label and the prediction, so the model would always be right");
        }
        if (purpose.input() == Loss.Input.PROBABILITY && !purpose.withFeatures()) {
            placeAnswer(Role.PREDICTION, CLASSES, fields);
        }
        Place label = fields.named().containsKey(Role.LABEL) ? null : places.get(Role.LABEL);
        rivalLabel = Role.LABEL.aliases().stream()
                .flatMapToInt(this::columns)
                .filter(column -> label != null && column != label.column() && !named.get(column))
                .findFirst()
                .orElse(-1);
        impliedTime = has(Role.TIME) || fields.named().containsKey(Role.TIME)
                ? -1
                : IntStream.concat(spare(LIKELY_TIME), spare(ANY_TIME))
                        .findFirst()
                        .orElse(-1);
        likelyTime = spare(LIKELY_TIME).findAny().isPresent();
        purpose.segmentBy()
                .forEach(field ->
                        Optional.ofNullable(findAmongAll(field)).ifPresent(place -> segments.put(field, place)));
        for (Role role : List.of(Role.MODEL_VERSION, Role.PROXY)) {
            if (fields.names(role) && !has(role)) {
                Optional.ofNullable(findAmongAll(
                                Objects.requireNonNull(fields.named().get(role))))
                        .ifPresent(place -> places.put(role, place));
            }
        }
        bareLabel = has(Role.ID)
                && has(Role.LABEL)
                && !has(Role.LOSS)
                && spread.isEmpty()
                && taken.cardinality() == names.size()
                && places.keySet().stream().allMatch(Role::isOfLabels);
    }

    private void placeNamed(Role role, String field) {
        Place place = field.equals(Fields.NONE) ? null : find(field);
        if (place != null) {
            places.put(role, place);
            taken.set(place.column());
        }
    }

    private void placeAnswer(Role role, List<String> usualNames, Fields fields) {
        if (!has(role) && !fields.named().containsKey(role)) {
            usualNames.stream()
                    .flatMapToInt(this::columns)
                    .filter(column -> !taken.get(column))
                    .findFirst()
                    .ifPresent(column -> placeNamed(role, names.get(column)));
        }
    }

    /** A name, a JSON Pointer, or {@code @key} and a pointer into the key. */
    private @Nullable Place find(String field) {
        if (field.startsWith(Fields.KEY + "/")) {
            return find("/" + field);
        }
        JsonPointer pointer = field.startsWith("/") && !names.contains(field) ? JsonPointer.compile(field) : null;
        String name = pointer == null ? field : pointer.getMatchingProperty();
        int column = names.contains(name) ? names.indexOf(name) : folded.indexOf(Names.fold(name));
        return column < 0 ? null : place(column, pointer == null ? JsonPointer.empty() : pointer.tail());
    }

    private Place place(int column, JsonPointer within) {
        return new Place(column, within.matches() ? null : within, names.get(column) + within);
    }

    /** The field of a segment, a version or a proxy may also be one of the features. */
    private @Nullable Place findAmongAll(String field) {
        Place place = find(field);
        Place features = places.get(Role.FEATURES);
        return place != null || features == null
                ? place
                : place(
                        features.column(),
                        Objects.requireNonNullElse(features.within(), JsonPointer.empty())
                                .appendProperty(field));
    }

    /** The standard name wins over its aliases. Two aliases of a role that decides the loss are ambiguous. */
    private void placeByAlias(Role role, BitSet named, boolean harmless) {
        int[] found = role.aliases().stream()
                .flatMapToInt(this::columns)
                .filter(column -> !named.get(column))
                .toArray();
        if (found.length == 0) {
            return;
        }
        boolean standard = folded.get(found[0]).equals(role.key());
        if (found.length > 1 && !harmless && (!standard || folded.get(found[1]).equals(role.key()))) {
            throw new UnusableRecord(
                    UnusableRecord.Reason.AMBIGUOUS,
                    "both " + UnusableRecord.quote(names.get(found[0])) + " and "
                            + UnusableRecord.quote(names.get(found[1])) + " could be the " + role.key()
                            + "; name one with " + role.flag());
        }
        places.put(role, place(found[0], JsonPointer.empty()));
        IntStream.of(found).forEach(taken::set);
    }

    /** Columns such as {@code y_pred_proba_cat} or {@code predictions.champion}, or those that the stem lists. */
    private void placeSpread(Role role, String stem) {
        String prefix = Names.fold(stem).replaceFirst("[_.]$", "");
        List<String> listed =
                Pattern.compile(",").splitAsStream(stem).map(Names::fold).toList();
        Map<String, Integer> found = new LinkedHashMap<>();
        for (int column = taken.nextClearBit(0); column < names.size(); column = taken.nextClearBit(column + 1)) {
            String name = folded.get(column);
            if (listed.contains(name)) {
                found.put(Names.strip(names.get(column)), column);
            } else if (name.startsWith(prefix + "_") || name.startsWith(prefix + ".")) {
                found.put(Names.strip(names.get(column)).substring(prefix.length() + 1), column);
            }
        }
        if (found.size() > 1 && found.size() >= listed.size()) {
            spread.put(role, found);
            found.values().forEach(taken::set);
        }
    }

    private IntStream columns(String foldedName) {
        return IntStream.range(0, names.size())
                .filter(column -> folded.get(column).equals(foldedName));
    }

    boolean isOf(List<String> otherNames, boolean otherResponse) {
        return response == otherResponse && Objects.equals(names, otherNames);
    }

    private IntStream spare(Pattern name) {
        return IntStream.range(0, names.size())
                .filter(column ->
                        !taken.get(column) && name.matcher(folded.get(column)).matches());
    }

    /** The column with another usual name of the label, which the standard name won over; −1 if there is none. */
    int rivalLabel() {
        return rivalLabel;
    }

    /** Where no column is the time, one that may hold a time; else −1. */
    int impliedTime() {
        return impliedTime;
    }

    /** Whether that column's name suggests the time of the row itself. */
    boolean isLikelyTime() {
        return likelyTime;
    }

    /** Null unless an envelope lent the row its id. */
    @Nullable
    String source(Row row) {
        return source < 0 ? null : row.value(source).textValue();
    }

    boolean has(Role role) {
        return places.containsKey(role) || spread.containsKey(role);
    }

    boolean hasSegment(String field) {
        return segments.containsKey(field);
    }

    /** Whether the rows can hold an id and a label, and nothing that a misread prediction could hide in. */
    boolean isBareLabel() {
        return bareLabel;
    }

    /** The role's field as the row names it, for messages. */
    @Override
    public String name(Role role) {
        Place place = places.get(role);
        return place == null ? role.key() : place.name();
    }

    JsonNode value(Row row, Role role) {
        Place place = places.get(role);
        if (place != null) {
            return role == Role.TIME && place.within() == null ? row.time(place.column()) : value(row, place);
        }
        Map<String, Integer> columns = spread.get(role);
        if (columns == null) {
            return MissingNode.getInstance();
        }
        ObjectNode byName = JsonNodeFactory.instance.objectNode();
        columns.forEach((name, column) -> byName.set(name, row.value(column)));
        return byName;
    }

    JsonNode segment(Row row, String field) {
        Place place = segments.get(field);
        return place == null ? MissingNode.getInstance() : value(row, place);
    }

    private static JsonNode value(Row row, Place place) {
        JsonNode value = row.value(place.column());
        JsonPointer within = place.within();
        return within == null ? value : Cells.unquoted(value).at(within);
    }

    boolean hasRole(int column) {
        return taken.get(column);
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
