package dev.ville.engine.trial;

import dev.ville.bounds.LifetimeBound;
import dev.ville.bounds.LossRange;
import dev.ville.bounds.RiskSeries;
import dev.ville.bounds.Shares;
import dev.ville.engine.series.Pair;
import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import dev.ville.state.Stored;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/**
 * A posterior against each version of the served model alone. A lead over one that has been replaced says nothing of the one
 * that serves now. The k-th version that it meets takes share(k, 10) of the posterior's δ.
 */
final class VersionPairs implements Stored {
    private static final int MOST = 16;

    private record Against(long place, LifetimeBound bound) {}

    private final double delta;

    /** From the one that has gone longest without a sample. */
    private final Map<String, Against> versions = new LinkedHashMap<>(0);

    private long met;

    VersionPairs(double delta) {
        this.delta = delta;
    }

    boolean isInUse() {
        return met > 0;
    }

    void add(String version, double paired) {
        Against against = versions.remove(version);
        against = against == null ? start(met++) : against;
        against.bound().add(paired);
        versions.put(version, against);
        if (versions.size() > MOST) {
            versions.remove(versions.keySet().iterator().next());
        }
    }

    private Against start(long place) {
        return new Against(place, new LifetimeBound(new LossRange.Bounded(1), delta * Shares.share(place, 10)));
    }

    /** The pair with the served model has {@code compared} samples, and speaks for a version that made them all. */
    boolean beatsEach(Set<String> serving, long compared) {
        return serving.stream()
                .map(versions::get)
                .allMatch(against -> against != null
                        && (against.bound().n() == compared || against.bound().upper() < Pair.EQUAL));
    }

    @Override
    public void save(StateWriter out) {
        out.whole(met)
                .list(
                        versions.entrySet(),
                        each -> out.text(each.getKey())
                                .whole(each.getValue().place())
                                .embedded(RiskSeries.MOST_BYTES, each.getValue().bound()::save));
    }

    @Override
    public void load(StateReader in) {
        met = in.whole();
        in.each(() -> {
            String version = in.text();
            Against against = start(in.whole());
            against.bound().load(in.embedded());
            versions.put(version, against);
        });
    }
}
