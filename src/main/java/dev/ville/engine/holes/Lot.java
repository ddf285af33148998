package dev.ville.engine.holes;

import dev.ville.report.Hole;
import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;

/**
 * Like holes of one block of a series.
 *
 * @param total the sum of their losses, if they are known
 */
public record Lot(Key key, long count, double total) {

    /** What holes must share to be kept as one lot. */
    public record Key(long block, Hole kind, boolean known, Gap.Reach reach) {
        Key in(long otherBlock) {
            return new Key(otherBlock, kind, known, reach);
        }
    }

    Lot in(long block) {
        return new Lot(key.in(block), count, total);
    }

    Lot plus(Lot other) {
        return new Lot(key, count + other.count, total + other.total);
    }

    void save(StateWriter out) {
        Gap.Reach reach = key.reach();
        out.whole(key.block()).text(key.kind().name()).flag(key.known());
        out.flag(reach.own()).flag(reach.anySegment()).flag(reach.anyModel()).flag(reach.anyVersion());
        out.whole(count).number(total);
    }

    static Lot load(StateReader in) {
        var key = new Key(
                in.whole(),
                in.constant(Hole.class),
                in.flag(),
                new Gap.Reach(in.flag(), in.flag(), in.flag(), in.flag()));
        return new Lot(key, in.whole(), in.number());
    }
}
