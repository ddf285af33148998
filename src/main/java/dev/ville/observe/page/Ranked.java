package dev.ville.observe.page;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ville.codec.Json;
import dev.ville.report.Alert;
import dev.ville.report.Figures;
import dev.ville.report.Standing;
import dev.ville.report.Verdict;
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
            .thenComparingDouble(each -> -each.strain())
            .thenComparing(Ranked::name);

    static Ranked segment(Standing standing, boolean stale) {
        return new Ranked(standing, stale, 0, 0);
    }

    String name() {
        return standing.name();
    }

    /** What a reader is told. */
    Verdict condition() {
        return standing.condition().unlessStale(stale);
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
        return switch (condition()) {
            case BREACHED, STALE, UNREADABLE -> 2;
            case DOUBTFUL, UNCERTIFIED -> 3;
            case WARMING_UP -> calm ? 5 : 4;
            case NO_THRESHOLD -> calm ? 6 : 4;
            case CERTIFIED -> calm ? 7 : 4;
        };
    }

    /** The observed risk, in thresholds. */
    private double strain() {
        double ratio = standing.mean() / standing.threshold();
        return Double.isNaN(ratio) ? 0 : ratio;
    }

    @Override
    public int compareTo(Ranked other) {
        return WORST_FIRST.compare(this, other);
    }

    ObjectNode json() {
        ObjectNode row = Json.MAPPER.createObjectNode().put("name", name()).put("n", standing.n());
        row.set("lower", Documents.brief(standing.lower(), Figures::lower));
        row.set("mean", Documents.brief(standing.mean(), Figures::plain));
        row.set("upper", Documents.brief(standing.upper(), Figures::upper));
        row.set("threshold", Documents.brief(standing.threshold(), Figures::exact));
        if (standing.clipped()) {
            row.put("clipped", true);
        }
        if (!standing.firing().isEmpty()) {
            standing.firing().stream().map(Alert.Kind::label).forEach(row.putArray("firing")::add);
        }
        row.put("state", condition().label());
        if (stale) {
            row.put("was", standing.condition().label());
        }
        if (breaches > 0) {
            row.put("breaches", breaches);
        }
        return breachedSegments == 0 ? row : row.put("breached_segments", breachedSegments);
    }
}
