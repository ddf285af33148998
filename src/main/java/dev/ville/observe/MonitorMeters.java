package dev.ville.observe;

import dev.ville.bounds.SeriesReport;
import dev.ville.bounds.State;
import dev.ville.report.Alert;
import dev.ville.report.ComparisonReport;
import dev.ville.report.Count;
import dev.ville.report.LabelDelay;
import dev.ville.report.MonitorStatus;
import dev.ville.report.PosteriorReport;
import dev.ville.report.SeriesName;
import dev.ville.report.SeriesStatus;
import io.micrometer.core.instrument.Tags;
import java.util.List;

/**
 * The metrics of one monitor. Every value is read from its state, because a counter would not roll back with an aborted
 * transaction. Posteriors are labelled by age, so that their series do not pile up.
 */
final class MonitorMeters {
    private static final String STATE_HELP = "1 for the current state. A stale series is never certified.";
    private static final List<Alert.Kind> SEGMENT_ALERTS =
            List.of(Alert.Kind.SPIKE, Alert.Kind.UNCERTIFIED, Alert.Kind.BREACH, Alert.Kind.ASSUMPTION);

    private MonitorMeters() {}

    static void describe(MonitorStatus status, Statement out) {
        Tags monitor = Tags.of("monitor", status.bound().monitor());
        describeCounts(status, monitor, out);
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
        out.flag(
                "class.mismatch",
                "Whether predictions and labels have shared no class.",
                monitor,
                !status.warnings().isEmpty());
        describeSeries(status.whole(), status.stale(), List.of(Alert.Kind.values()), monitor, out);
        for (SeriesStatus part : status.parts()) {
            describePart(part, status.stale(), monitor, out);
        }
        if (status.bound().comparison() != null) {
            describeComparison(status.bound().comparison(), monitor, out);
        }
        for (int age = 0; age < status.bound().posteriors().size(); age++) {
            describePosterior(status.bound().posteriors().get(age), monitor.and("age", Integer.toString(age)), out);
        }
    }

    private static void describeCounts(MonitorStatus status, Tags monitor, Statement out) {
        LabelDelay delay = (LabelDelay) status.delay();
        for (Count count : Count.values()) {
            if (delay == null && count.isOfJoin()) {
                continue;
            }
            if (count.canFall()) {
                out.gauge(count.label(), count.help(), monitor, (double) status.count(count));
            } else {
                out.counter(count.label(), count.help(), monitor, (double) status.count(count));
            }
        }
        if (delay != null) {
            out.gauge(
                    "label.coverage",
                    "The share of all predictions that have got their label.",
                    monitor,
                    status.coverage());
            out.counter("label.delays", "Labels whose delay is known.", monitor, (double) delay.labels());
            out.counter("label.delay.seconds", "The sum of their delays.", monitor, delay.total());
            out.gauge("label.delay.max.seconds", "The longest of their delays.", monitor, delay.longest());
        }
    }

    private static void describePart(SeriesStatus part, boolean stale, Tags monitor, Statement out) {
        SeriesName name = part.bound().name();
        SeriesReport series = part.bound().series();
        if (name.segment() != null) {
            Tags tags = monitor.and("segment", name.segment());
            out.counter(Count.SAMPLES.label(), Count.SAMPLES.help(), tags, (double) series.n());
            describeSeries(part, stale, SEGMENT_ALERTS, tags, out);
        } else {
            Tags tags = monitor.and("model", String.valueOf(name.model()));
            out.gauge("model.risk.mean", "A model's observed recent mean loss.", tags, series.recentMean());
            out.gauge("model.risk.lower.bound", "Its true recent risk is at least this.", tags, series.recentLower());
            out.gauge("model.risk.upper.bound", "Its true recent risk is at most this.", tags, series.recentUpper());
        }
    }

    private static void describeComparison(ComparisonReport comparison, Tags monitor, Statement out) {
        for (ComparisonReport.Challenger challenger : comparison.challengers()) {
            Tags tags = monitor.and("model", challenger.model());
            out.gauge(
                    "challenger.difference",
                    "A challenger's observed mean loss minus the champion's.",
                    tags,
                    challenger.difference());
            out.gauge(
                    "challenger.difference.lower.bound",
                    "The true difference is at least this.",
                    tags,
                    challenger.lower());
            out.gauge(
                    "challenger.difference.upper.bound",
                    "The true difference is at most this.",
                    tags,
                    challenger.upper());
            for (ComparisonReport.Verdict verdict : ComparisonReport.Verdict.values()) {
                out.flag(
                        "challenger.verdict",
                        "1 for the current verdict.",
                        tags.and("verdict", verdict.label()),
                        challenger.verdict() == verdict);
            }
        }
        ComparisonReport.Choice choice = comparison.choice();
        if (choice != null) {
            out.gauge(
                    "best.model.certificate",
                    "A bound on the true risk of the model with the least loss so far.",
                    monitor,
                    choice.bestCertificate());
            out.gauge(
                    "gibbs.certificate",
                    "A bound on the true risk of drawing a model by the Gibbs weights.",
                    monitor,
                    choice.certificate());
        }
    }

    private static void describeSeries(
            SeriesStatus status, boolean stale, List<Alert.Kind> alerts, Tags tags, Statement out) {
        for (Alert.Kind kind : alerts) {
            out.flag(
                    "alert.firing",
                    "Whether an incident of this kind stands.",
                    tags.and("kind", kind.label()),
                    status.firing().contains(kind));
        }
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
                        "state",
                        STATE_HELP,
                        tags.and("state", state.label()),
                        series.state() == state && !(stale && state == State.CERTIFIED));
            }
            out.flag("state", STATE_HELP, tags.and("state", "stale"), stale);
        }
        Double clip = status.bound().clip();
        if (clip != null) {
            out.gauge("loss.clip", "The risk is that of the loss clipped at this value.", tags, clip);
            out.counter("clipped", "Losses of this epoch that were clipped.", tags, (double)
                    status.bound().clipped());
        }
    }

    private static void describeRange(Tags tags, long n, double mean, double lower, double upper, Statement out) {
        out.gauge("risk.samples", "The number of samples in the range.", tags, (double) n);
        out.gauge("risk.mean", "The observed mean loss.", tags, mean);
        out.gauge("risk.lower.bound", "The true risk is at least this.", tags, lower);
        out.gauge("risk.upper.bound", "The true risk is at most this.", tags, upper);
    }

    private static void describePosterior(PosteriorReport posterior, Tags tags, Statement out) {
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
        out.gauge(
                "posterior.flatness",
                "Its Poincare constant times the loss's mean squared gradient.",
                tags,
                posterior.flatness());
        out.gauge(
                "posterior.qsb.ratio",
                "The least self-bounding constant that its scores allow.",
                tags,
                posterior.qsbRatio());
        PosteriorReport.Objective objective = posterior.objective();
        if (objective != null) {
            out.gauge(
                    "posterior.objective.bound",
                    "The bound that training minimised, if that is not the certificate.",
                    tags.and(
                            "bound",
                            objective.inequality().label(),
                            "guarantee",
                            objective.guarantee().label()),
                    objective.upper());
        }
    }
}
