package dev.ville.train;

/** Training has reached numbers that are not finite. */
final class Diverged extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    private Diverged(String message) {
        super(message);
    }

    static double unlessFinite(double value, int step) {
        if (!Double.isFinite(value)) {
            throw new Diverged("the loss or its gradient is not finite at step " + step);
        }
        return value;
    }
}
