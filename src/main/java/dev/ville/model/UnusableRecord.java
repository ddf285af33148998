package dev.ville.model;

import java.util.Locale;

/** Says why a record cannot be used. It is thrown before any sum has changed. */
public final class UnusableRecord extends RuntimeException {
    private static final long serialVersionUID = 1;
    private static final int LONGEST_QUOTE = 60;

    /** The values of the {@code reason} label and field. */
    public enum Reason {
        MALFORMED,
        TOO_LARGE,
        MISSING_FIELD,
        INVALID_VALUE,
        AMBIGUOUS,
        LOSS_OUT_OF_RANGE,
        UNKNOWN_MONITOR,
        TOO_MANY_MONITORS,
        UNEXPECTED_POSTERIOR;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private final Reason reason;
    private final String detail;

    private final double loss;

    public UnusableRecord(Reason reason, String detail) {
        this(reason, detail, Double.NaN);
    }

    /** For a loss that is known, and too large. */
    public UnusableRecord(Reason reason, String detail, double loss) {
        super(detail, null, false, false);
        this.loss = loss;
        this.reason = reason;
        this.detail = detail;
    }

    /** A field whose value is not what it must be. */
    public static UnusableRecord invalid(String field, Object value, String expected) {
        return new UnusableRecord(Reason.INVALID_VALUE, field + " is " + quote(value) + ", but must be " + expected);
    }

    /** A value from the data, made short and safe for a log line. */
    public static String quote(Object value) {
        String text = value.toString();
        String brief = text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text;
        return "'" + brief.replaceAll("\\p{Cc}", " ") + "'";
    }

    public Reason reason() {
        return reason;
    }

    public String detail() {
        return detail;
    }

    /** The loss, if it is refused for being too large; else NaN. */
    public double loss() {
        return loss;
    }
}
