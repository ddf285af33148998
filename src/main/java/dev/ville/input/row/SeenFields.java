package dev.ville.input.row;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.config.Fields;
import dev.ville.config.Names;
import dev.ville.config.Role;
import dev.ville.model.UnusableRecord;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The fields of an input's first rows, and which of them may hold what a monitor does not find. It only suggests. */
public final class SeenFields {
    private static final int ROWS = 100;
    private static final int MOST_FIELDS = 1000;

    private static final List<Role> SUGGESTED = List.of(Role.PREDICTION, Role.PROBABILITY, Role.LABEL);

    /** Words of a field's name. The first role that fits takes the field, so {@code pred_label} is no label. */
    private static final List<Map.Entry<Role, Pattern>> WORDS = List.of(
            Map.entry(Role.PROBABILITY, words("probs?|probas?|probability|probabilities|scores?|confidence|conf")),
            Map.entry(Role.PREDICTION, words("preds?|predict(ed|ions?)?|y_?hat|outputs?|forecast|estimate|decision")),
            Map.entry(
                    Role.LABEL,
                    words("y|(ground)?truth|true|gt|gold|labels?|target|actuals?|outcome|observed|expected|class")));

    /** What a flag would call each field, and the field's own name. */
    private final Map<String, String> fields = new LinkedHashMap<>();

    private int left = ROWS;

    private static Pattern words(String words) {
        return Pattern.compile("(?<![a-z])(" + words + ")(?![a-z])");
    }

    /** Another input begins, whose first rows count too. */
    public void begin() {
        left = ROWS;
    }

    public void see(Row row) {
        if (left == 0) {
            return;
        }
        left--;
        for (int column = 0; column < row.names().size() && fields.size() < MOST_FIELDS; column++) {
            String name = row.names().get(column);
            try {
                add(name, name, JsonPointer.empty().appendProperty(name), Cells.unquoted(row.value(column)));
            } catch (UnusableRecord | UncheckedIOException e) {
                fields.put(name, name);
            }
        }
    }

    private void add(String field, String name, JsonPointer path, JsonNode value) {
        if (fields.size() >= MOST_FIELDS) {
            return;
        }
        if (!value.isObject() || value.isEmpty()) {
            fields.put(field, name);
        }
        value.forEachEntry((member, inner) -> {
            JsonPointer deeper = path.appendProperty(member);
            add(deeper.toString(), member, deeper, inner);
        });
    }

    /** Nested ones are JSON Pointers. */
    public List<String> names() {
        return List.copyOf(fields.keySet());
    }

    /** Whether a field was named for the role, or one has a usual name of it. */
    public boolean has(Role role, Fields given) {
        return given.named().containsKey(role)
                || fields.keySet().stream()
                        .map(field -> Names.fold(field.replaceFirst("^/([^/]*)/.*", "$1")))
                        .anyMatch(name -> role.aliases().stream()
                                .anyMatch(alias -> name.equals(alias)
                                        || ((role == Role.PROBABILITY || role == Role.PREDICTIONS)
                                                && name.matches(Pattern.quote(alias) + "[_.].+"))));
    }

    public boolean hasOutput(Fields given) {
        return Stream.of(Role.PREDICTION, Role.PROBABILITY, Role.PREDICTIONS, Role.LOSS)
                .anyMatch(role -> has(role, given));
    }

    /** Why a role had a value in no row: its field is turned off, empty, mistyped, or not named yet. */
    public String lacking(Role role, Fields given) {
        String named = given.named().get(role);
        if (named == null) {
            return has(role, given)
                    ? "The field with the " + role.key() + " is empty."
                    : "Name the field with " + role.flag() + ". The fields are " + Names.listed(names()) + ".";
        }
        if (named.equals(Fields.NONE)) {
            return "The field with the " + role.key() + " is set to none.";
        }
        String nearest = fields.keySet().stream()
                .filter(field -> field.equals(named) || field.endsWith("/" + named))
                .min(Comparator.comparing(String::length))
                .orElseGet(() -> Names.nearest(named, fields.keySet()));
        return Names.fold(nearest).equals(Names.fold(named))
                ? "The field " + UnusableRecord.quote(named) + " is empty."
                : "There is no value under " + UnusableRecord.quote(named) + "; the nearest field is "
                        + UnusableRecord.quote(nearest) + ".";
    }

    /** Says so, with any suggestion, if there are fields and none is an output, a loss or a label. */
    public Optional<String> unrecognised(Fields given) {
        return fields.isEmpty() || hasOutput(given) || has(Role.LABEL, given)
                ? Optional.empty()
                : Optional.of("no field is known as a prediction, a probability, a label or a loss. The fields are "
                        + Names.listed(names()) + "."
                        + suggestion(given, true).map(" "::concat).orElse(""));
    }

    /** A sentence with the flags that would name likely fields for the outputs and the label, where those lack one. */
    public Optional<String> suggestion(Fields given, boolean wantsLabel) {
        String flags = SUGGESTED.stream()
                .filter(role -> role == Role.LABEL
                        ? wantsLabel && !has(role, given) && !has(Role.LOSS, given)
                        : !hasOutput(given))
                .flatMap(role -> likely(role, given.named().values()).map(field -> role.flag() + " " + field).stream())
                .collect(Collectors.joining(" "));
        return flags.isEmpty() ? Optional.empty() : Optional.of("By the fields' names, you may want " + flags + ".");
    }

    private Optional<String> likely(Role role, Collection<String> taken) {
        return fields.entrySet().stream()
                .filter(field -> !taken.contains(field.getKey())
                        && roleOf(field.getValue()).equals(Optional.of(role)))
                .map(field -> UnusableRecord.quote(field.getKey()))
                .findFirst();
    }

    /** The role that a field's name suggests. */
    public static Optional<Role> roleOf(String name) {
        String folded = Names.fold(name.replaceAll("(?<=[a-z])(?=[A-Z])", "_"));
        return WORDS.stream()
                .filter(words -> words.getValue().matcher(folded).find())
                .map(Map.Entry::getKey)
                .findFirst();
    }
}
