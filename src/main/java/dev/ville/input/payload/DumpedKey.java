package dev.ville.input.payload;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of a key in a {@code kcat -J} dump. kcat escapes the bytes under 32 and writes the others as they are, and a
 * file's reader takes those that are not UTF-8 for Windows-1252. So {@code é} was one byte or two.
 */
final class DumpedKey {
    private static final Charset WINDOWS = Charset.forName("windows-1252");

    /** A frame around one Avro number of three bytes or more, where its length would not give a lost byte away. */
    private static final Pattern FRAMED_NUMBER = Pattern.compile("(?s).{5}\\P{ASCII}{2}\\p{ASCII}");

    private DumpedKey() {}

    /** Null unless the text can have come from only one key. */
    static byte @Nullable [] bytes(String text) {
        if (text.indexOf('\ufffd') >= 0) {
            return null;
        }
        byte[] utf8 = text.getBytes(UTF_8);
        if (utf8.length == text.length() || text.chars().allMatch(c -> c >= ' ' || Character.isWhitespace(c))) {
            return utf8;
        }
        // Of the binary keys, only those of a fixed length can be restored.
        int length = IntStream.of(4, 8, 16)
                .filter(each -> each >= text.length())
                .findFirst()
                .orElse(0);
        List<byte[]> keys = new ArrayList<>();
        restore(text, 0, new byte[length], 0, keys);
        if (keys.size() != 1) {
            return null;
        }
        boolean mayBeAvro = RecordKey.mayBeFramed(keys.get(0))
                && (text.length() != Long.BYTES || FRAMED_NUMBER.matcher(text).matches());
        return mayBeAvro ? null : keys.get(0);
    }

    /** Adds the ways in which the text from {@code at} on can fill the rest of the key, until there are two. */
    private static void restore(String text, int at, byte[] key, int filled, List<byte[]> keys) {
        if (keys.size() > 1 || filled + text.length() - at > key.length) {
            return;
        }
        if (at == text.length()) {
            if (filled == key.length) {
                keys.add(key.clone());
            }
            return;
        }
        String letter = Character.toString(text.codePointAt(at));
        for (byte[] origin : origins(letter)) {
            if (filled + origin.length <= key.length) {
                System.arraycopy(origin, 0, key, filled, origin.length);
                restore(text, at + letter.length(), key, filled + origin.length, keys);
            }
        }
    }

    private static List<byte[]> origins(String letter) {
        byte[] utf8 = letter.getBytes(UTF_8);
        byte[] single = letter.getBytes(WINDOWS);
        return single[0] < 0 ? List.of(utf8, single) : List.of(utf8);
    }
}
