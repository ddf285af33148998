package dev.ville.engine.holes;

import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Holes that wait with a prediction, and count anew when it does. Labels may come weeks later: holes that only counted when
 * they were found would have left the recent range by the time that their neighbours enter it.
 *
 * @param bySeries by a key that tells the prediction's series apart: of all samples, of its segment and of its version, for
 *     each metric
 */
public record Carried(Map<String, List<Lot>> bySeries) {
    public static final Carried NONE = new Carried(Map.of());

    public static Carried of(String series, List<Lot> lots) {
        return lots.isEmpty() ? NONE : new Carried(Map.of(series, lots));
    }

    public boolean isEmpty() {
        return bySeries.isEmpty();
    }

    public List<Lot> in(String series) {
        return bySeries.getOrDefault(series, List.of());
    }

    /** Each repeat of a waiting id may add a hole, so like ones are joined. */
    public Carried plus(Carried other) {
        if (isEmpty() || other.isEmpty()) {
            return isEmpty() ? other : this;
        }
        Map<String, List<Lot>> both = new TreeMap<>(bySeries);
        other.bySeries.forEach((series, lots) -> both.merge(series, lots, Carried::joined));
        return new Carried(both);
    }

    private static List<Lot> joined(List<Lot> first, List<Lot> second) {
        Map<Lot.Key, Lot> lots = new LinkedHashMap<>();
        Stream.concat(first.stream(), second.stream()).forEach(lot -> lots.merge(lot.key(), lot, Lot::plus));
        return List.copyOf(lots.values());
    }

    public void save(StateWriter out) {
        out.map(bySeries, lots -> out.list(lots, lot -> lot.save(out)));
    }

    public static Carried load(StateReader in) {
        return new Carried(in.map(() -> in.list(() -> Lot.load(in))));
    }
}
