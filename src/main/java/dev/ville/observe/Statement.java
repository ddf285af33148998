package dev.ville.observe;

import dev.ville.model.UnusableRecord;
import io.micrometer.core.instrument.Tags;

/** Takes the values of some metrics. Names are Micrometer's, without the prefix; a value that is not finite has no series. */
interface Statement {
    void gauge(String name, String help, Tags tags, double value);

    void counter(String name, String help, Tags tags, double value);

    default void flag(String name, String help, Tags tags, boolean value) {
        gauge(name, help, tags, value ? 1 : 0);
    }

    default void rejected(Tags tags, UnusableRecord.Reason reason, long count) {
        counter("rejected", "Records that could not be used.", tags.and("reason", reason.label()), (double) count);
    }
}
