package dev.ville.input.row;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.error.InputException;
import dev.ville.model.UnusableRecord;
import org.jspecify.annotations.Nullable;

/** A part of a file on its way to one monitor. */
public sealed interface Delivery {
    /** As messages name it. */
    String file();

    long line();

    /** Null if it cannot be told. */
    @Nullable
    String monitor();

    /** Whether it comes from a source of labels. */
    boolean ofLabels();

    default String place() {
        return file() + ", line " + line();
    }

    /** Passing over just the rows that happen to be ambiguous would bias the rest. */
    default void stopIfAmbiguous(UnusableRecord why) {
        if (why.reason() == UnusableRecord.Reason.AMBIGUOUS) {
            throw new InputException(place() + ": " + why.detail(), why);
        }
    }

    /** A single row. */
    record OfRow(String file, long line, String monitor, boolean ofLabels, Row row) implements Delivery {}

    /** An envelope or a batch that is passed on unopened. */
    record Whole(String file, long line, String monitor, boolean ofLabels, JsonNode value) implements Delivery {}

    /** About so many rows that cannot be used. Without a monitor, they may be any monitor's. */
    record Refused(String file, long line, @Nullable String monitor, boolean ofLabels, int rows, UnusableRecord why)
            implements Delivery {}

    /** Takes deliveries in the order of their file. */
    interface Taker {
        /**
         * Takes one.
         *
         * @param first the row that it is, or begins with; null if there is none that can be read
         */
        void take(Delivery delivery, @Nullable Row first);

        /** A record begins: a line, with all the rows that it holds. */
        default void beginRecord() {}

        /** A table begins, or another file of a folder or an archive. */
        default void beginPart() {}
    }
}
