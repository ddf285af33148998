package dev.ville.model.posterior;

import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.core.source64.SplitMix64;
import org.apache.commons.rng.core.source64.XoRoShiRo128PlusPlus;

/** Random numbers that depend on named things alone, so that work done again gives the same result. */
public final class Seeds {
    /** Each purpose has streams of its own: a certificate's draws must be independent of training's. */
    public enum Purpose {
        PRIOR,
        POSTERIOR,
        SCORING,
        SPLIT,
        DRAW
    }

    private Seeds() {}

    public static long of(Purpose purpose, String name, long... numbers) {
        long seed = purpose.name().hashCode();
        for (int i = 0; i < name.length(); i++) {
            seed = mix(seed, name.charAt(i));
        }
        for (long number : numbers) {
            seed = mix(seed, number);
        }
        return seed;
    }

    /** The seed's stream number {@code index}. */
    public static UniformRandomProvider stream(long seed, long index) {
        var source = new SplitMix64(mix(seed, index));
        return new XoRoShiRo128PlusPlus(source.nextLong(), source.nextLong());
    }

    private static long mix(long seed, long number) {
        return new SplitMix64(new SplitMix64(seed).nextLong() ^ number).nextLong();
    }
}
