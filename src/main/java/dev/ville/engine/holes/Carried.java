package dev.ville.engine.holes;

import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Holes that wait with a prediction, and count anew when it does. Labels may come weeks later: holes that only counted when
 * they were found would have left the recent range by the time that their neighbours enter it.
 *
 * @param ofSegment of the prediction's segment
 */
public record Carried(List<Lot> ofWhole, List<Lot> ofSegment) {
    public static final Carried NONE = new Carried(List.of(), List.of());

    public boolean isEmpty() {
        return ofWhole.isEmpty() && ofSegment.isEmpty();
    }

    /** Each repeat of a waiting id may add a hole, so like ones are joined. */
    public Carried plus(Carried other) {
        return new Carried(joined(ofWhole, other.ofWhole), joined(ofSegment, other.ofSegment));
    }

    private static List<Lot> joined(List<Lot> first, List<Lot> second) {
        Map<Lot.Key, Lot> lots = new LinkedHashMap<>();
        Stream.concat(first.stream(), second.stream()).forEach(lot -> lots.merge(lot.key(), lot, Lot::plus));
        return List.copyOf(lots.values());
    }

    public void save(StateWriter out) {
        out.list(ofWhole, lot -> lot.save(out)).list(ofSegment, lot -> lot.save(out));
    }

    public static Carried load(StateReader in) {
        return new Carried(in.list(() -> Lot.load(in)), in.list(() -> Lot.load(in)));
    }
}
