package dev.ville.input.payload.tree;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.model.UnusableRecord;

/** The ways in which a payload is unusable. */
public final class Refusals {
    private Refusals() {}

    public static UnusableRecord malformed(String detail) {
        return new UnusableRecord(UnusableRecord.Reason.MALFORMED, detail);
    }

    public static UnusableRecord tooLarge(String detail) {
        return new UnusableRecord(UnusableRecord.Reason.TOO_LARGE, detail);
    }

    public static UnusableRecord missing(String detail) {
        return new UnusableRecord(UnusableRecord.Reason.MISSING_FIELD, detail);
    }

    public static UnusableRecord invalid(String detail) {
        return new UnusableRecord(UnusableRecord.Reason.INVALID_VALUE, detail);
    }

    public static UnusableRecord ambiguous(String detail) {
        return new UnusableRecord(UnusableRecord.Reason.AMBIGUOUS, detail);
    }

    /** A container is not quoted, since printing a large one costs more than reading it did. */
    public static String describe(JsonNode value) {
        if (value.isContainerNode()) {
            return value.isArray() ? "an array" : "an object";
        }
        return value.isMissingNode() ? "missing" : UnusableRecord.quote(value.asText());
    }
}
