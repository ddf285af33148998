package dev.ville.engine.holes;

import dev.ville.bounds.RiskSeries;
import dev.ville.report.Hole;
import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import dev.ville.state.Stored;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A series' holes, by the block in which they lie. They leave the recent range with that block. */
public final class Holes implements Stored {
    /** From when a hole grows old. */
    public enum Ageing {
        FROM_NOW,
        /** It is the newest thing known until a prediction follows it, which then {@linkplain Carried carries} it. */
        FROM_NEXT_PREDICTION
    }

    private static final long UNTIL_NEXT_PREDICTION = Long.MAX_VALUE;

    private final Supplier<RiskSeries> series;
    private final Map<Lot.Key, Lot> lots = new LinkedHashMap<>(0);

    /** How many labelled records still lack their prediction, in the recent range or before it. */
    private long orphans;

    /** These follow from the above. */
    private long firstBlock;

    private boolean anyTrailing;
    private @Nullable Shares shares;

    private record Shares(Charges own, Charges ofAnySegment, Charges ofAnyModel, Charges ofAnyVersion) {}

    public Holes(Supplier<RiskSeries> series) {
        this.series = series;
    }

    /** Returns the hole as it was entered. */
    public Lot add(Gap gap, Ageing ageing) {
        boolean known = !Double.isNaN(gap.loss());
        var lot = new Lot(new Lot.Key(block(ageing), gap.kind(), known, gap.reach()), 1, known ? gap.loss() : 0);
        orphans += gap.kind() == Hole.ORPHAN ? 1 : 0;
        put(lot);
        return lot;
    }

    /** Takes so many holes of the series' own, whose losses are not known. */
    public void addUnknown(Hole kind, long count, Ageing ageing) {
        if (count > 0) {
            put(new Lot(new Lot.Key(block(ageing), kind, false, Gap.Reach.OWN), count, 0));
        }
    }

    private long block(Ageing ageing) {
        return ageing == Ageing.FROM_NOW ? currentBlock(series.get()) : UNTIL_NEXT_PREDICTION;
    }

    private void put(Lot lot) {
        lots.merge(lot.key(), lot, Lot::plus);
        anyTrailing |= lot.key().block() == UNTIL_NEXT_PREDICTION;
        shares = null;
    }

    private void remove(Lot lot) {
        lots.computeIfPresent(
                lot.key(),
                (key, held) -> held.count() <= lot.count()
                        ? null
                        : new Lot(key, held.count() - lot.count(), Math.max(0, held.total() - lot.total())));
        shares = null;
    }

    /** Whether {@link #pickUp} would find any. */
    public boolean awaitPrediction() {
        return anyTrailing;
    }

    /** A prediction has come. Returns the holes that waited for one. */
    public List<Lot> pickUp() {
        if (!anyTrailing) {
            return List.of();
        }
        anyTrailing = false;
        List<Lot> trailing = lots.values().stream()
                .filter(lot -> lot.key().block() == UNTIL_NEXT_PREDICTION)
                .toList();
        List<Lot> placed =
                trailing.stream().map(lot -> lot.in(currentBlock(series.get()))).toList();
        trailing.forEach(this::remove);
        placed.forEach(this::put);
        return placed;
    }

    /** Moves holes to the present, whether or not they are still in the recent range. */
    public void renew(List<Lot> carried) {
        for (Lot lot : carried) {
            remove(lot);
            long count = lot.key().kind() == Hole.ORPHAN ? Math.min(lot.count(), orphans) : lot.count();
            if (count > 0) {
                put(new Lot(lot.key().in(currentBlock(series.get())), count, lot.total()));
            }
        }
    }

    /** A labelled record's prediction has come after all. */
    public void closeOrphan() {
        orphans = Math.max(0, orphans - 1);
        lots.keySet().stream()
                .filter(key -> key.kind() == Hole.ORPHAN)
                .max(Comparator.comparingLong(Lot.Key::block))
                .ifPresent(key -> remove(new Lot(key, 1, 0)));
    }

    public void clear() {
        lots.clear();
        orphans = 0;
        firstBlock = 0;
        anyTrailing = false;
        shares = null;
    }

    /** Those of the recent range that the series itself lacks. */
    public Charges own() {
        return lots.isEmpty() ? Charges.NONE : shares().own();
    }

    public Charges ofAnySegment() {
        return lots.isEmpty() ? Charges.NONE : shares().ofAnySegment();
    }

    public Charges ofAnyModel() {
        return lots.isEmpty() ? Charges.NONE : shares().ofAnyModel();
    }

    public Charges ofAnyVersion() {
        return lots.isEmpty() ? Charges.NONE : shares().ofAnyVersion();
    }

    private Shares shares() {
        forgetOld();
        if (shares == null) {
            shares = new Shares(
                    Charges.of(reaching(Gap.Reach::own)),
                    Charges.of(reaching(Gap.Reach::anySegment)),
                    // One model's loss says nothing of another's.
                    Charges.of(reaching(Gap.Reach::anyModel)).withLossesUnknown(),
                    Charges.of(reaching(Gap.Reach::anyVersion)));
        }
        return shares;
    }

    private List<Lot> reaching(Predicate<Gap.Reach> wanted) {
        return lots.values().stream()
                .filter(lot -> wanted.test(lot.key().reach()))
                .toList();
    }

    private void forgetOld() {
        long first = firstBlock(series.get());
        if (first != firstBlock) {
            firstBlock = first;
            lots.keySet().removeIf(key -> key.block() < first);
            shares = null;
        }
    }

    public static long currentBlock(RiskSeries series) {
        return series.n() / series.settings().block();
    }

    public static long firstBlock(RiskSeries series) {
        return (series.n() - series.recentN()) / series.settings().block();
    }

    @Override
    public void save(StateWriter out) {
        forgetOld();
        out.whole(orphans).list(lots.values(), lot -> lot.save(out));
    }

    @Override
    public void load(StateReader in) {
        orphans = in.whole();
        in.each(() -> put(Lot.load(in)));
    }
}
