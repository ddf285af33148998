package dev.ville.input;

import java.util.Arrays;
import java.util.Map;

/**
 * Where a monitor's samples keep each role.
 *
 * @param named a field's name or a JSON Pointer, for the roles that the user placed; {@code none} turns a role off
 */
public record Fields(Map<Role, String> named, DateOrder dateOrder) {
    public static final Fields DEFAULTS = new Fields(Map.of(), DateOrder.UNKNOWN);

    static final String NONE = "none";

    /** How to read {@code 01/02/2026}. */
    public enum DateOrder {
        UNKNOWN,
        DMY,
        MDY
    }

    /** Whether a column of this name would get a role, which marks its line as a file's header. */
    boolean recognises(String name) {
        String folded = Names.fold(name);
        return named.values().stream().anyMatch(each -> Names.fold(each).equals(folded))
                || Arrays.stream(Role.values()).anyMatch(role -> role.aliases().contains(folded));
    }
}
