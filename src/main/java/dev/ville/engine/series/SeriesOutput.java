package dev.ville.engine.series;

import dev.ville.model.Sample;
import dev.ville.report.Alert;
import dev.ville.report.BoundRecord;
import dev.ville.report.SeriesName;
import java.util.function.Supplier;

/** Where series send what a sample caused, in order. */
public interface SeriesOutput {
    /** A series has taken a sample. The record is worked out only if it is asked for, which must be at once. */
    void bound(SeriesName series, double loss, Supplier<BoundRecord> record);

    void alert(Alert alert);

    /** A monitor's own series, or a metric's, has just taken this sample with this loss, after clipping. */
    default void counted(SeriesName series, Sample sample, double loss) {}
}
