package dev.ville.engine.trial;

import dev.ville.bounds.LifetimeBound;
import dev.ville.bounds.RiskSeries;
import dev.ville.bounds.SeriesSettings;
import dev.ville.config.MonitorSettings;
import dev.ville.engine.holes.Charges;
import dev.ville.engine.holes.Lack;
import dev.ville.engine.series.Negatives;
import dev.ville.engine.series.Score;
import dev.ville.engine.series.WatchedSeries;
import dev.ville.model.Served;
import dev.ville.model.UnusableRecord;
import dev.ville.model.loss.LimitedLoss;
import dev.ville.model.loss.Metric;
import dev.ville.model.loss.Ranking;
import dev.ville.report.Goal;
import dev.ville.report.TrialReport;
import dev.ville.state.Section;
import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import dev.ville.state.Stored;
import org.jspecify.annotations.Nullable;

/**
 * A posterior under one further metric, with the served model on the same samples. The posterior is held to the standard that
 * the served model meets: to the target as observed, and to a proof of it if the served model has one.
 */
final class MetricTrial implements Stored {
    /** They are stored with every record, so AUC ranks against fewer than a series does. */
    private static final int NEGATIVES = 64;

    private final LimitedLoss loss;
    private final Negatives ownNegatives = new Negatives(NEGATIVES);
    private final Negatives servedNegatives = new Negatives(NEGATIVES);
    private final LifetimeBound served;
    private RiskSeries own;

    /** All the samples, with those that the metric leaves out. */
    private long offered;

    private boolean aboveMaxLoss;

    MetricTrial(MonitorSettings metric, double share) {
        loss = metric.limitedLoss();
        SeriesSettings settings = SeriesSettings.builder(loss.range())
                .delta(metric.series().delta() * share)
                .window(metric.series().window())
                .build();
        own = new RiskSeries(settings);
        served = new LifetimeBound(loss.range(), settings.delta());
    }

    void add(Served output, String label, Score ofServed) {
        offered++;
        double value = measure(output, label);
        if (!Double.isNaN(value)) {
            own.add(value);
        }
        if (ofServed.hasLoss() && ofServed.applies()) {
            double other = ranked(ofServed.loss(), ofServed.output(), label, servedNegatives);
            if (!Double.isNaN(other)) {
                served.add(other);
            }
        }
    }

    /** NaN if the sample has no place in the series. What cannot be measured counts against the posterior. */
    private double measure(Served output, String label) {
        try {
            return loss.unlimited().applies(output, label)
                    ? ranked(loss.measure(output, label), output, label, ownNegatives)
                    : Double.NaN;
        } catch (UnusableRecord e) {
            aboveMaxLoss |= !Double.isNaN(e.loss()) && loss.settings().maxLoss() != null;
            return loss.capped(Double.isNaN(e.loss()) ? Double.POSITIVE_INFINITY : e.loss());
        }
    }

    private double ranked(double measured, Served output, String label, Negatives negatives) {
        return loss.unlimited() instanceof Ranking ranking
                ? negatives.take(ranking.score(output), ranking.isPositive(label), 0)
                : loss.capped(measured);
    }

    /** Takes a prediction whose label will never be known. */
    void addMissing(Served output) {
        offered++;
        double most = most(output);
        if (most > 0) {
            own.addMissing(most, RiskSeries.NO_TIME);
        }
    }

    private double most(Served output) {
        try {
            return loss.most(output);
        } catch (UnusableRecord e) {
            return loss.range().max();
        }
    }

    /** {@code ofAll} is what the monitor's own series lacks. */
    TrialReport.OnMetric report(Goal goal, WatchedSeries ofServed, Lack ofAll) {
        Metric kind = goal.kind();
        double lower = own.lower();
        double upper = own.upper();
        return new TrialReport.OnMetric(
                goal,
                own.n(),
                kind.value(own.mean()),
                kind.lower(lower, upper),
                kind.upper(lower, upper),
                kind.value(served.mean()),
                obstacle(ofServed, ofAll, upper));
    }

    private TrialReport.@Nullable Obstacle obstacle(WatchedSeries ofServed, Lack ofAll, double upper) {
        if (aboveMaxLoss) {
            return TrialReport.Obstacle.ABOVE_MAX_LOSS;
        }
        RiskSeries series = ofServed.series();
        Double threshold = series.settings().threshold();
        if (threshold == null || !(series.recentMean() <= threshold || served.mean() <= threshold)) {
            return null;
        }
        double observed = Math.max(own.mean(), own.recentMean());
        if (observed > threshold) {
            return TrialReport.Obstacle.MISSES_TARGET;
        }
        if (Double.isNaN(observed) || (series.recentUpper() <= threshold && upper > threshold)) {
            return TrialReport.Obstacle.UNPROVEN_ON_TARGET;
        }
        // Where the prediction decides which samples count, the served model's holes are not the posterior's.
        Lack any = ofAll.among((double) own.n() / (double) offered);
        Lack lack = loss.unlimited().appliesToAllModelsAlike()
                ? new Lack(ofServed.lack().added(), any.replaced())
                : any;
        return lack.worst(own.recentMean(), Charges.top(series.settings())) > threshold
                ? TrialReport.Obstacle.HOLES
                : null;
    }

    @Override
    public void save(StateWriter out) {
        out.whole(offered)
                .flag(aboveMaxLoss)
                .embedded(RiskSeries.MOST_BYTES, own::save)
                .embedded(RiskSeries.MOST_BYTES, served::save);
        if (loss.unlimited() instanceof Ranking) {
            out.section(Section.NEGATIVES, ownNegatives::save).section(Section.NEGATIVES, servedNegatives::save);
        }
    }

    @Override
    public void load(StateReader in) {
        offered = in.whole();
        aboveMaxLoss = in.flag();
        own = RiskSeries.load(own.settings(), in.embedded());
        served.load(in.embedded());
        in.into(Section.NEGATIVES, ownNegatives);
        in.into(Section.NEGATIVES, servedNegatives);
    }
}
