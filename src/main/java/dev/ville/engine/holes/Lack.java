package dev.ville.engine.holes;

/**
 * A series' recent holes, for another series over the same traffic, which cannot know their losses. Both figures are per
 * sample that counted.
 *
 * @param added samples that did not count
 * @param replaced samples that counted with a label which turned out wrong
 */
public record Lack(double added, double replaced) {
    public static final Lack NONE = new Lack(0, 0);

    /** The most that a mean of losses in [0, top] may be with them. */
    public double worst(double mean, double top) {
        return equals(NONE) ? mean : (mean + (added + replaced) * top) / (1 + added);
    }

    /** For a series that takes only this share of the samples, and may have taken all the holes. */
    public Lack among(double share) {
        return new Lack(added / share, replaced / share);
    }
}
