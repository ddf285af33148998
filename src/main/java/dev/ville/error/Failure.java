package dev.ville.error;

/** A command cannot go on, through no fault of its input. The message names the cause and the mend. */
public final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Failure(String message) {
        super(message);
    }

    public Failure(String message, Throwable cause) {
        super(message, cause);
    }
}
