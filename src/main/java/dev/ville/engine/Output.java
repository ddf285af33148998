package dev.ville.engine;

import dev.ville.model.Example;
import java.util.function.Supplier;

/** Where a monitor sends what an event caused, in order. */
public interface Output {
    /** A series has taken a sample. The record is worked out only if it is asked for, which must be at once. */
    void bound(SeriesName series, double loss, Supplier<BoundRecord> record);

    void alert(Alert alert);

    /** A sample for the trainer, which should keep the last {@code history} of them. */
    void example(String monitor, Example example, int history);

    void job(Job job);
}
