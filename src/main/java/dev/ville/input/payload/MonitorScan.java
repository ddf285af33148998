package dev.ville.input.payload;

import dev.ville.config.Role;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * Finds the monitor of a plain JSON object by skimming its bytes, so that a record is parsed once and not also for its
 * route. It checks no syntax: a broken record goes to the monitor that it seems to name, and is rejected there.
 */
final class MonitorScan {

    private static final int PAYLOAD = 1;
    private static final int PAYLOAD_COMPANION = 2;
    private static final int OP = 4;
    private static final int OP_COMPANION = 8;
    private static final int TELLING = 16;

    private MonitorScan() {}

    /** Empty if the object names none, and null if only decoding can tell, as when it may be an envelope. */
    static @Nullable String scan(byte[] bytes) {
        // In UTF-16 the second byte is 0.
        if (bytes.length < 2 || bytes[0] != '{' || bytes[1] == 0) {
            return null;
        }
        String monitor = null;
        int signs = 0;
        int depth = 0;
        // The field that gives an envelope away may come after the monitor, so this reads to the end.
        for (int at = 0; at < bytes.length; at++) {
            byte each = bytes[at];
            if (each == '{' || each == '[') {
                depth++;
            } else if (each == '}' || each == ']') {
                depth--;
            } else if (each == '"') {
                int start = at;
                at = closingQuote(bytes, start);
                int colon = afterSpaces(bytes, at + 1);
                if (depth == 1 && holds(bytes, colon, ':')) {
                    String name = plainText(bytes, start);
                    if (name == null) {
                        return null;
                    }
                    signs |= sign(name);
                    if (monitor == null && name.equalsIgnoreCase(Role.MONITOR)) {
                        monitor = plainText(bytes, afterSpaces(bytes, colon + 1));
                        signs |= monitor == null ? TELLING : 0;
                    }
                }
            }
        }
        if (all(signs, TELLING) || all(signs, PAYLOAD | PAYLOAD_COMPANION) || all(signs, OP | OP_COMPANION)) {
            return null;
        }
        return monitor == null ? "" : monitor;
    }

    /** Null unless a string starts here that holds only ASCII, and no escape. */
    private static @Nullable String plainText(byte[] bytes, int quote) {
        int end = quote + 1;
        while (end < bytes.length && bytes[end] >= ' ' && bytes[end] != '"' && bytes[end] != '\\') {
            end++;
        }
        return holds(bytes, quote, '"') && holds(bytes, end, '"')
                ? new String(bytes, quote + 1, end - quote - 1, StandardCharsets.ISO_8859_1)
                : null;
    }

    private static int closingQuote(byte[] bytes, int opening) {
        int at = opening + 1;
        while (at < bytes.length && bytes[at] != '"') {
            at += bytes[at] == '\\' ? 2 : 1;
        }
        return at;
    }

    private static int afterSpaces(byte[] bytes, int from) {
        int at = from;
        while (at < bytes.length && bytes[at] >= 0 && bytes[at] <= ' ') {
            at++;
        }
        return at;
    }

    private static boolean holds(byte[] bytes, int at, char wanted) {
        return at < bytes.length && bytes[at] == wanted;
    }

    private static int sign(String name) {
        return switch (name) {
            case "payload" -> PAYLOAD;
            case "schema", "offset" -> PAYLOAD_COMPANION;
            case "op" -> OP;
            case "after", "before" -> OP_COMPANION;
            case "specversion", "__op", "__deleted", "ddl", "tableChanges", "data_collections" -> TELLING;
            default -> 0;
        };
    }

    private static boolean all(int signs, int wanted) {
        return (signs & wanted) == wanted;
    }
}
