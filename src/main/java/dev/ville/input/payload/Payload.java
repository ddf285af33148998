package dev.ville.input.payload;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/** The rows that one record holds, and what the record says about them. */
public record Payload(Kind kind, List<ObjectNode> rows) {
    static final Payload NOTHING = new Payload(Kind.IGNORED, List.of());

    public enum Kind {
        /** New samples, predictions or labels. */
        ROWS,
        /** A table's row after a change; an earlier record may have held the same row. */
        UPDATE,
        /** A row that was in its table before changes were captured. */
        SNAPSHOT,
        /** What a model was asked, as {@code id}, {@code row}, {@code time} and {@code features}. */
        REQUESTS,
        /** What a model answered. Nothing in it is the truth, whatever its fields are called. */
        RESPONSES,
        /** A sound record with no sample in it, such as a delete or a heartbeat. */
        IGNORED
    }

    static Payload of(Kind kind, ObjectNode row) {
        return new Payload(kind, List.of(row));
    }
}
