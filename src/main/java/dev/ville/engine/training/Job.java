package dev.ville.engine.training;

import dev.ville.model.loss.LossSettings;
import dev.ville.model.posterior.Recipe;

/**
 * A monitor's request for one posterior. It carries all that the trainer needs besides the samples.
 *
 * @param version j; the monitor accepts one result for it
 * @param firstUseful a hint that samples before this index came before a drift
 * @param lastIndex e, the last sample that training may see
 * @param block the monitor's block of samples, at whose multiples it looks at a fixed-n bound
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
        Recipe recipe,
        int block,
        String cause) {}
