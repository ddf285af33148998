package dev.ville.model.loss;

import dev.ville.model.Forecast;
import dev.ville.model.UnusableRecord;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the labels have shown of the predictions that share a {@linkplain Guess#cell cell}: running means that give each new
 * sample a weight of at least 1/1024.
 *
 * @param weight how many samples it has seen, up to 1,024
 */
public record Cell(String name, int weight, double loss, double condition) {
    /** For one metric. Further cells learn nothing. */
    public static final int MOST = 2000;

    private static final int MOST_WEIGHT = 1024;

    /** A prediction's own guess counts as this many labels. */
    private static final int OWN_WEIGHT = 2;

    private static final String NUMBER = "(\\d+(?:\\.\\d+)?(?:E[-+]?\\d{1,2})?)";
    private static final Pattern TEXT =
            Pattern.compile("(-|p?1?\\d) (\\d{1,4}) " + NUMBER + " " + NUMBER + "(?: (.*))?", Pattern.DOTALL);
    private static final MathContext DIGITS = new MathContext(6);

    public static Cell empty(String name) {
        return new Cell(name, 0, 0, 0);
    }

    /** Reads what {@link #text} wrote, or throws {@link IllegalArgumentException}. */
    public static Cell parse(String text) {
        Matcher parts = TEXT.matcher(text);
        if (!parts.matches()
                || Integer.parseInt(parts.group(2)) > MOST_WEIGHT
                || Double.parseDouble(parts.group(4)) > 1) {
            throw new IllegalArgumentException(UnusableRecord.quote(text)
                    + " is no cell: a bin, a weight up to 1024, a mean loss, a share, and a class");
        }
        return new Cell(
                parts.group(1) + " " + Objects.toString(parts.group(5), ""),
                Integer.parseInt(parts.group(2)),
                Double.parseDouble(parts.group(3)),
                Double.parseDouble(parts.group(4)));
    }

    /** The bin, the weight, the mean loss, the share that met the condition, and the predicted class. */
    public String text() {
        String[] parts = name.split(" ", 2);
        return String.join(" ", parts[0], Integer.toString(weight), brief(loss), brief(condition), parts[1])
                .strip();
    }

    private static String brief(double value) {
        return BigDecimal.valueOf(value).round(DIGITS).stripTrailingZeros().toPlainString();
    }

    /** With one more labelled sample. One that does not meet the condition has loss 0. */
    public Cell taught(Forecast outcome) {
        int next = Math.min(weight + 1, MOST_WEIGHT);
        return new Cell(
                name,
                next,
                loss + (outcome.loss() - loss) / next,
                condition + (outcome.condition() - condition) / next);
    }

    /** (w·m + 2·own)/(w + 2). Null if there is neither a label nor a guess to go by. */
    public @Nullable Forecast forecast(@Nullable Forecast own) {
        if (own == null) {
            return weight == 0 ? null : new Forecast(loss, condition);
        }
        return new Forecast(
                (weight * loss + OWN_WEIGHT * own.loss()) / (weight + OWN_WEIGHT),
                (weight * condition + OWN_WEIGHT * own.condition()) / (weight + OWN_WEIGHT));
    }
}
