package dev.ville.engine.series;

import dev.ville.report.SeriesName;

/** Starts the series of a segment, a model or a version, under the monitor's current settings. */
interface SeriesMaker {
    /** The series takes {@code share} of δ. Its incidents' ids hold {@code serial}. */
    WatchedSeries start(SeriesName name, long serial, double share);
}
