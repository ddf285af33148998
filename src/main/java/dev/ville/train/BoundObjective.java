package dev.ville.train;

import dev.ville.bounds.Certificate;
import dev.ville.bounds.LossRange;
import dev.ville.engine.Job;
import dev.ville.model.LimitedLoss;
import dev.ville.model.Posterior;
import dev.ville.model.Split;

/** The certificate that a job would get, as a function of the mean loss and KL: what training minimises. */
final class BoundObjective {
    private static final double NUDGE = 1e-3;

    private final Job job;
    private final Split split;
    private final int draws;
    private final LossRange range;
    private final double ceiling;

    BoundObjective(Job job, Split split, int draws) {
        this.job = job;
        this.split = split;
        this.draws = draws;
        range = new LimitedLoss(job.loss()).range();
        ceiling = range instanceof LossRange.Unbounded unbounded && unbounded.rmsLimit() != null
                ? unbounded.rmsLimit()
                : range.max();
    }

    /**
     * How much mean loss one nat of KL costs, at this point: (∂bound/∂KL) / (∂bound/∂mean). Descending on
     * mean + price · KL is descending on the bound. Where the bound is stuck at its ceiling, a price of the right order
     * leads out.
     */
    double priceOfKl(double mean, double kl, double gridPoint) {
        double delta = Posterior.certificateDelta(job.delta(), job.version(), split, gridPoint);
        long n = split.covered();
        double here = Certificate.forecast(range, n, draws, mean, kl, delta);
        double perNat = Certificate.forecast(range, n, draws, mean, kl + 1, delta) - here;
        double perLoss =
                (Certificate.forecast(range, n, draws, mean + NUDGE * ceiling, kl, delta) - here) / (NUDGE * ceiling);
        return perNat > 0 && perLoss > 0 ? perNat / perLoss : ceiling / (double) n;
    }
}
