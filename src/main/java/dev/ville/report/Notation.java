package dev.ville.report;

import dev.ville.model.loss.Metric;
import java.math.BigDecimal;

/** How a figure is written for people: as it is, or as a percentage. Either way it has the digits of {@link Figures}. */
public enum Notation {
    PLAIN,
    PERCENT;

    /** For a loss that counts errors, or is a share of the label. */
    public static Notation ofLoss(String name) {
        return name.equals("zero-one") || name.endsWith("-rate") || name.equals("relative") ? PERCENT : PLAIN;
    }

    /** F1 and AUC are known as numbers up to 1, and stay so. */
    public static Notation of(Metric metric) {
        return metric == Metric.F1 ? PLAIN : ofLoss(metric.loss());
    }

    public String plain(double value) {
        return written(Figures.plain(value), "%");
    }

    public String upper(double bound) {
        return written(Figures.upper(bound), "%");
    }

    public String lower(double bound) {
        return written(Figures.lower(bound), "%");
    }

    /** A number that the user chose, with all its digits. */
    public String exact(double value) {
        return written(Figures.exact(value), "%");
    }

    public String interval(double lower, double upper) {
        if (Double.isNaN(lower)) {
            return "none";
        }
        return Double.isFinite(upper) ? lower(lower) + " to " + upper(upper) : "at least " + lower(lower);
    }

    /** Two percentages differ by points, which must not be taken for a relative change. */
    public String difference(double value) {
        return points(Figures.plain(value));
    }

    /** A lower bound on a difference. */
    public String leastDifference(double bound) {
        return points(Figures.lower(bound));
    }

    /** An interval on a difference. */
    public String differences(double lower, double upper) {
        if (Double.isNaN(lower)) {
            return "none";
        }
        if (lower == Double.NEGATIVE_INFINITY) {
            return "at most " + points(Figures.upper(upper));
        }
        return Double.isFinite(upper)
                ? written(Figures.lower(lower), "") + " to " + points(Figures.upper(upper))
                : "at least " + leastDifference(lower);
    }

    private String points(String digits) {
        return written(digits, " points");
    }

    /** Moves the decimal point, since multiplying by 100 would round again. */
    private String written(String digits, String unit) {
        return this == PLAIN || digits.equals(Figures.NONE)
                ? digits
                : Figures.text(new BigDecimal(digits).scaleByPowerOfTen(2)) + unit;
    }
}
