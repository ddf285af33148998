package dev.ville.report;

import java.util.List;

/**
 * A series' latest bound record, and the alerts that stand.
 *
 * @param delta the series' own share
 */
public record SeriesStatus(BoundRecord bound, double delta, int window, List<Alert.Kind> firing) {}
