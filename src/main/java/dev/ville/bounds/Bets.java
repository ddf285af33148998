package dev.ville.bounds;

import java.util.Arrays;
import java.util.stream.IntStream;

/** The fixed grid that every mixture averages over, smallest first. Choosing from it costs ln 16. */
final class Bets {
    static final int COUNT = 16;
    static final double LOG_COUNT = Math.log(COUNT);

    /** η = 2⁻¹³ … 2². */
    static final double[] RATES =
            IntStream.range(0, COUNT).mapToDouble(k -> Math.scalb(1.0, k - 13)).toArray();

    /** b = η / (1 + η), the part of its wealth that a bet stakes. */
    static final double[] FRACTIONS =
            Arrays.stream(RATES).map(rate -> rate / (1 + rate)).toArray();

    private Bets() {}
}
