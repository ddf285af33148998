package dev.ville.observe;

import dev.ville.report.PairReport;
import dev.ville.report.PosteriorReport;
import dev.ville.report.TrialReport;
import io.prometheus.metrics.model.snapshots.Labels;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The active posteriors' figures. They are labelled by age, so that their series do not pile up. */
final class PosteriorMetrics {
    private PosteriorMetrics() {}

    static void describe(List<PosteriorReport> newestFirst, Labels monitor, Scrape out) {
        for (int age = 0; age < newestFirst.size(); age++) {
            Labels labels = monitor.add("age", Integer.toString(age));
            describePosterior(newestFirst.get(age), labels, out);
            describeTrial(newestFirst.get(age).trial(), labels, out);
        }
    }

    private static void describePosterior(PosteriorReport posterior, Labels labels, Scrape out) {
        out.gauge("posterior_version", "The posterior's version.", labels, (double) posterior.version());
        out.gauge("posterior_samples", "The number of covered samples.", labels, (double) posterior.n());
        out.gauge("posterior_mean", "The randomised predictor's observed mean loss.", labels, posterior.mean());
        out.gauge(
                "posterior_certificate",
                "A bound on the true risk of the randomised predictor, over the covered samples.",
                labels,
                posterior.certificate());
        out.gauge("posterior_kl", "How far training moved from the prior, in nats.", labels, posterior.kl());
        out.gauge("posterior_quadratic_variation", "The estimate of [M].", labels, posterior.quadraticVariation());
        out.gauge("posterior_predictable_variation", "The estimate of <M>.", labels, posterior.predictableVariation());
        out.gauge(
                "posterior_variation_upper_bound",
                "The [M] + <M> bound on the randomised predictor's risk.",
                labels,
                posterior.variationUpper());
        out.gauge(
                "posterior_deployed_upper_bound",
                "A bound on the true risk of the mean weights, since activation.",
                labels,
                posterior.deployedUpper());
        out.gauge(
                "posterior_flatness",
                "Its Poincare constant times the loss's mean squared gradient.",
                labels,
                posterior.flatness());
        out.gauge(
                "posterior_qsb_ratio",
                "The least self-bounding constant that its scores allow.",
                labels,
                posterior.qsbRatio());
        PosteriorReport.Objective objective = posterior.objective();
        if (objective != null) {
            out.gauge(
                    "posterior_objective_bound",
                    "The bound that training minimised, if that is not the certificate.",
                    labels.add("bound", objective.name())
                            .add("guarantee", objective.guarantee().label()),
                    objective.upper());
        }
    }

    private static void describeTrial(TrialReport trial, Labels labels, Scrape out) {
        out.flag(
                "posterior_recommended",
                "Whether its mean weights are proven better than the served model and the trivial predictor, and nothing speaks against them.",
                labels,
                trial.recommended());
        TrialReport.Obstacle obstacle = trial.obstacle();
        if (obstacle != null) {
            out.flag(
                    "posterior_obstacle",
                    "1 for the reason why it is not recommended.",
                    labels.add("obstacle", obstacle.label()),
                    true);
        }
        describePair(trial.againstServed(), labels.add("against", "served"), out);
        describePair(trial.againstTrivial(), labels.add("against", "trivial"), out);
        for (TrialReport.OnMetric metric : trial.metrics()) {
            Labels named = labels.add("metric", metric.goal().name());
            out.gauge("posterior_metric_value", "The metric of its mean weights, as observed.", named, metric.value());
            out.gauge(
                    "posterior_metric_served_value",
                    "The served model's on the same samples.",
                    named,
                    metric.servedValue());
        }
    }

    private static void describePair(@Nullable PairReport pair, Labels labels, Scrape out) {
        if (pair != null) {
            out.gauge(
                    "posterior_difference",
                    "Its mean weights' observed mean loss minus the other model's.",
                    labels,
                    pair.difference());
            out.gauge(
                    "posterior_difference_lower_bound", "The true difference is at least this.", labels, pair.lower());
            out.gauge("posterior_difference_upper_bound", "The true difference is at most this.", labels, pair.upper());
        }
    }
}
