package dev.ville.report;

import dev.ville.bounds.State;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;

/** What a person is told of a series, in a word. The constants run from the worst to the best. */
public enum Condition {
    BREACHED,
    /** Its monitor's labels have stopped, so its figures say nothing about the present. */
    STALE,
    /** Its status record is not Ville's, or comes from a newer one. */
    UNREADABLE,
    UNCERTIFIED,
    WARMING_UP,
    NO_THRESHOLD,
    CERTIFIED;

    /** By the series' own figures, however old they are. */
    public static Condition of(SeriesStatus status) {
        State state = status.bound().series().state();
        if (state == null) {
            return NO_THRESHOLD;
        }
        return switch (state) {
            case BREACHED -> BREACHED;
            case UNCERTIFIED -> UNCERTIFIED;
            case WARMING_UP -> WARMING_UP;
            case CERTIFIED -> CERTIFIED;
        };
    }

    /** Where there is room for one word, staleness takes it. */
    public Condition unlessStale(boolean stale) {
        return stale ? STALE : this;
    }

    /** Where there is room for two, bad news outlasts its labels. A certificate does not. */
    public Set<Condition> andStale(boolean stale) {
        return stale && this != CERTIFIED ? EnumSet.of(this, STALE) : EnumSet.of(unlessStale(stale));
    }

    /** The name in metrics and in the page's documents. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The name at a terminal. */
    public String text() {
        return this == NO_THRESHOLD ? "no threshold" : label();
    }
}
