package dev.ville.config;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * How a monitor's labels and outputs are written, where their values do not show it.
 *
 * @param classes the classes that the places of an array stand for; empty for 0, 1, …
 * @param predictedAs the label's name for each class that the model calls something else
 * @param labelledAs the class that each other spelling of a label stands for
 * @param nullValues further words that stand for no value
 */
public record Spelling(
        List<String> classes,
        Map<String, String> predictedAs,
        Map<String, String> labelledAs,
        Score probabilityIs,
        Lists lists,
        Set<String> nullValues) {
    /** What the field of the probability holds. */
    public enum Score {
        PROBABILITY,
        PERCENT,
        LOGIT,
        /** The probability of the class that was predicted, of two. */
        CONFIDENCE
    }

    /** What a list of several values in a label or a prediction means. */
    public enum Lists {
        UNKNOWN,
        /** A label for each row of a request. */
        ROWS,
        /** A 0 or 1 for each class. */
        ONE_HOT,
        /** Several classes at once, in any order. */
        SET
    }

    static Spelling of(Choices given) {
        String lists = given.find(Keys.LISTS);
        return new Spelling(
                given.get(Keys.CLASSES),
                pairs(given.get(Keys.PREDICTED_AS)),
                pairs(given.get(Keys.LABELLED_AS)),
                Score.valueOf(constant(given.get(Keys.PROBABILITY_IS))),
                lists == null ? Lists.UNKNOWN : Lists.valueOf(constant(lists)),
                Set.copyOf(given.get(Keys.NULL_VALUES)));
    }

    private static String constant(String word) {
        return Names.fold(word).toUpperCase(Locale.ROOT);
    }

    private static Map<String, String> pairs(List<String> pairs) {
        return pairs.stream()
                .map(pair -> pair.split("=", 2))
                .collect(Collectors.toUnmodifiableMap(pair -> pair[0], pair -> pair[1]));
    }
}
