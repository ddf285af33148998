package dev.ville.input.payload;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a binary key whole through a {@code kcat -J} dump. kcat escapes the bytes under 32 and writes the others as they
 * are, so the file is no UTF-8. Each byte that is not stands in the text as a character for private use.
 */
public final class DumpedBytes {
    private static final int FIRST = 0xF700;

    private DumpedBytes() {}

    public static char standIn(byte notUtf8) {
        return (char) (FIRST + Byte.toUnsignedInt(notUtf8));
    }

    /** Null if another tool has put the mark of a lost byte in the text. */
    static byte @Nullable [] of(String text) {
        if (text.indexOf('\ufffd') >= 0) {
            return null;
        }
        var bytes = new ByteArrayOutputStream();
        text.codePoints().forEach(point -> {
            if (point >= FIRST + 0x80 && point <= FIRST + 0xFF) {
                bytes.write(point - FIRST);
            } else {
                bytes.writeBytes(Character.toString(point).getBytes(StandardCharsets.UTF_8));
            }
        });
        return bytes.toByteArray();
    }
}
