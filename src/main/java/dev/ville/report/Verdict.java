package dev.ville.report;

import dev.ville.bounds.State;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What a person is told of a series, in a word. The constants run from the worst to the best. */
public enum Verdict {
    /** The state is {@code breached}, or a burn stands. */
    BREACHED,
    /** Its monitor's labels have stopped, so its figures say nothing about the present. */
    STALE,
    /** Its status record is not Ville's, or comes from a newer one. */
    UNREADABLE,
    /** The state is {@code certified}, on evidence that cannot be relied on. */
    DOUBTFUL,
    UNCERTIFIED,
    WARMING_UP,
    NO_THRESHOLD,
    CERTIFIED;

    /** The verdict of that name, as if nothing but the state were known. */
    public static Verdict of(@Nullable State state) {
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

    /** By a series' own figures, however old they are. */
    public static Verdict of(@Nullable State state, boolean burn, boolean inDoubt) {
        if (burn) {
            return BREACHED;
        }
        return inDoubt && state == State.CERTIFIED ? DOUBTFUL : of(state);
    }

    /** Bad news outlasts its labels. Nothing else does. */
    public Verdict unlessStale(boolean stale) {
        return stale && this != BREACHED ? STALE : this;
    }

    /** The name in records, metrics and the page's documents. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The name at a terminal. */
    public String text() {
        return this == NO_THRESHOLD ? "no threshold" : label();
    }
}
