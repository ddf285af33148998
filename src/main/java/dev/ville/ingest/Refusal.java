package dev.ville.ingest;

import java.util.Locale;

/** Why a request, or a part of it, was not taken. */
record Refusal(Reason reason, String message) {
    enum Reason {
        OFF(405),
        BROWSER(403),
        UNAUTHORIZED(401),
        MALFORMED(400),
        TOO_LARGE(413),
        INCOMPLETE(408),
        RATE(503),
        BUSY(503),
        UNAVAILABLE(503);

        final int status;

        Reason(int status) {
            this.status = status;
        }

        String label() {
            return name().toLowerCase(Locale.ROOT);
        }

        Refusal because(String message) {
            return new Refusal(this, message);
        }
    }
}
