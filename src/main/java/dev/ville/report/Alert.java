package dev.ville.report;

import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The start or the end of an incident.
 *
 * @param incident the same in both, and in no other incident
 * @param onset an estimate of the n at which the rise began, for a spike and for a breach during one
 */
public record Alert(
        Kind kind,
        boolean firing,
        String incident,
        @Nullable Instant time,
        @Nullable Long onset,
        BoundRecord figures,
        String message) {
    public static String status(boolean firing) {
        return firing ? "firing" : "resolved";
    }

    public enum Kind {
        SPIKE,
        UNCERTIFIED,
        BREACH,
        CERTIFICATE,
        ASSUMPTION,
        STALE;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
