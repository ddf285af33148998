package dev.ville.config;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;

/**
 * Where a monitor's samples keep each role.
 *
 * @param named a field's name or a JSON Pointer, for the roles that the user placed; {@code none} turns a role off
 * @param borrowed the roles whose names were meant for other records, so that the standard names may stand in
 */
public record Fields(Map<Role, String> named, Set<Role> borrowed, DateOrder dateOrder) {
    public static final Fields DEFAULTS = new Fields(Map.of(), Set.of(), DateOrder.UNKNOWN);

    public static final String NONE = "none";

    /** Stands for a Kafka record's key. */
    public static final String KEY = "@key";

    /** The field that an envelope adds to a row whose id is unique only among the rows of one source. */
    public static final String SOURCE = "@source";

    /** How to read {@code 01/02/2026}. */
    public enum DateOrder {
        UNKNOWN,
        DMY,
        MDY
    }

    /** The fields of records of labels: their own names, and else those of the predictions where they are found. */
    Fields forLabels(Map<Role, String> own) {
        Map<Role, String> merged = new EnumMap<>(Role.class);
        for (Role role : Role.values()) {
            String name = role.isOfLabels() ? own.getOrDefault(role, named.get(role)) : NONE;
            if (name != null) {
                merged.put(role, name);
            }
        }
        Set<Role> lent = EnumSet.allOf(Role.class);
        lent.removeAll(own.keySet());
        return new Fields(merged, lent, dateOrder);
    }

    /** Whether the user named a field for the role. */
    public boolean names(Role role) {
        return !named.getOrDefault(role, NONE).equals(NONE);
    }

    /** With the role turned off. */
    public Fields without(Role role) {
        Map<Role, String> others = new EnumMap<>(Role.class);
        others.putAll(named);
        others.put(role, NONE);
        return new Fields(others, borrowed, dateOrder);
    }

    /** Whether a column of this name would get a role, which marks its line as a file's header. */
    public boolean recognises(String name) {
        String folded = Names.fold(name);
        return named.values().stream().anyMatch(each -> Names.fold(each).equals(folded))
                || Arrays.stream(Role.values()).anyMatch(role -> role.aliases().contains(folded));
    }
}
