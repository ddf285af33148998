package dev.ville.codec;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.error.FormatException;
import java.util.Optional;

/** Requests to a monitor, keyed by its name. */
public final class ControlFormat {
    public static final int LONGEST_REASON = 500;

    private static final int FORMAT = 1;
    private static final String RESET = "reset";
    private static final String ANNOUNCE = "announce";

    private ControlFormat() {}

    public static byte[] reset(String reason) {
        return Json.record(FORMAT, out -> {
            out.name("type").value(RESET);
            out.name("reason").value(reason);
        });
    }

    /** Makes a monitor exist before its first sample. The first release sends one for each that is configured. */
    public static byte[] announce() {
        return Json.record(FORMAT, out -> out.name("type").value(ANNOUNCE));
    }

    /** The reason of a reset; empty for an announcement. */
    public static Optional<String> resetReason(byte[] bytes) {
        JsonNode node = Json.parse("control record", bytes, FORMAT);
        String type = Json.text(node, "type");
        if (type.equals(ANNOUNCE)) {
            return Optional.empty();
        }
        if (!type.equals(RESET)) {
            throw new FormatException("the control record's type is neither " + RESET + " nor " + ANNOUNCE);
        }
        String reason = Json.text(node, "reason");
        if (reason.length() > LONGEST_REASON) {
            throw new FormatException("a reset's reason may have " + LONGEST_REASON + " characters at most");
        }
        return Optional.of(reason);
    }
}
