package dev.ville.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Numbers for people. A bound is rounded outward, so that the text claims no more than was proven. */
public final class Figures {
    static final String NONE = "none";

    private static final int DIGITS = 4;

    private Figures() {}

    public static String plain(double value) {
        return rounded(value, RoundingMode.HALF_EVEN);
    }

    public static String upper(double bound) {
        return rounded(bound, RoundingMode.CEILING);
    }

    public static String lower(double bound) {
        return rounded(bound, RoundingMode.FLOOR);
    }

    /** A number that the user chose, with all its digits. */
    public static String exact(double value) {
        return text(BigDecimal.valueOf(value));
    }

    public static String interval(double lower, double upper) {
        return Notation.PLAIN.interval(lower, upper);
    }

    public static String count(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    public static String count(long count, String noun) {
        return count(count) + " " + noun + (count == 1 ? "" : "s");
    }

    public static String time(Instant time) {
        return time.truncatedTo(ChronoUnit.SECONDS).toString().replace('T', ' ').replace("Z", " UTC");
    }

    /** A sample by its time and its number, as far as those are known; empty if neither is. */
    public static String moment(@Nullable Instant time, @Nullable Long n) {
        String sample = n == null ? "" : "sample " + count(n);
        return time == null ? sample : time(time) + (n == null ? "" : " (" + sample + ")");
    }

    /** To the nearest whole of the largest unit of which it has two. */
    public static String duration(Duration duration) {
        for (ChronoUnit unit : List.of(ChronoUnit.DAYS, ChronoUnit.HOURS, ChronoUnit.MINUTES)) {
            double units =
                    (double) duration.toSeconds() / (double) unit.getDuration().toSeconds();
            if (units >= 2) {
                return count(Math.round(units)) + " " + unit.name().toLowerCase(Locale.ROOT);
            }
        }
        return count(duration.toSeconds(), "second");
    }

    private static String rounded(double value, RoundingMode mode) {
        return Double.isFinite(value) ? text(BigDecimal.valueOf(value).round(new MathContext(DIGITS, mode))) : NONE;
    }

    static String text(BigDecimal value) {
        BigDecimal bare = value.stripTrailingZeros();
        return Math.abs(bare.precision() - bare.scale()) <= 12 ? bare.toPlainString() : bare.toString();
    }
}
