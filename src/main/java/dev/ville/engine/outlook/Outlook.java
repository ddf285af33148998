package dev.ville.engine.outlook;

import dev.ville.bounds.LossRange;
import dev.ville.bounds.RiskSeries;
import dev.ville.bounds.SeriesSettings;
import dev.ville.model.Forecast;
import dev.ville.report.OutlookReport;
import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import dev.ville.state.Stored;
import org.jspecify.annotations.Nullable;

/**
 * One series' estimate from its latest predictions, and the audit of that estimate by the labels.
 *
 * <p>The audit is the series (d + 1)/2 with d = ℓ − f, in units of the top loss. For a rate, whose condition c was forecast as
 * g, d = (ℓc − f) − ρ(c − g), where ρ is the estimate for the samples audited before. So too few samples that meet the
 * condition show as well as too many errors. Its interval is divided by the mean of g, which puts it in units of the rate.
 */
public final class Outlook implements Stored {
    /** A window is long to make bounds tight. An estimate gains nothing from more, and would only lag. */
    private static final int LONGEST_RANGE = 5000;

    /** An estimate is off when it errs by more than this share of the threshold. */
    private static final double TOLERATED = 0.1;

    private final double top;
    private final RecentForecasts predictions;
    private final RecentForecasts audited;
    private RiskSeries audit;

    /** For how many predictions in a row the estimate has been above the threshold. */
    private long above;

    /** Takes the settings of a series with a bounded loss. */
    public Outlook(SeriesSettings series) {
        top = series.range().max();
        predictions = new RecentForecasts(Math.min(series.window(), LONGEST_RANGE));
        audited = new RecentForecasts(series.window());
        audit = new RiskSeries(SeriesSettings.builder(new LossRange.Bounded(1))
                .delta(series.delta())
                .window(series.window())
                .build());
    }

    /** Takes a new prediction. Returns whether the estimate is then above the threshold. */
    public boolean predicted(Forecast forecast, @Nullable Double threshold) {
        predictions.add(inRange(forecast));
        above = threshold != null && predictions.risk() > threshold ? above + 1 : 0;
        return above > 0;
    }

    public boolean hasBeenAboveForABlock() {
        return above >= block();
    }

    public int block() {
        return predictions.block;
    }

    /** Takes what came of a prediction, beside the forecast that was fixed before. */
    public void labelled(Forecast fixed, Forecast outcome) {
        Forecast forecast = inRange(fixed);
        double rate = audited.conditions() > 0 ? audited.risk() : 0;
        double error = outcome.loss() - forecast.loss() - rate * (outcome.condition() - forecast.condition());
        audit.add(Math.max(0, Math.min(1, (error / top + 1) / 2)));
        audited.add(forecast);
    }

    /** Cells in the configuration may have been learned under another loss. */
    private Forecast inRange(Forecast forecast) {
        double most = top * forecast.condition();
        return forecast.loss() > most ? new Forecast(most, forecast.condition()) : forecast;
    }

    public OutlookReport report(@Nullable Double threshold) {
        double unit = audited.conditions() > 0 ? top * (double) audited.n() / audited.conditions() : Double.NaN;
        double lower = Math.max(-top, unit * (2 * audit.recentLower() - 1));
        double upper = Math.min(top, unit * (2 * audit.recentUpper() - 1));
        boolean off = threshold != null && Math.max(lower, -upper) > TOLERATED * threshold;
        return new OutlookReport(predictions.risk(), predictions.n(), Math.min(lower, top), Math.max(upper, -top), off);
    }

    @Override
    public void save(StateWriter out) {
        predictions.save(out.whole(above));
        audited.save(out);
        out.embedded(RiskSeries.MOST_BYTES, audit::save);
    }

    @Override
    public void load(StateReader in) {
        above = in.whole();
        predictions.load(in);
        audited.load(in);
        audit = RiskSeries.load(audit.settings(), in.embedded());
    }
}
