package dev.ville.engine;

import dev.ville.model.LossSettings;

/**
 * A monitor's request for one posterior. It carries all that the trainer needs besides the samples.
 *
 * @param version j; the monitor accepts one result for it
 * @param firstUseful a hint that samples before this index came before a drift
 * @param lastIndex e, the last sample that training may see
 * @param cause {@code schedule} or {@code breach}
 */
public record Job(
        String monitor,
        long version,
        long firstUseful,
        long lastIndex,
        int history,
        LossSettings loss,
        double delta,
        String cause) {}
