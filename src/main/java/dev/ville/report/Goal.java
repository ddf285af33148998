package dev.ville.report;

import dev.ville.model.loss.Metric;
import org.jspecify.annotations.Nullable;

/**
 * A metric as a monitor has it.
 *
 * @param name the user's own, or that of its kind
 * @param value what the metric is to reach, in its own units; null if it is only watched
 * @param main whether it is the monitor's own series
 */
public record Goal(String name, Metric kind, @Nullable Double value, boolean main) {
    /** Such as {@code recall}, or {@code recall (cats)} for one with a name of its own. */
    public String words() {
        return name.equals(kind.label()) ? kind.words() : kind.words() + " (" + name + ")";
    }
}
