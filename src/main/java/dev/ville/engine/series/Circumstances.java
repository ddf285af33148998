package dev.ville.engine.series;

import dev.ville.bounds.RiskSeries;
import dev.ville.engine.holes.Charges;
import dev.ville.report.BoundRecord;
import dev.ville.report.SeriesName;
import java.util.List;

/** What a series needs to know of its monitor. */
public interface Circumstances {

    /** The series' bound record. */
    BoundRecord describe(WatchedSeries series);

    /** The monitor's holes that may be this segment's or model's. */
    Charges inheritedBy(SeriesName name);

    /** Sentences about input that looks misread. */
    List<String> warnings();

    /** The most that the series' recent risk may be with the samples that are held back, and how many those are. */
    double withHeld(RiskSeries series);

    long held();

    /** Whether the monitor has a long backlog. */
    boolean isBehind();
}
