package dev.ville.config;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Whether and how one instance takes samples over HTTP. They are no part of the {@link Configuration}, which is shown and
 * shared, and {@link #toString} leaves out the token.
 *
 * @param maxBytes of a request's body, as it is sent
 * @param maxRate rows a second
 */
public record IngestSettings(boolean on, @Nullable String token, int maxBytes, int maxRate) {
    private static final int MOST_BYTES = 8 << 20;
    private static final int USUAL_RATE = 250_000;

    static final IngestSettings OFF = new IngestSettings(false, null, MOST_BYTES, USUAL_RATE);

    /** From a whole configuration. */
    public static IngestSettings read(Setting root) {
        return Choices.ofApplication(root).get(Keys.INGEST);
    }

    /** No message quotes a value that may be the token. */
    static IngestSettings parse(Setting setting) {
        if (!setting.isSection()) {
            String word = setting.isList() ? "" : Names.fold(setting.asText());
            if (!word.matches("true|false")) {
                throw setting.error("must be true, false, or a section such as {token: \"${TOKEN}\"}");
            }
            return word.equals("true") ? OFF.turnedOn() : OFF;
        }
        setting.only(List.of("token", "max-bytes", "max-rate"));
        return new IngestSettings(
                true,
                setting.get("token").map(IngestSettings::token).orElse(null),
                setting.get("max-bytes")
                        .map(Parsers.whole("max-bytes", 1024, MOST_BYTES))
                        .orElse(MOST_BYTES),
                setting.get("max-rate")
                        .map(Parsers.whole("max-rate", 1, Integer.MAX_VALUE))
                        .orElse(USUAL_RATE));
    }

    private static String token(Setting setting) {
        String token = setting.asText().strip();
        if (!token.matches("[!-~]+")) {
            throw setting.error("is empty, or holds spaces or other characters than ASCII");
        }
        return token;
    }

    public IngestSettings turnedOn() {
        return new IngestSettings(true, token, maxBytes, maxRate);
    }

    @Override
    public String toString() {
        return "IngestSettings[on=" + on + ", maxBytes=" + maxBytes + ", maxRate=" + maxRate + "]";
    }
}
