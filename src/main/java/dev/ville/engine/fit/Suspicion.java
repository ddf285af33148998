package dev.ville.engine.fit;

import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A sign that input is being misread. The sentence is made only when it is shown, since verdicts ask after every sample.
 *
 * @param hidesErrors whether the misreading could make a model look better than it is, and so puts a verdict in doubt
 */
public record Suspicion(boolean hidesErrors, Supplier<String> sentence) {
    /** So many samples are no strays. */
    static final int MANY = 10;

    /** Whether a count is more than chance and strays give: many, or two and a fifth of a few samples. */
    static boolean isNotable(long count, long samples) {
        return count >= MANY || (count >= 2 && 5 * count >= samples);
    }

    static void addTo(List<Suspicion> found, @Nullable Suspicion suspicion) {
        if (suspicion != null) {
            found.add(suspicion);
        }
    }
}
