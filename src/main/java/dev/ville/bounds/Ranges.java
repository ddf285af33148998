package dev.ville.bounds;

import java.nio.ByteBuffer;

/** One set of sums: the lifetime's and the recent range's. */
final class Ranges {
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
        recent.load(in);
    }
}
