package dev.ville.cli;

/** A command cannot go on, through no fault of its input. The message names the cause and the mend. */
final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;

    Failure(String message) {
        super(message);
    }

    Failure(String message, Throwable cause) {
        super(message, cause);
    }
}
