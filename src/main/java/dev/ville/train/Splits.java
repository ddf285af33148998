package dev.ville.train;

import dev.ville.engine.training.Job;
import dev.ville.engine.training.Trainer;
import dev.ville.model.posterior.Split;

/** Chooses where a job's samples are divided between the prior and the certificate. */
final class Splits {
    /** A job uses at least this many samples if they exist, even from before a drift. */
    private static final int FEWEST = 400;

    private Splits() {}

    /**
     * Splits about halfway through the useful samples, and gives the prior the longest window that stays within them.
     * The window must be whole: one cut short by what happens to be at hand would depend on more than s and k.
     *
     * @param oldest the index of the oldest sample at hand
     */
    static Split choose(Job job, long oldest) throws Trainer.Skipped {
        long last = job.lastIndex();
        long useful = Math.max(oldest, Math.min(job.firstUseful(), last - FEWEST + 1));
        long shortest = job.history() >> Split.MOST_HALVINGS;
        for (long first : new long[] {useful, Math.max(oldest, Math.min(useful, last - 2 * shortest - FEWEST))}) {
            long middle = (first + last) / 2;
            long index = (middle + Split.STEP - 1) / Split.STEP * Split.STEP;
            for (int halvings = 1; index < last && halvings <= Split.MOST_HALVINGS; halvings++) {
                if (job.history() >> halvings > 0) {
                    var split = new Split(index, halvings, job.history(), last);
                    if (split.firstIndex() >= first) {
                        return split;
                    }
                }
            }
        }
        throw new Trainer.Skipped("only " + (last - oldest + 1) + " samples are at hand, too few to split");
    }
}
