package dev.ville.report;

import dev.ville.bounds.State;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The start or the end of an incident.
 *
 * @param incident the same in both, and in no other incident
 * @param onset an estimate of the n at which the rise began, for a spike, a burn, and a breach during one
 * @param onsetTime the time of that sample, if it is known
 */
public record Alert(
        Kind kind,
        boolean firing,
        String incident,
        @Nullable Instant time,
        @Nullable Long onset,
        @Nullable Instant onsetTime,
        BoundRecord figures,
        String message) {
    /** False for the news that nothing is proven, if it comes while a burn or a breach stands. */
    public boolean isWorthTelling() {
        return !(kind == Kind.UNCERTIFIED
                && firing
                && (figures.burn() || figures.series().state() == State.BREACHED));
    }

    public static String status(boolean firing) {
        return firing ? "firing" : "resolved";
    }

    public enum Kind {
        SPIKE,
        UNCERTIFIED,
        BREACH,
        CERTIFICATE,
        ASSUMPTION,
        STALE,
        BURN,
        DOUBT,
        OUTLOOK;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
