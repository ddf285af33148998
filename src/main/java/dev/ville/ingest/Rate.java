package dev.ville.ingest;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;

/**
 * Limits the rows in a second, with a burst of one second's worth. A request of any size passes while nothing is owed, and
 * those after it wait until it is paid for. Any thread may call it.
 */
final class Rate {
    private final double perSecond;
    private final InstantSource clock;
    private double balance;
    private Instant reckoned;

    Rate(int perSecond, InstantSource clock) {
        this.perSecond = perSecond;
        this.clock = clock;
        balance = perSecond;
        reckoned = clock.instant();
    }

    /** In whole seconds; 0 if a request may pass now. */
    synchronized long delay() {
        Instant now = clock.instant();
        double passed = Math.max(0, (double) Duration.between(reckoned, now).toNanos() / 1e9);
        balance = Math.min(perSecond, balance + passed * perSecond);
        reckoned = now;
        return balance >= 1 ? 0 : (long) Math.ceil((1 - balance) / perSecond);
    }

    synchronized void spend(int rows) {
        balance -= rows;
    }
}
