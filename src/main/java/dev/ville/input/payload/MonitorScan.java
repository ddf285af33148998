package dev.ville.input.payload;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Finds the monitor of plain JSON without building a tree. */
final class MonitorScan {
    static final String MONITOR = "monitor";

    private static final int PAYLOAD = 1;
    private static final int PAYLOAD_COMPANION = 2;
    private static final int OP = 4;
    private static final int OP_COMPANION = 8;
    private static final int TELLING = 16;

    private MonitorScan() {}

    /** Empty if the JSON is unusable, and null if only decoding can tell, as when it may be an envelope. */
    static @Nullable String scan(ObjectMapper mapper, byte[] bytes) {
        try (JsonParser in = mapper.createParser(bytes)) {
            in.enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);
            JsonToken first = in.nextToken();
            String monitor =
                    first == JsonToken.START_OBJECT ? object(in) : first == JsonToken.START_ARRAY ? array(in) : "";
            return monitor == null || in.nextToken() == null ? monitor : "";
        } catch (IOException e) {
            return "";
        }
    }

    private static @Nullable String array(JsonParser in) throws IOException {
        String first = "";
        for (int row = 0; in.nextToken() != JsonToken.END_ARRAY; row++) {
            if (!in.isExpectedStartObjectToken() || row == Budget.MOST_ROWS) {
                return "";
            }
            String monitor = object(in);
            if (monitor == null) {
                return null;
            }
            first = row == 0 ? monitor : first;
        }
        return first;
    }

    /** Reads to the end, since the field that gives an envelope away may come after the monitor. */
    private static @Nullable String object(JsonParser in) throws IOException {
        String monitor = null;
        int signs = 0;
        boolean heartbeat = true;
        for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
            JsonToken token = in.nextToken();
            signs |= sign(name);
            heartbeat &= name.equals("ts_ms");
            if (monitor == null && name.equalsIgnoreCase(MONITOR)) {
                if (token != JsonToken.VALUE_STRING && token != JsonToken.VALUE_NULL) {
                    return null;
                }
                monitor = in.getValueAsString("").strip();
            }
            in.skipChildren();
        }
        if (heartbeat
                || all(signs, TELLING)
                || all(signs, PAYLOAD | PAYLOAD_COMPANION)
                || all(signs, OP | OP_COMPANION)) {
            return null;
        }
        return monitor == null ? "" : monitor;
    }

    private static int sign(String name) {
        return switch (name) {
            case "payload" -> PAYLOAD;
            case "schema", "offset" -> PAYLOAD_COMPANION;
            case "op" -> OP;
            case "after", "before" -> OP_COMPANION;
            // A first row that is skipped leaves the monitor to the second, so housekeeping counts too.
            case "specversion", "__op", "__deleted", "ddl", "tableChanges", "data_collections" -> TELLING;
            default -> 0;
        };
    }

    private static boolean all(int signs, int wanted) {
        return (signs & wanted) == wanted;
    }
}
