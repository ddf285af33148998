package dev.ville.train;

import dev.ville.model.posterior.VarianceGrid;

/**
 * All that a bound's complexity depends on, as a few numbers. The posterior ρ has its centre at w and the prior is
 * π = N(w_π, λ I). The intermediate distribution η is a Gaussian at blend · w + (1 − blend) · w_π.
 *
 * @param squaredShift ‖w − w_π‖²
 * @param spread Σ (r − 1 − ln r) over the weights' variance ratios r, where each has its own
 * @param ratio a shared variance over λ: the posterior's, or η's if the posterior is a Dirac
 * @param priorVariance λ
 */
record Shape(double squaredShift, double spread, double ratio, double priorVariance, double blend) {
    /** The place of λ on its grid, which need not be whole while training. */
    double gridPoint() {
        return VarianceGrid.point(priorVariance);
    }
}
