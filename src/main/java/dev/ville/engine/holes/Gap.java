package dev.ville.engine.holes;

import dev.ville.report.Hole;

/**
 * A hole, as one series sees it.
 *
 * @param loss NaN if it is not known
 */
public record Gap(Hole kind, double loss, Reach reach) {

    /**
     * Whose hole it is. Only a series of all samples keeps holes for others.
     *
     * @param own whether the series lacks the sample
     * @param anySegment whether it may be of any segment
     * @param anyModel whether any model, and any pair, may have had an output in it
     * @param anyVersion whether it may be of any version
     */
    public record Reach(boolean own, boolean anySegment, boolean anyModel, boolean anyVersion) {
        public static final Reach OWN = new Reach(true, false, false, false);
    }
}
