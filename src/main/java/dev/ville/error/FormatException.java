package dev.ville.error;

/** Bytes are not what Ville wrote, or come from a later Ville. */
public final class FormatException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public FormatException(String message) {
        super(message);
    }

    public FormatException(String what, Exception cause) {
        super(
                "the " + what + " is damaged: " + (cause.getMessage() == null ? "it ends early" : cause.getMessage()),
                cause);
    }

    public static void requireKnown(String what, long format, int newest) {
        if (format < 1 || format > newest) {
            throw new FormatException("the " + what + " has format " + format + ", and this Ville reads up to format "
                    + newest + ". Run the newer Ville that wrote it.");
        }
    }
}
