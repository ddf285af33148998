package dev.ville.report;

/**
 * How late labels came, over those whose prediction also had a time.
 *
 * @param total in seconds
 * @param longest in seconds
 */
public record LabelDelay(long labels, double total, double longest) implements Lateness {
    public static final LabelDelay NONE = new LabelDelay(0, 0, 0);

    public LabelDelay plus(double seconds) {
        return new LabelDelay(labels + 1, total + seconds, Math.max(longest, seconds));
    }

    @Override
    public double mean() {
        return total / (double) labels;
    }
}
