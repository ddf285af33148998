package dev.ville.reference;

import dev.ville.bounds.LossRange;
import dev.ville.bounds.RiskSeries;
import dev.ville.config.MonitorSettings;
import dev.ville.report.BoundRecord;
import dev.ville.report.Count;
import dev.ville.report.MonitorStatus;
import dev.ville.report.result.Contrast;
import java.util.function.DoubleConsumer;

/** A second series on the losses of one of the engine's, for figures that the engine does not keep. */
final class Shadow implements DoubleConsumer {
    private final MonitorSettings settings;
    private final RiskSeries series;
    private final boolean withOverspend;
    private double largestOverspend;

    private Shadow(MonitorSettings settings, double share, boolean withOverspend) {
        this.settings = settings;
        this.withOverspend = withOverspend;
        series = new RiskSeries(settings.series().withShare(share));
    }

    /** For one side of a difference. */
    static Shadow atHalfDelta(MonitorSettings settings) {
        return new Shadow(settings, 0.5, false);
    }

    static Shadow ofOverspend(MonitorSettings settings) {
        return new Shadow(settings, 1, true);
    }

    @Override
    public void accept(double loss) {
        if (Double.isNaN(loss)) {
            series.addMissing();
        } else {
            series.add(settings.limitedLoss().capped(loss));
        }
        if (withOverspend && series.spike()) {
            largestOverspend = Math.max(largestOverspend, series.overspend());
        }
    }

    double largestOverspend() {
        return largestOverspend;
    }

    /** Ends the series. Without bounds if the engine's has other samples, as after a new epoch. */
    Contrast.Side side(BoundRecord figures, MonitorStatus monitor) {
        if (series.n() != figures.series().n()) {
            return new Contrast.Side(figures, Double.NaN, Double.NaN);
        }
        // A rate's series tells nobody of an unlabelled prediction that cannot be an error, and its lower bound counts
        // it.
        if (settings.labelsOrDefaults().worstCase()
                && settings.loss().isOneAgainstRest()
                && series.settings().range() instanceof LossRange.Binary) {
            for (long left = monitor.count(Count.UNLABELLED) - series.missing(); left > 0; left--) {
                series.addZeroOrNothing();
            }
        }
        return new Contrast.Side(figures, series.lower(), series.upper());
    }
}
