package dev.ville.model;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What is fixed when a prediction comes, and stays with it until its label does.
 *
 * @param version the release that made it; null unless the monitor has versions
 * @param proxy a guess at its loss, such as an automatic judge's; NaN if it cannot be one
 * @param forecasts by metric, with the monitor's own series under the empty name
 * @param row a number by which a reader of files finds the sample's row again, or {@link #NO_ROW}
 */
public record Marks(@Nullable String version, @Nullable Double proxy, Map<String, Forecast> forecasts, long row) {
    public static final long NO_ROW = -1;
    public static final Marks NONE = new Marks(null, null, Map.of(), NO_ROW);

    /** The version of a sample that names none. */
    public static final String NO_VERSION = "(missing)";

    public Marks withVersion(@Nullable String other) {
        return new Marks(other, proxy, forecasts, row);
    }

    public Marks withForecasts(Map<String, Forecast> other) {
        return new Marks(version, proxy, other, row);
    }

    public Marks withRow(long other) {
        return new Marks(version, proxy, forecasts, other);
    }

    /** Null unless the sample said which version made it. */
    public @Nullable String namedVersion() {
        return NO_VERSION.equals(version) ? null : version;
    }
}
