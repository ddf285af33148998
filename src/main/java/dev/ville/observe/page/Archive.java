package dev.ville.observe.page;

import dev.ville.report.SeriesName;
import java.util.function.ObjLongConsumer;
import java.util.function.Predicate;

/** The records that Kafka still holds. One thread asks at a time, and a method that cannot reach them throws. */
public interface Archive {
    /**
     * Offers a limited number of the series' status records, from all over its past, the oldest first. Where the reader
     * does not take one, it is offered the next.
     */
    void sampleStatuses(SeriesName series, Predicate<byte[]> reader);

    /** The same with bound records, which may be of any of the monitor's series. */
    void sampleBounds(String monitor, Predicate<byte[]> reader);

    /** Hands over a monitor's alerts from a position on, each with the position after it, and returns where they end. */
    long alerts(String monitor, long position, ObjLongConsumer<byte[]> reader);
}
