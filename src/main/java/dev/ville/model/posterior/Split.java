package dev.ville.model.posterior;

import dev.ville.bounds.Shares;

/**
 * Which samples a posterior learned from. The prior saw only the last history/2ᵏ samples up to s. The certificate
 * covers s + 1 … e. Both s and k may be chosen after seeing the data, because each choice pays its part of δ.
 *
 * @param index s
 * @param halvings k
 * @param lastIndex e
 */
public record Split(long index, int halvings, int history, long lastIndex) {
    /** s is a multiple of this. */
    public static final int STEP = 100;

    public static final int MOST_HALVINGS = 8;

    public Split {
        if (index < STEP || index % STEP != 0 || index >= lastIndex) {
            throw new IllegalArgumentException(
                    "a split is a multiple of " + STEP + " under " + lastIndex + ", and " + index + " is none");
        }
        if (halvings < 1 || halvings > MOST_HALVINGS || history >> halvings < 1) {
            throw new IllegalArgumentException("a history of " + history + " cannot be halved " + halvings + " times");
        }
    }

    /** The index of the prior's first sample. */
    public long firstIndex() {
        return Math.max(1, index - (history >> halvings) + 1);
    }

    /** The number of samples that the trainer scores. */
    public long covered() {
        return lastIndex - index;
    }

    /** The part of δ that this s and k take. */
    public double share() {
        return Shares.share(index / STEP, 10) / MOST_HALVINGS;
    }
}
