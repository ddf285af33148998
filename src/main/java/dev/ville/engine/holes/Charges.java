package dev.ville.engine.holes;

import dev.ville.bounds.RiskSeries;
import dev.ville.bounds.SeriesSettings;
import dev.ville.report.Hole;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The holes of a recent range, and the risk that they leave possible. With u holes that are charged H in all, that is
 * (n · risk + H) / (n + u). A hole is charged its loss where that is known, and else the top loss. Immutable.
 */
public final class Charges {
    public static final Charges NONE = of(List.of());

    /** An unbounded loss has no top, so this many thresholds stand in for it. */
    private static final int TOP_IN_THRESHOLDS = 20;

    /** Some holes: how many, how many of them have no known loss, and the sum of the known ones. */
    private record Sum(long count, long unknown, double total) {
        static final Sum ZERO = new Sum(0, 0, 0);

        Sum plus(Sum other) {
            return new Sum(count + other.count, unknown + other.unknown, total + other.total);
        }

        double risk(long n, double risk, double top) {
            return ((double) n * risk + total + (double) unknown * top) / (double) (n + count);
        }
    }

    private final Map<Hole, Sum> byKind;

    /** All but those under an id that was counted. */
    private final Sum plain;

    private Charges(Map<Hole, Sum> byKind) {
        this.byKind = byKind;
        plain = byKind.entrySet().stream()
                .filter(each -> each.getKey() != Hole.REUSED_ID && each.getKey() != Hole.REPEAT)
                .map(Map.Entry::getValue)
                .reduce(Sum.ZERO, Sum::plus);
    }

    static Charges of(List<Lot> lots) {
        Map<Hole, Sum> byKind = new EnumMap<>(Hole.class);
        for (Lot lot : lots) {
            byKind.merge(
                    lot.key().kind(),
                    new Sum(lot.count(), lot.key().known() ? 0 : lot.count(), lot.total()),
                    Sum::plus);
        }
        return new Charges(byKind);
    }

    /** So many holes of unknown loss. */
    public static Charges unknown(Hole kind, long count) {
        return count == 0 ? NONE : new Charges(Map.of(kind, new Sum(count, count, 0)));
    }

    Charges withLossesUnknown() {
        Map<Hole, Sum> unknown = new EnumMap<>(Hole.class);
        byKind.forEach((kind, sum) -> unknown.put(kind, new Sum(sum.count(), sum.count(), 0)));
        return new Charges(unknown);
    }

    public Charges plus(Charges other) {
        if (other.byKind.isEmpty() || byKind.isEmpty()) {
            return byKind.isEmpty() ? other : this;
        }
        Map<Hole, Sum> both = new EnumMap<>(byKind);
        other.byKind.forEach((kind, sum) -> both.merge(kind, sum, Sum::plus));
        return new Charges(both);
    }

    public long count() {
        return plain.count() + sum(Hole.REUSED_ID).count();
    }

    /** Those whose sample did count, with a label that turned out wrong. */
    public long replaced() {
        return count(Hole.CONTRADICTED) + count(Hole.CORRECTED);
    }

    public Map<Hole, Long> counts() {
        Map<Hole, Long> counts = new EnumMap<>(Hole.class);
        byKind.forEach((kind, sum) -> counts.put(kind, sum.count()));
        counts.remove(Hole.REPEAT);
        return counts;
    }

    public long count(Hole kind) {
        return sum(kind).count();
    }

    public boolean has(Hole kind) {
        return byKind.containsKey(kind);
    }

    private Sum sum(Hole kind) {
        return byKind.getOrDefault(kind, Sum.ZERO);
    }

    /** The most that the series' recent risk may be with the holes, if it is {@code risk} without them. */
    public double added(RiskSeries series, double risk) {
        if (count() == 0) {
            return risk;
        }
        long n = series.recentN();
        double top = top(series.settings());
        // Holes that are known to cost little must not cover for those that may cost much.
        double ofUnknown = new Sum(plain.unknown(), plain.unknown(), 0).risk(n, risk, top);
        // Predictions that differ from their id's first are mostly wrong where that was right, so repeats count beside
        // them.
        // Repeats alone raise no doubt, since one error may be delivered any number of times.
        Sum reused = plain.plus(sum(Hole.REUSED_ID));
        double ofReused = Math.min(
                reused.risk(n, risk, top), reused.plus(sum(Hole.REPEAT)).risk(n, risk, top));
        return Math.max(plain.risk(n, risk, top), Math.max(ofUnknown, ofReused));
    }

    /** What a hole of unknown loss is charged. */
    public static double top(SeriesSettings settings) {
        double max = settings.range().max();
        return Double.isFinite(max)
                ? max
                : TOP_IN_THRESHOLDS * Objects.requireNonNullElse(settings.threshold(), Double.NaN);
    }
}
