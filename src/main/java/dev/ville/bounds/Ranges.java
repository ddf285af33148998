package dev.ville.bounds;

import java.nio.ByteBuffer;

/** One set of sums: the lifetime's and the recent range's. */
final class Ranges {
    /** The largest block has 2·10⁸ terms, so its plain sum is off by less than 3·10⁻⁸ of itself. */
    private static final double ROUNDING = 1e-6;

    final Lifetime lifetime;
    final RecentRange recent;

    private final SeriesSettings settings;
    private final Family family;

    Ranges(SeriesSettings settings, Family family) {
        this.settings = settings;
        this.family = family;
        lifetime = new Lifetime(settings.range(), family);
        recent = new RecentRange(settings.block());
    }

    void add(double loss) {
        double deviation = lifetime.add(loss);
        recent.add(loss / family.unit(), family.capped(loss), deviation);
    }

    /** Takes a 0 in the place of a loss that is missing. */
    void addMissing() {
        recent.expectMissing();
        add(0);
    }

    /** Takes a 0 that does not move the recent range on. */
    void addExtraZero() {
        recent.addExtraZero(lifetime.add(0));
    }

    /** For sums that have no extra zeros. */
    Ranges copy() {
        var bytes = ByteBuffer.allocate(RiskSeries.MOST_BYTES);
        save(bytes);
        var copy = new Ranges(settings, family);
        copy.load(bytes.flip());
        return copy;
    }

    void save(ByteBuffer out) {
        lifetime.save(out);
        recent.save(out);
    }

    void load(ByteBuffer in) {
        lifetime.load(in);
        recent.load(lifetime.n(), in);
    }

    /** Reads sums that may have extra zeros, beside the series' n samples. */
    void load(long n, ByteBuffer in) {
        lifetime.load(in);
        recent.load(n, in);
    }

    /** Returns false if the sums cannot have been saved with this kind of range and this window. */
    boolean loadFormat1(ByteBuffer in) {
        lifetime.load(in);
        if (!recent.loadFormat1(lifetime.n(), family.bounded(), in)) {
            return false;
        }
        // Each sample before the recent range has added between 0 and 1.
        double earlier = lifetime.cappedTotal() - recent.cappedTotal();
        double slack = ROUNDING * lifetime.cappedTotal();
        return earlier >= -slack && earlier <= (double) (lifetime.n() - recent.n()) + slack;
    }
}
