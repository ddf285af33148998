package dev.ville.observe.page;

import java.util.Locale;

/** What somebody typed to find a monitor, or one of its segments or versions. Case and the spaces around it do not count. */
record Search(String text) {
    static final Search ALL = new Search("");

    Search {
        text = text.strip().toLowerCase(Locale.ROOT);
    }

    /** A part is found by its own name, and by the one that its alerts give it, such as {@code fraud [country=BR]}. */
    boolean finds(String name) {
        return text.isEmpty() || name.toLowerCase(Locale.ROOT).contains(text);
    }
}
