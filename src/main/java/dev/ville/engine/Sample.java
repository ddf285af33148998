package dev.ville.engine;

import dev.ville.model.Feature;
import dev.ville.model.Served;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One request to a model and, if it is known, the right answer.
 *
 * @param features empty unless the monitor is trained
 */
public record Sample(
        @Nullable String id,
        @Nullable Instant time,
        Map<String, Feature> features,
        Served served,
        @Nullable String label) {}
