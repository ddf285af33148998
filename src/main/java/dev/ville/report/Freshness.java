package dev.ville.report;

import java.time.Instant;

/**
 * Whether a monitor's figures are about the present.
 *
 * @param staleAt when the monitor goes stale, unless another label comes
 */
public record Freshness(boolean stale, Instant staleAt) {
    /** A monitor that no instance runs cannot say that it has gone stale, so its last status is judged by its age. */
    public Freshness asOf(Instant now) {
        return staleAt.isBefore(now) ? new Freshness(true, staleAt) : this;
    }
}
