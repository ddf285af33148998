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
 * @param timeliness for a segment, its monitor's
 * @param past counted in a report, which is about the past, and empty elsewhere
 */
record Ranked(Standing standing, Timeliness timeliness, int breachedSegments, Past past) implements Comparable<Ranked> {
    /** How many critical incidents a series and its segments ever had. */
    record Past(int breaches, int burns) {
        static final Past NONE = new Past(0, 0);

        int inAll() {
            return breaches + burns;
        }
    }

    private static final Comparator<Ranked> WORST_FIRST = Comparator.comparingInt(Ranked::rank)
            .thenComparingInt(each -> -each.past().inAll())
            .thenComparingDouble(each -> -each.strain())
            .thenComparing(Ranked::name);

    static Ranked segment(Standing standing, Timeliness ofMonitor) {
        return new Ranked(standing, ofMonitor, 0, Past.NONE);
    }

    String name() {
        return standing.name();
    }

    /** What a reader is told. */
    Verdict verdict() {
        return timeliness.applyTo(standing.verdict());
    }

    /** For programs that go by the state. Unlike the verdict, it is stale even where it was breached. */
    Verdict state() {
        return timeliness.stale() ? Verdict.STALE : standing.state();
    }

    /** A breach that has gone quiet is still the first thing to look at. */
    private int rank() {
        if (standing.isBreached()) {
            return 0;
        }
        if (breachedSegments > 0) {
            return 1;
        }
        boolean calm = standing.firing().isEmpty() && past.inAll() == 0;
        return switch (verdict()) {
            case BREACHED, STALE, UNREADABLE -> 2;
            case DOUBTFUL -> 3;
            case UNCERTIFIED -> 4;
            case WARMING_UP -> calm ? 6 : 5;
            case NO_THRESHOLD -> calm ? 7 : 5;
            case CERTIFIED -> calm ? 8 : 5;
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
        row.put("verdict", verdict().label()).put("state", state().label());
        if (timeliness.stale()) {
            row.put("was", standing.state().label());
        }
        if (timeliness.farBehind()) {
            row.put("far_behind", true);
        }
        putIfAny(row, "holes", standing.holes());
        putIfAny(row, "breaches", past.breaches());
        putIfAny(row, "burns", past.burns());
        putIfAny(row, "breached_segments", breachedSegments);
        return row;
    }

    private static void putIfAny(ObjectNode row, String field, long count) {
        if (count > 0) {
            row.put(field, count);
        }
    }
}
