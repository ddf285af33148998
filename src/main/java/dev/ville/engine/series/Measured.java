package dev.ville.engine.series;

import dev.ville.model.Sample;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A sample with its losses.
 *
 * @param own what the monitor's own series measures: the sample's own output, or else the champion's
 * @param champion null unless the sample names several models
 * @param models those that were asked and meet the condition, the champion first
 * @param isOfOthersOnly whether only other models than the champion were asked
 */
public record Measured(
        Sample sample, Score own, @Nullable String champion, Map<String, Score> models, boolean isOfOthersOnly) {}
