package dev.ville.reference;

import dev.ville.config.Names;
import dev.ville.config.Role;
import dev.ville.input.row.SeenFields;
import dev.ville.model.UnusableRecord;
import dev.ville.model.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One field over some rows. The columns of one {@link Excerpt} have the same rows in the same order.
 *
 * @param name as a flag would name it
 * @param values in canonical spelling; null where a row has none
 */
record Column(String name, List<@Nullable String> values) {
    /** Hears of the values of two columns in a row that has both. */
    void pairs(Column other, BiConsumer<String, String> pair) {
        for (int row = 0; row < values.size(); row++) {
            String own = values.get(row);
            String theirs = other.values.get(row);
            if (own != null && theirs != null) {
                pair.accept(own, theirs);
            }
        }
    }

    Stream<String> present() {
        return values.stream().flatMap(Stream::ofNullable);
    }

    boolean isEmpty() {
        return present().findAny().isEmpty();
    }

    Set<String> distinct() {
        return present().collect(Collectors.toCollection(TreeSet::new));
    }

    boolean neverRepeats() {
        return distinct().size() == values.size();
    }

    /** A stray word among numbers is a row to reject, and does not make them classes. */
    boolean isNumeric() {
        return !isEmpty() && share(value -> Double.isFinite(Values.number(value))) >= 0.95;
    }

    boolean hasFractions() {
        return isNumeric() && share(Values::isFraction) >= 0.05;
    }

    boolean holdsProbabilities() {
        return hasFractions() && share(value -> Values.number(value) >= 0 && Values.number(value) <= 1) >= 0.95;
    }

    /** Among the values that are there. */
    double share(Predicate<String> test) {
        return (double) present().filter(test).count() / (double) present().count();
    }

    Column mapped(UnaryOperator<String> change) {
        List<@Nullable String> changed = new ArrayList<>();
        values.forEach(value -> changed.add(value == null ? null : change.apply(value)));
        return new Column(name, changed);
    }

    /** The last word of a pointer. */
    String word() {
        return name.startsWith("/") ? name.substring(name.lastIndexOf('/') + 1) : name;
    }

    boolean isNamedLike(Role role) {
        return SeenFields.roleOf(word()).equals(Optional.of(role));
    }

    boolean hasUsualName(Role role) {
        return role.aliases().contains(Names.fold(name));
    }

    boolean isCalled(String field) {
        return Names.fold(name).equals(Names.fold(field)) || field.equals("/" + name);
    }

    String quoted() {
        return UnusableRecord.quote(name);
    }
}
