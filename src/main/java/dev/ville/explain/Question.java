package dev.ville.explain;

import dev.ville.report.Alert;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a user says about the explanation that is wanted.
 *
 * @param monitor null if there is only one
 * @param metric null for the worst that has had an incident
 * @param from the first sample of "after"; null to go by the reference or by the last onset
 * @param to its last sample; null for the end
 * @param ignored fields that must not be named
 * @param liveAlerts null for files. Else the samples are what a live monitor's topics still hold, and these its alerts.
 */
public record Question(
        @Nullable String monitor,
        @Nullable String metric,
        @Nullable Point from,
        @Nullable Point to,
        List<String> ignored,
        @Nullable List<Alert> liveAlerts) {}
