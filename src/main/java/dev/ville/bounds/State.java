package dev.ville.bounds;

import java.util.Locale;

/** What the recent interval says about the threshold. The first that applies holds. */
public enum State {
    /** The recent risk was proven above the threshold, and the recent mean has not come back under it. */
    BREACHED,
    /** The recent risk is proven to be at most the threshold. */
    CERTIFIED,
    /** Nothing is proven, and the first window is not yet full. */
    WARMING_UP,
    /** Nothing is proven: the upper bound exceeds the threshold, or there is none. */
    UNCERTIFIED;

    private final String label = name().toLowerCase(Locale.ROOT);

    /** The name in records and metrics. */
    public String label() {
        return label;
    }
}
