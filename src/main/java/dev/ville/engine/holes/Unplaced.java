package dev.ville.engine.holes;

import dev.ville.report.Hole;
import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import dev.ville.state.Stored;
import java.util.EnumMap;
import java.util.Map;

/**
 * A count of the holes whose version cannot be told. The monitor counts all, and each version those that it has been charged.
 *
 * <p>A canary's recent range lasts many times as long as its monitor's, so it cannot go by the monitor's recent holes. It makes
 * its own every such hole that falls between two of its predictions or samples.
 */
public final class Unplaced implements Stored {
    private final Map<Holes.Ageing, Long> counts = new EnumMap<>(Holes.Ageing.class);

    public void add(Holes.Ageing ageing) {
        counts.merge(ageing, 1L, Long::sum);
    }

    private long count(Holes.Ageing ageing) {
        return counts.getOrDefault(ageing, 0L);
    }

    public long total() {
        return count(Holes.Ageing.FROM_NOW) + count(Holes.Ageing.FROM_NEXT_PREDICTION);
    }

    /** For a version that begins now. */
    public Unplaced copy() {
        var copy = new Unplaced();
        copy.counts.putAll(counts);
        return copy;
    }

    /** Enters those of {@code all} that age in this way, and that the version has not been charged, among its holes. */
    public void charge(Unplaced all, Holes.Ageing ageing, Holes holes) {
        if (all.count(ageing) > count(ageing)) {
            holes.addUnknown(Hole.UNPLACED, all.count(ageing) - count(ageing), ageing);
            counts.put(ageing, all.count(ageing));
        }
    }

    @Override
    public void save(StateWriter out) {
        out.whole(count(Holes.Ageing.FROM_NOW)).whole(count(Holes.Ageing.FROM_NEXT_PREDICTION));
    }

    @Override
    public void load(StateReader in) {
        counts.put(Holes.Ageing.FROM_NOW, in.whole());
        counts.put(Holes.Ageing.FROM_NEXT_PREDICTION, in.whole());
    }
}
