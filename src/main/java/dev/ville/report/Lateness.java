package dev.ville.report;

/** How late labels came, in seconds. A running monitor knows the sums, and its status record only these two figures. */
public sealed interface Lateness permits LabelDelay, Lateness.Published {
    /** NaN if no label's delay is known. */
    double mean();

    /** 0 if no label's delay is known. */
    double longest();

    default boolean isKnown() {
        return !Double.isNaN(mean());
    }

    /** As read from a status record. */
    record Published(double mean, double longest) implements Lateness {}
}
