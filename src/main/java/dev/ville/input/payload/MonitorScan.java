package dev.ville.input.payload;

import dev.ville.config.Role;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the monitor of a plain JSON object by skimming its bytes, so that a record is parsed once and not also for its
 * route. It checks only that there is one object, and that it ends. A record with other faults goes to the monitor that it
 * seems to name, and is rejected there.
 */
final class MonitorScan {

    private static final int PAYLOAD = 1;
    private static final int PAYLOAD_COMPANION = 2;
    private static final int OP = 4;
    private static final int OP_COMPANION = 8;
    private static final int TELLING = 16;

    private static final Map<String, Integer> SIGNS = Map.ofEntries(
            Map.entry("payload", PAYLOAD),
            Map.entry("schema", PAYLOAD_COMPANION),
            Map.entry("offset", PAYLOAD_COMPANION),
            Map.entry("op", OP),
            Map.entry("after", OP_COMPANION),
            Map.entry("before", OP_COMPANION),
            Map.entry("specversion", TELLING),
            Map.entry(SageMaker.METADATA, TELLING),
            Map.entry("reqType", TELLING),
            Map.entry("ReqType", TELLING),
            Map.entry("__op", TELLING),
            Map.entry("__deleted", TELLING),
            Map.entry("ddl", TELLING),
            Map.entry("tableChanges", TELLING),
            Map.entry("data_collections", TELLING));

    /** The lengths of a schema registry's frame, and of UTF-8's byte order mark. */
    private static final int FRAME = 5;

    private static final int BOM = 3;

    /** The fields in which envelopes hold their rows. */
    private static final Set<String> CONTENTS = Set.of("payload", "after", "data");

    /** By the low five bits of a first letter, a bit for each length that a name of interest has. Others need no string. */
    private static final int[] LENGTHS = new int[32];

    static {
        Stream.concat(SIGNS.keySet().stream(), Stream.of(Role.MONITOR))
                .forEach(name -> LENGTHS[name.charAt(0) & 31] |= 1 << name.length());
    }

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
            if (each == '\'' || (each == '{' && depth == 0 && at > 0)) {
                return null;
            } else if (each == '{' || each == '[') {
                depth++;
            } else if (each == '}' || each == ']') {
                depth--;
            } else if (each == '"') {
                int start = at;
                int plainEnd = plainEnd(bytes, start);
                at = closingQuote(bytes, plainEnd);
                int colon = afterSpaces(bytes, at + 1);
                boolean isName = depth == 1 && holds(bytes, colon, ':');
                if (isName && at != plainEnd) {
                    return null;
                }
                if (isName && (LENGTHS[bytes[start + 1] & 31] >> (at - start - 1) & 1) != 0) {
                    String name = ascii(bytes, start, at);
                    signs |= SIGNS.getOrDefault(name, 0);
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
        // An envelope that is cut short may have lost the field that gives it away.
        return depth != 0 ? null : Objects.requireNonNullElse(monitor, "");
    }

    /**
     * For JSON that is broken: the first string, with its quotes, under the name {@code monitor} in a place where a row would
     * have it. That is the top object or a member of the top array, or the same inside an envelope's content. Null if there is none.
     */
    static byte @Nullable [] apparent(byte[] bytes) {
        int depth = 0;
        // From this depth on, it is inside one of a row's own fields.
        int nested = Integer.MAX_VALUE;
        String name = null;
        int first = afterSpaces(bytes, RegistryFrame.matches(bytes) ? FRAME : holds(bytes, 0, (char) 0xef) ? BOM : 0);
        // Other text may quote a record, as the stand-in for a refused request does.
        if (!holds(bytes, first, '{') && !holds(bytes, first, '[')) {
            return null;
        }
        for (int at = first; at < bytes.length; at++) {
            if (bytes[at] == '{' || bytes[at] == '[') {
                depth++;
                nested = name == null || CONTENTS.contains(name) ? nested : Math.min(nested, depth);
                name = null;
            } else if (bytes[at] == '}' || bytes[at] == ']') {
                nested = depth-- == nested ? Integer.MAX_VALUE : nested;
                name = null;
            } else if (bytes[at] == ',') {
                name = null;
            } else if (bytes[at] == '"') {
                int start = at;
                at = closingQuote(bytes, start + 1);
                if (holds(bytes, afterSpaces(bytes, at + 1), ':')) {
                    name = ascii(bytes, start, at);
                } else if (at < bytes.length && depth < nested && Role.MONITOR.equalsIgnoreCase(name)) {
                    return Arrays.copyOfRange(bytes, start, at + 1);
                }
            }
        }
        return null;
    }

    /** Null unless a string starts here that holds only ASCII, and no escape. */
    private static @Nullable String plainText(byte[] bytes, int quote) {
        int end = plainEnd(bytes, quote);
        return holds(bytes, quote, '"') && holds(bytes, end, '"') ? ascii(bytes, quote, end) : null;
    }

    /** The first place after a quote that holds a quote, an escape, or anything but ASCII. */
    private static int plainEnd(byte[] bytes, int quote) {
        int end = quote + 1;
        while (end < bytes.length && bytes[end] >= ' ' && bytes[end] != '"' && bytes[end] != '\\') {
            end++;
        }
        return end;
    }

    private static String ascii(byte[] bytes, int opening, int closing) {
        return new String(bytes, opening + 1, closing - opening - 1, StandardCharsets.ISO_8859_1);
    }

    private static int closingQuote(byte[] bytes, int from) {
        int at = from;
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
        return at < bytes.length && bytes[at] == (byte) wanted;
    }

    private static boolean all(int signs, int wanted) {
        return (signs & wanted) == wanted;
    }
}
