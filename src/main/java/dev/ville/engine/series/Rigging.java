package dev.ville.engine.series;

import dev.ville.config.MonitorSettings;
import dev.ville.report.BoundRecord;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * What all series under one loss of a monitor share.
 *
 * @param settings the current ones of that loss
 * @param describe works out a series' bound record
 */
public record Rigging(
        Supplier<MonitorSettings> settings,
        Function<WatchedSeries, BoundRecord> describe,
        Circumstances around,
        SeriesOutput output) {}
