package dev.ville.observe;

import dev.ville.bounds.SeriesReport;
import dev.ville.bounds.State;
import dev.ville.engine.Alert;
import dev.ville.engine.MonitorStatus;
import dev.ville.engine.PosteriorReport;
import io.micrometer.core.instrument.Tags;

/**
 * The metrics of one monitor. Every value is read from its state, because a counter would not roll back with an aborted
 * transaction. Posteriors are labelled by age, so that their series do not pile up.
 */
final class MonitorMeters {
    private MonitorMeters() {}

    static void describe(MonitorStatus status, Readings out) {
        Tags monitor = Tags.of("monitor", status.bound().monitor());
        out.counter("samples", "Losses that the monitor has measured, over all epochs.", monitor, status.samples());
        out.counter("unlabelled", "Samples that came without a label.", monitor, status.unlabelled());
        out.counter("unscored", "Labelled samples that had no prediction to measure.", monitor, status.unscored());
        status.rejected().forEach((reason, count) -> out.rejected(monitor, reason, count));
        out.gauge(
                "epoch",
                "How often the series was started anew.",
                monitor,
                status.bound().epoch().number());
        if (status.lastArrival() != null) {
            out.gauge(
                    "last.sample.timestamp.seconds",
                    "When the last labelled sample was processed.",
                    monitor,
                    (double) status.lastArrival().toEpochMilli() / 1000);
        }
        for (Alert.Kind kind : Alert.Kind.values()) {
            out.flag(
                    "alert.firing",
                    "Whether an incident of this kind stands.",
                    monitor.and("kind", kind.label()),
                    status.firing().contains(kind));
        }
        describeSeries(status, monitor, out);
        for (int age = 0; age < status.bound().posteriors().size(); age++) {
            describePosterior(status.bound().posteriors().get(age), monitor.and("age", Integer.toString(age)), out);
        }
    }

    private static void describeSeries(MonitorStatus status, Tags tags, Readings out) {
        SeriesReport series = status.bound().series();
        describeRange(tags.and("range", "lifetime"), series.n(), series.mean(), series.lower(), series.upper(), out);
        describeRange(
                tags.and("range", "recent"),
                series.recentN(),
                series.recentMean(),
                series.recentLower(),
                series.recentUpper(),
                out);
        out.gauge("quadratic.variation", "The estimate of [M].", tags, series.quadraticVariation());
        out.gauge("predictable.variation", "The estimate of <M>.", tags, series.predictableVariation());
        out.gauge("variation.upper.bound", "The [M] + <M> bound on the lifetime risk.", tags, series.variationUpper());
        Double threshold = status.bound().threshold();
        if (threshold != null) {
            out.gauge("risk.threshold", "The largest acceptable risk.", tags, threshold);
            for (State state : State.values()) {
                out.flag(
                        "state", "1 for the current state.", tags.and("state", state.label()), series.state() == state);
            }
        }
        Double clip = status.bound().clip();
        if (clip != null) {
            out.gauge("loss.clip", "The risk is that of the loss clipped at this value.", tags, clip);
            out.counter(
                    "clipped",
                    "Losses of this epoch that were clipped.",
                    tags,
                    status.bound().clipped());
        }
    }

    private static void describeRange(Tags tags, long n, double mean, double lower, double upper, Readings out) {
        out.gauge("risk.samples", "The number of samples in the range.", tags, (double) n);
        out.gauge("risk.mean", "The observed mean loss.", tags, mean);
        out.gauge("risk.lower.bound", "The true risk is at least this.", tags, lower);
        out.gauge("risk.upper.bound", "The true risk is at most this.", tags, upper);
    }

    private static void describePosterior(PosteriorReport posterior, Tags tags, Readings out) {
        out.gauge("posterior.version", "The posterior's version.", tags, (double) posterior.version());
        out.gauge("posterior.samples", "The number of covered samples.", tags, (double) posterior.n());
        out.gauge("posterior.mean", "The randomised predictor's observed mean loss.", tags, posterior.mean());
        out.gauge(
                "posterior.certificate",
                "A bound on the true risk of the randomised predictor, over the covered samples.",
                tags,
                posterior.certificate());
        out.gauge("posterior.kl", "How far training moved from the prior, in nats.", tags, posterior.kl());
        out.gauge("posterior.quadratic.variation", "The estimate of [M].", tags, posterior.quadraticVariation());
        out.gauge("posterior.predictable.variation", "The estimate of <M>.", tags, posterior.predictableVariation());
        out.gauge(
                "posterior.variation.upper.bound",
                "The [M] + <M> bound on the randomised predictor's risk.",
                tags,
                posterior.variationUpper());
        out.gauge(
                "posterior.deployed.upper.bound",
                "A bound on the true risk of the mean weights, since activation.",
                tags,
                posterior.deployedUpper());
    }
}
