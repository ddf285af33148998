package dev.ville.explain;

/** The count of some samples, and the sums of their d and d², where d is a loss less the mean loss before. */
final class Sums {
    long n;
    double sum;
    double squares;

    void add(double d) {
        n++;
        sum += d;
        squares += d * d;
    }

    Sums plus(Sums other) {
        return with(1, other);
    }

    Sums minus(Sums other) {
        return with(-1, other);
    }

    private Sums with(int sign, Sums other) {
        var result = new Sums();
        result.n = n + sign * other.n;
        result.sum = sum + sign * other.sum;
        result.squares = squares + sign * other.squares;
        return result;
    }

    /** NaN if there is no sample. */
    double mean() {
        return n == 0 ? Double.NaN : sum / (double) n;
    }

    double meanSquare() {
        return squares / (double) n;
    }

    double variance() {
        return Math.max(0, meanSquare() - mean() * mean());
    }
}
