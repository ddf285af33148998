package dev.ville.engine;

import dev.ville.model.Sample;
import dev.ville.model.Served;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A sample with its losses, before clipping. A loss is NaN if the label or the output for it is lacking.
 *
 * @param output what the monitor's own series measures: the sample's own output, or else the champion's
 * @param served whether that holds what the loss needs
 * @param applies whether the sample meets the loss's condition; without a label, whether it might
 * @param champion null unless the sample names several models
 * @param models of those that have an output and meet the condition, the champion first
 */
record Measured(
        Sample sample,
        Served output,
        boolean served,
        boolean applies,
        double loss,
        @Nullable String champion,
        Map<String, Double> models) {}
