package dev.ville.input.payload;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;

/**
 * Tells from a text alone that no envelope in it names a monitor, so that it need not be decoded for its route. That is so if the
 * word is absent, and so is every sign of an encoding that could hide it. It errs only towards "may".
 */
final class MonitorWord {
    /** The word; its start before a Turkish i; an escape; and what marks base64 in each envelope that has it. */
    private static final List<String> SIGNS = List.of("monit", "mon\u00e4", "\\u", "base64", "avro", "reqtype");

    private MonitorWord() {}

    /** Takes JSON in UTF-8, or Avro, whose texts are UTF-8 too. */
    static boolean mayBeIn(byte[] bytes) {
        String lower = new String(bytes, StandardCharsets.ISO_8859_1).toLowerCase(Locale.ROOT);
        return SIGNS.stream().anyMatch(lower::contains);
    }
}
