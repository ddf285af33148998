package dev.ville.observe.page;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Comparator;

/**
 * A series' place in a list, worst first.
 *
 * @param stale for a segment, whether its monitor is
 * @param breaches how many it and its segments ever had; counted in a report, which is about the past, and 0 elsewhere
 */
record Ranked(Standing standing, boolean stale, int breachedSegments, int breaches) implements Comparable<Ranked> {
    private static final Comparator<Ranked> WORST_FIRST = Comparator.comparingInt(Ranked::rank)
            .thenComparingInt(each -> -each.breaches())
            .thenComparingDouble(each -> -each.standing().strain())
            .thenComparing(Ranked::name);

    static Ranked segment(Standing standing, boolean stale) {
        return new Ranked(standing, stale, 0, 0);
    }

    String name() {
        return standing.name();
    }

    /** What a reader is told. */
    String state() {
        return stale ? "stale" : standing.state();
    }

    /** A breach that has gone quiet is still the first thing to look at. */
    private int rank() {
        if (standing.isBreached()) {
            return 0;
        }
        if (breachedSegments > 0) {
            return 1;
        }
        boolean calm = standing.firing().isEmpty() && breaches == 0;
        return switch (state()) {
            case "uncertified" -> 3;
            case "warming_up" -> calm ? 5 : 4;
            case "no_threshold" -> calm ? 6 : 4;
            case "certified" -> calm ? 7 : 4;
            default -> 2;
        };
    }

    @Override
    public int compareTo(Ranked other) {
        return WORST_FIRST.compare(this, other);
    }

    ObjectNode json() {
        ObjectNode row = standing.json().put("state", state());
        if (stale) {
            row.put("was", standing.state());
        }
        if (breaches > 0) {
            row.put("breaches", breaches);
        }
        return breachedSegments == 0 ? row : row.put("breached_segments", breachedSegments);
    }
}
