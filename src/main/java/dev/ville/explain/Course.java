package dev.ville.explain;

/** How a feature's values run along the samples of one period. Clocks and counters are told by that. */
final class Course {
    /** A feature that only steps from one value to another stays under √3/2. */
    private static final double STEADY = 0.95;

    private static final int FEWEST = 30;

    long values;
    long changes;
    private long lastKey;
    private double numbers;
    private double mean;
    private double squares;
    private double products;

    void add(long key, double number) {
        changes += values++ > 0 && key != lastKey ? 1 : 0;
        lastKey = key;
        if (!Double.isNaN(number)) {
            // Welford's sums, of the number and its position. The earlier positions have the mean numbers/2.
            numbers++;
            double step = number - mean;
            mean += step / numbers;
            squares += step * (number - mean);
            products += numbers / 2 * (number - mean);
        }
    }

    /** Whether the numbers rise or fall with their position, by their correlation with it. */
    boolean isSteady() {
        double ofPositions = numbers * (numbers * numbers - 1) / 12;
        return numbers >= FEWEST && Math.abs(products) > STEADY * Math.sqrt(squares * ofPositions);
    }
}
