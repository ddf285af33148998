package dev.ville.observe.page;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Comparator;

/** A series' place in a list, worst first. A segment is stale when its monitor is. */
record Ranked(Standing standing, boolean stale, int breachedSegments) implements Comparable<Ranked> {
    private static final Comparator<Ranked> WORST_FIRST = Comparator.comparingInt(Ranked::rank)
            .thenComparingDouble(each -> -each.standing().strain())
            .thenComparing(Ranked::name);

    String name() {
        return standing.name();
    }

    /** What a reader is told. */
    String state() {
        return stale ? "stale" : standing.state();
    }

    /** A breach that has gone quiet is still the first thing to look at. */
    int rank() {
        if (standing.isBreached()) {
            return 0;
        }
        if (breachedSegments > 0) {
            return 1;
        }
        return switch (state()) {
            case "uncertified" -> 3;
            case "warming_up" -> standing.firing().isEmpty() ? 5 : 4;
            case "no_threshold" -> standing.firing().isEmpty() ? 6 : 4;
            case "certified" -> standing.firing().isEmpty() ? 7 : 4;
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
        return breachedSegments == 0 ? row : row.put("breached_segments", breachedSegments);
    }
}
