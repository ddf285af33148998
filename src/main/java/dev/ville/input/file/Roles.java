package dev.ville.input.file;

import com.fasterxml.jackson.core.JsonPointer;
import dev.ville.config.Configuration;
import dev.ville.config.Fields;
import dev.ville.config.Names;
import dev.ville.config.Role;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What a column's name could stand for under any monitor. It serves to find a file's table, not to read its rows. */
final class Roles {
    private static final Set<Role> OUTCOMES =
            EnumSet.of(Role.LABEL, Role.LOSS, Role.PREDICTION, Role.PROBABILITY, Role.PREDICTIONS);

    private final List<Fields> fields;
    private final Map<String, Role> byName = new HashMap<>();
    private final Set<String> pointedInto = new HashSet<>();

    Roles(Configuration configuration) {
        fields = configuration
                .all()
                .flatMap(monitor -> Stream.of(monitor.fields(), monitor.labelFields()))
                .distinct()
                .toList();
        for (Fields each : fields) {
            for (Role role : Role.values()) {
                String named = each.named().get(role);
                if (named != null && !named.equals(Fields.NONE)) {
                    add(named, role);
                }
            }
        }
        configuration
                .all()
                .forEach(monitor -> Stream.of(Role.values())
                        .filter(role -> !monitor.fields().named().containsKey(role))
                        .forEach(role -> role.aliases().forEach(alias -> byName.putIfAbsent(alias, role))));
    }

    private void add(String field, Role role) {
        byName.put(Names.fold(field), role);
        if (field.startsWith("/")) {
            JsonPointer pointer = JsonPointer.compile(field);
            String root = Names.fold(pointer.getMatchingProperty());
            byName.putIfAbsent(root, role);
            if (!pointer.tail().matches()) {
                pointedInto.add(root);
            }
        }
    }

    /** Whether the name marks its line as a header. A usual name does, even if the user chose another. */
    boolean recognises(String name) {
        return isRead(name) || fields.stream().anyMatch(each -> each.recognises(name));
    }

    boolean isRead(String name) {
        return byName.containsKey(Names.fold(name));
    }

    boolean is(Role role, String name) {
        return byName.get(Names.fold(name)) == role;
    }

    /** Whether it holds a label, a model's answer or a loss. */
    boolean isOutcome(String name) {
        return OUTCOMES.contains(byName.get(Names.fold(name)));
    }

    /** What such columns can be measured by: a label, else a loss, else nothing. */
    Optional<Role> truth(Collection<String> names) {
        return Stream.of(Role.LABEL, Role.LOSS)
                .filter(role -> names.stream().anyMatch(name -> is(role, name)))
                .findFirst();
    }

    /** Whether the user named a field inside this one. */
    boolean isPointedInto(String name) {
        return pointedInto.contains(Names.fold(name));
    }
}
