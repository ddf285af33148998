package dev.ville.engine.series;

import dev.ville.bounds.LossRange;
import dev.ville.bounds.RiskSeries;
import dev.ville.engine.holes.Holes;
import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import dev.ville.state.Stored;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * How much loss the clip has cut off in a series' recent range. A clip that was chosen to leave a healthy model's losses nearly
 * whole can hide any number of huge ones later, and bounds on the clipped loss cannot show that.
 */
final class CutOff implements Stored {
    /** By block. */
    private final NavigableMap<Long, Double> totals = new TreeMap<>();

    /** Takes what is cut off the loss that the series is about to take. */
    void add(double excess, RiskSeries series) {
        totals.headMap(Holes.firstBlock(series)).clear();
        totals.merge(Holes.currentBlock(series), Math.min(excess, LossRange.LARGEST_LOSS), Double::sum);
    }

    /** For each recent sample. */
    double mean(RiskSeries series) {
        double total = 0;
        for (double each : totals.tailMap(Holes.firstBlock(series)).values()) {
            total += each;
        }
        return total / (double) series.recentN();
    }

    boolean isEmpty() {
        return totals.isEmpty();
    }

    @Override
    public void save(StateWriter out) {
        out.list(totals.entrySet(), each -> out.whole(each.getKey()).number(each.getValue()));
    }

    @Override
    public void load(StateReader in) {
        in.each(() -> totals.put(in.whole(), in.number()));
    }
}
