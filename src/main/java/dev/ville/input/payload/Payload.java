package dev.ville.input.payload;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.input.payload.tree.Budget;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The rows that one record holds, and what the record says about each. */
public record Payload(List<Kind> kinds, List<ObjectNode> rows) {
    static final Payload NOTHING = new Payload(List.of(), List.of());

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
        /** The truth for predictions that come in rows of their own. */
        LABELS,
        /** A sound record with no sample in it, such as a delete or a heartbeat. */
        IGNORED
    }

    public Payload(Kind kind, List<ObjectNode> rows) {
        this(Collections.nCopies(rows.size(), kind), rows);
    }

    static Payload of(Kind kind, ObjectNode row) {
        return new Payload(List.of(kind), List.of(row));
    }

    static Payload joined(Stream<Payload> parts) {
        List<Kind> kinds = new ArrayList<>();
        List<ObjectNode> rows = new ArrayList<>();
        parts.forEachOrdered(part -> {
            kinds.addAll(part.kinds);
            rows.addAll(part.rows);
            Budget.rows(rows.size());
        });
        return new Payload(kinds, rows);
    }

    /** That of the first row. */
    public Kind kind() {
        return kinds.isEmpty() ? Kind.IGNORED : kinds.get(0);
    }

    Payload map(UnaryOperator<ObjectNode> change) {
        return new Payload(kinds, rows.stream().map(change).toList());
    }
}
