package dev.ville.certify;

import dev.ville.bounds.Claim;
import dev.ville.bounds.RiskSeries;
import dev.ville.bounds.SeriesSettings;
import dev.ville.model.loss.LimitedLoss;
import dev.ville.model.posterior.Scorer;
import dev.ville.report.result.Audit;
import dev.ville.report.result.Certified;

/** Adds up rows' scores, one group after another. A group is one sample, whose loss is the mean of its rows'. */
final class LossTally {
    private final LimitedLoss limits;
    private final boolean clipped;
    private final double unit;
    private final RiskSeries series;
    private int groups;
    private int rows;
    private double groupRisk;
    private double risk;
    private double rowRisk;
    private double squares;
    private double deployed;
    private double unclipped;
    private int clippedRows;
    private double clippedDraws;
    private int aboveMaxLoss;
    private int unknownRows;

    LossTally(LimitedLoss limits, double delta) {
        this.limits = limits;
        clipped = Certified.clip(limits.settings()) != null;
        unit = Claim.unit(limits.range());
        series = new RiskSeries(
                SeriesSettings.builder(limits.range()).delta(delta).build());
    }

    /**
     * Takes one row of a group of {@code size}.
     *
     * @param predictable whether the model can give the row's label at all; if not, only the cut keeps its loss finite
     */
    void add(Scorer.Scores scores, boolean predictable, int size) {
        double top = limits.range().max();
        int draws = scores.losses().length;
        double sum = 0;
        for (double loss : scores.losses()) {
            sum += loss / unit;
            squares += (loss / unit) * (loss / unit) / draws / size;
        }
        clippedDraws += scores.atTop();
        rows++;
        unknownRows += predictable ? 0 : 1;
        rowRisk += sum / draws;
        groupRisk += sum / draws / size;
        deployed += limits.capped(scores.deployed()) / size;
        double whole = predictable && !Double.isNaN(scores.deployed()) ? scores.deployed() : Double.POSITIVE_INFINITY;
        unclipped += whole / size;
        clippedRows += clipped && whole > top ? 1 : 0;
        Double maxLoss = limits.settings().maxLoss();
        aboveMaxLoss += maxLoss != null && whole > maxLoss ? 1 : 0;
    }

    void endGroup() {
        series.add(limits.capped(unit * groupRisk));
        groups++;
        risk += groupRisk;
        groupRisk = 0;
    }

    int rows() {
        return rows;
    }

    Audit.Losses losses() {
        return new Audit.Losses(
                groups,
                rows,
                unit * (risk / groups),
                unit * (rowRisk / rows),
                series.lower(),
                unit * Math.sqrt(squares / groups),
                deployed / groups,
                unclipped / groups,
                clippedRows,
                clippedDraws / rows,
                aboveMaxLoss,
                unknownRows);
    }
}
