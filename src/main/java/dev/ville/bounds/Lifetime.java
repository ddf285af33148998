package dev.ville.bounds;

import java.nio.ByteBuffer;

/** The sums of all samples of a series. */
final class Lifetime extends Sums {
    private final LossRange range;
    private final Family family;
    private final Moments raw;
    private final Moments capped;

    Lifetime(LossRange range, Family family) {
        this.range = range;
        this.family = family;
        raw = new Moments(family.firstCentre());
        capped = family.bounded() ? raw : new Moments(0.5);
    }

    /** Returns what the loss added to {@link #cappedVariation}. */
    double add(double loss) {
        if (!range.admits(loss)) {
            throw new IllegalArgumentException("the loss " + loss + " lies outside " + range);
        }
        double deviation = raw.add(loss / family.unit());
        return family.bounded() ? deviation : capped.add(family.capped(loss));
    }

    @Override
    long n() {
        return raw.n();
    }

    @Override
    double total() {
        return raw.total();
    }

    @Override
    double squares() {
        return raw.squares();
    }

    @Override
    double cappedTotal() {
        return capped.total();
    }

    @Override
    double cappedVariation() {
        return capped.quadraticVariation();
    }

    double quadraticVariation() {
        return raw.quadraticVariation() * family.unit() * family.unit();
    }

    double predictableVariation() {
        return raw.predictableVariation() * family.unit() * family.unit();
    }

    void save(ByteBuffer out) {
        raw.save(out);
        if (!family.bounded()) {
            capped.save(out);
        }
    }

    void load(ByteBuffer in) {
        raw.load(in);
        if (!family.bounded()) {
            capped.load(in);
        }
    }
}
