package dev.ville.report;

import org.jspecify.annotations.Nullable;

/** A monitor's own series, or that of one of its segments or models. */
public record SeriesName(
        String monitor, @Nullable String segment, @Nullable String model) {
    public static SeriesName of(String monitor) {
        return new SeriesName(monitor, null, null);
    }

    public boolean isWhole() {
        return segment == null && model == null;
    }

    /** For people. */
    public String text() {
        return isWhole() ? monitor : monitor + " [" + (segment == null ? "model " + model : segment) + "]";
    }
}
