package dev.ville.observe.page;

import dev.ville.engine.SeriesName;
import java.util.function.Function;
import java.util.function.ObjLongConsumer;

/** The records that Kafka still holds. One thread asks at a time, and a method that cannot reach them throws. */
public interface Archive {
    /** What a reader made of a record. */
    enum Use {
        TAKEN,
        /** Of another series: a later one nearby may do. */
        PASSED,
        /** Of an earlier epoch: nothing before it is wanted. */
        TOO_OLD
    }

    /** Offers a limited number of bound and status records that may be the series', from all over its past. */
    void sample(SeriesName series, Function<byte[], Use> reader);

    /** Hands over a monitor's alerts from a position on, each with the position after it, and returns where they end. */
    long alerts(String monitor, long position, ObjLongConsumer<byte[]> reader);
}
