package dev.ville.replay;

import dev.ville.input.row.Row;
import dev.ville.input.row.SampleReader;
import dev.ville.model.Sample;
import dev.ville.model.SampleSink;
import dev.ville.report.SeriesName;

/** Follows rows through a {@link Replay}, to the series that count them. */
public interface RowObserver {
    /** Stands in for one of the replay's sinks while {@code reader} feeds it this row. */
    SampleSink tap(String monitor, SampleReader reader, Row row, SampleSink sink);

    /** A monitor's own series, or a metric's, has taken this sample with this loss. */
    void counted(SeriesName series, Sample sample, double loss);
}
