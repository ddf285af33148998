package dev.ville.ingest;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.ville.input.row.JsonRow;
import dev.ville.model.UnusableRecord;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.lang3.ArrayUtils;

/** Cuts a body into records, and leaves their bytes as they are. A content type is too often wrong to go by. */
final class Pieces {
    static final int MOST = 50_000;

    private Pieces() {}

    /**
     * The values of JSON, however they are spread over lines. If it is broken, its lines: one that is broken then takes no
     * other with it. Throws {@link UnusableRecord} if there are too many.
     */
    static List<byte[]> of(byte[] body) {
        if (isBinary(body)) {
            return List.of(body);
        }
        List<byte[]> values = values(body);
        return values.isEmpty() ? lines(body) : values;
    }

    /** Empty unless the text holds only objects and arrays. */
    private static List<byte[]> values(byte[] text) {
        List<byte[]> values = new ArrayList<>();
        try (JsonParser in = JsonRow.MAPPER.createParser(text)) {
            while (in.nextToken() != null) {
                if (!in.currentToken().isStructStart()) {
                    return List.of();
                }
                add(values, value(in, text));
            }
            return values;
        } catch (IOException broken) {
            return List.of();
        }
    }

    /**
     * Empty unless the piece is an array. A member that is no object keeps brackets around it, since a bare null would pass for
     * a tombstone. Throws {@link UnusableRecord} if there are too many.
     */
    static List<byte[]> members(byte[] piece) {
        List<byte[]> members = new ArrayList<>();
        try (JsonParser in = JsonRow.MAPPER.createParser(piece)) {
            if (isBinary(piece) || in.nextToken() != JsonToken.START_ARRAY) {
                return List.of();
            }
            while (in.nextToken() != JsonToken.END_ARRAY) {
                boolean object = in.isExpectedStartObjectToken();
                byte[] member = value(in, piece);
                add(members, object ? member : ArrayUtils.add(ArrayUtils.addFirst(member, (byte) '['), (byte) ']'));
            }
            return in.nextToken() == null ? members : List.of();
        } catch (IOException broken) {
            return List.of();
        }
    }

    /** A schema registry's frame, or UTF-16. */
    private static boolean isBinary(byte[] body) {
        return ArrayUtils.contains(Arrays.copyOf(body, Math.min(body.length, 4)), (byte) 0);
    }

    private static byte[] value(JsonParser in, byte[] bytes) throws IOException {
        int start = (int) in.currentTokenLocation().getByteOffset();
        if (start < 0) {
            throw new IOException("not UTF-8");
        }
        in.skipChildren().finishToken();
        return Arrays.copyOfRange(bytes, start, (int) in.currentLocation().getByteOffset());
    }

    private static List<byte[]> lines(byte[] body) {
        List<byte[]> lines = new ArrayList<>();
        for (int start = 0; start < body.length; ) {
            if (body[start] >= 0 && body[start] <= ' ') {
                start++;
                continue;
            }
            int newline = ArrayUtils.indexOf(body, (byte) '\n', start);
            int end = newline < 0 ? body.length : newline;
            byte[] line = Arrays.copyOfRange(body, start, end);
            List<byte[]> values = values(line);
            (values.size() > 1 ? values : List.of(line)).forEach(piece -> add(lines, piece));
            start = end;
        }
        return lines;
    }

    private static void add(List<byte[]> pieces, byte[] piece) {
        requireFew(pieces.size() + 1);
        pieces.add(piece);
    }

    static void requireFew(int records) {
        if (records > MOST) {
            throw new UnusableRecord(
                    UnusableRecord.Reason.TOO_LARGE,
                    "the request holds more than " + MOST + " records; send smaller batches");
        }
    }
}
