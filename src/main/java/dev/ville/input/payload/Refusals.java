package dev.ville.input.payload;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.model.UnusableRecord;

/** The ways in which a payload is unusable. */
final class Refusals {
    private Refusals() {}

    static UnusableRecord malformed(String detail) {
        return new UnusableRecord(UnusableRecord.Reason.MALFORMED, detail);
    }

    static UnusableRecord tooLarge(String detail) {
        return new UnusableRecord(UnusableRecord.Reason.TOO_LARGE, detail);
    }

    static UnusableRecord missing(String detail) {
        return new UnusableRecord(UnusableRecord.Reason.MISSING_FIELD, detail);
    }

    static UnusableRecord invalid(String detail) {
        return new UnusableRecord(UnusableRecord.Reason.INVALID_VALUE, detail);
    }

    /** A container is not quoted, since printing a large one costs more than reading it did. */
    static String describe(JsonNode value) {
        if (value.isContainerNode()) {
            return value.isArray() ? "an array" : "an object";
        }
        return value.isMissingNode() ? "missing" : UnusableRecord.quote(value.asText());
    }
}
