package dev.ville.engine.series;

import dev.ville.engine.holes.Charges;
import dev.ville.engine.holes.Extra;
import dev.ville.report.SeriesName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a series needs to know of its monitor. */
public interface Circumstances {

    /** The monitor's holes that may be this segment's, model's or version's. */
    Charges inheritedBy(SeriesName name);

    /** Whether input looks misread in a way that could hide errors. */
    boolean mayBeMisread();

    /** Sentences about that. */
    List<String> misreadings();

    /** The samples that wait for earlier predictions. */
    Extra held();

    /** The labelled samples that counted before the recent range's default labels, and belong with them. */
    Extra outOfStep();

    /** How many predictions may get the default label after the real labels around them have counted. */
    long awaitingDefaults();

    /** Another metric that speaks against this challenger; null if there is none. */
    @Nullable
    String missedMetric(String model);

    /** Whether the monitor has a long backlog. */
    boolean isBehind();
}
