package dev.ville.bounds;

import java.nio.ByteBuffer;

/**
 * The sums of one sequence of losses: S, S₂, V = Σ (ℓ − c)², which estimates [M], and P = Σ v, which estimates ⟨M⟩.
 *
 * <p>The centre c and the spread v are moving averages that take in a loss only after it has been measured against
 * them. A centre that had seen the loss would void the {@code bernstein} bound.
 */
final class Moments {
    private static final int MEMORY = 1024;

    private final RunningSum total = new RunningSum();
    private final RunningSum squares = new RunningSum();
    private final RunningSum quadratic = new RunningSum();
    private final RunningSum predictable = new RunningSum();
    private long n;
    private double centre;
    private double spread;

    Moments(double firstCentre) {
        centre = firstCentre;
        spread = firstCentre * firstCentre;
    }

    /** Returns what the loss added to V. */
    double add(double loss) {
        double deviation = (loss - centre) * (loss - centre);
        n++;
        total.add(loss);
        squares.add(loss * loss);
        quadratic.add(deviation);
        predictable.add(spread);
        double memory = (double) Math.min(n + 1, MEMORY);
        centre += (loss - centre) / memory;
        spread += (deviation - spread) / memory;
        return deviation;
    }

    long n() {
        return n;
    }

    double total() {
        return total.value();
    }

    double squares() {
        return squares.value();
    }

    double quadraticVariation() {
        return quadratic.value();
    }

    double predictableVariation() {
        return predictable.value();
    }

    void save(ByteBuffer out) {
        out.putLong(n).putDouble(centre).putDouble(spread);
        total.save(out);
        squares.save(out);
        quadratic.save(out);
        predictable.save(out);
    }

    void load(ByteBuffer in) {
        n = in.getLong();
        centre = in.getDouble();
        spread = in.getDouble();
        total.load(in);
        squares.load(in);
        quadratic.load(in);
        predictable.load(in);
    }
}
