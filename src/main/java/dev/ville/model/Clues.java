package dev.ville.model;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a record shows beside its sample, which helps to tell how it was meant.
 *
 * @param source its id is unique only among the events of this source
 * @param formerId the id's text in state of format 1, where that differs
 * @param rivalLabel another field with a usual name of the label, if it holds another value
 * @param time one in a field that has no role, if the record has no field for its time
 */
public record Clues(
        @Nullable String source,
        @Nullable String formerId,
        @Nullable String rivalLabel,
        @Nullable Time time) {
    public static final Clues NONE = new Clues(null, null, null, null);

    /** With {@code likely}, the field's name suggests the time of the record itself, and not a birthday, say. */
    public record Time(String field, boolean likely, Instant instant) {}
}
