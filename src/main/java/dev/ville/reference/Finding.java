package dev.ville.reference;

import dev.ville.config.Role;
import org.jspecify.annotations.Nullable;

/**
 * A key of a monitor that the reference's columns decide.
 *
 * @param key from the monitor's section, such as {@code fields.label}
 * @param role null unless the value names a field
 * @param guessed whether a replay without the reference would not have read the rows so
 */
record Finding(String key, @Nullable Role role, String value, String why, boolean guessed) {
    static Finding usual(Role role, Column column) {
        return new Finding("fields." + role.key(), role, column.name(), "A usual name.", false);
    }

    static Finding guess(Role role, Column column, String why) {
        return new Finding("fields." + role.key(), role, column.name(), why, true);
    }

    /** Whether it is a label or an output under a name that needs no key. */
    boolean isUsualOutcome() {
        return !guessed
                && key.startsWith("fields.")
                && (role == Role.LABEL || role == Role.PREDICTION || role == Role.PROBABILITY);
    }

    /** The same for records of labels alone. */
    Finding amongLabels() {
        return new Finding("labels." + key, role, value, why, guessed);
    }
}
