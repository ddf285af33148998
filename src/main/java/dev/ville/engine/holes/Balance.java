package dev.ville.engine.holes;

import dev.ville.bounds.RiskSeries;
import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import dev.ville.state.Stored;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * In order of arrival a real label counts at once, and a default label only when its wait ends. In steady traffic the recent
 * range still holds the two kinds in their true proportion. After a batch it holds default labels alone, and the errors that
 * real labels showed have left it. This finds how many labelled samples the range is short of.
 */
public final class Balance implements Stored {
    private static final class Block {
        long defaulted;

        /** The labelled samples among those, in order of prediction, and their losses. */
        long passed;

        double total;
    }

    private final Supplier<RiskSeries> series;
    private final NavigableMap<Long, Block> blocks = new TreeMap<>();

    public Balance(Supplier<RiskSeries> series) {
        this.series = series;
    }

    /** The next sample has the default label. */
    public void defaulted() {
        current().defaulted++;
    }

    /** The waits have ended up to a labelled sample with this loss. */
    public void passed(double loss) {
        Block block = current();
        block.passed++;
        block.total += loss;
    }

    private Block current() {
        blocks.headMap(Holes.firstBlock(series.get())).clear();
        return blocks.computeIfAbsent(Holes.currentBlock(series.get()), unused -> new Block());
    }

    /** The labelled samples that belong with the recent range's default labels, beyond those that it holds. */
    public Extra lacking() {
        if (blocks.isEmpty()) {
            return Extra.NONE;
        }
        long defaulted = 0;
        long passed = 0;
        double total = 0;
        for (Block block : blocks.tailMap(Holes.firstBlock(series.get())).values()) {
            defaulted += block.defaulted;
            passed += block.passed;
            total += block.total;
        }
        long count = passed - Math.max(0, series.get().recentN() - defaulted);
        return count <= 0 || defaulted == 0
                ? Extra.NONE
                : new Extra(count, total * (double) count / (double) passed, (double) count);
    }

    public void clear() {
        blocks.clear();
    }

    @Override
    public void save(StateWriter out) {
        out.list(
                blocks.entrySet(),
                each -> out.whole(each.getKey())
                        .whole(each.getValue().defaulted)
                        .whole(each.getValue().passed)
                        .number(each.getValue().total));
    }

    @Override
    public void load(StateReader in) {
        in.each(() -> {
            var block = new Block();
            blocks.put(in.whole(), block);
            block.defaulted = in.whole();
            block.passed = in.whole();
            block.total = in.number();
        });
    }
}
