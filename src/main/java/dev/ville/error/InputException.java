package dev.ville.error;

/** A mistake in what the user gave. Its message names the cause and the mend, and is all that the user needs. */
public final class InputException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public InputException(String message) {
        super(message);
    }

    public InputException(String message, Throwable cause) {
        super(message, cause);
    }
}
