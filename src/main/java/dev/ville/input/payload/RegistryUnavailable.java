package dev.ville.input.payload;

/** The schema registry gave no answer. Nothing is known to be wrong with the record, so it must be tried again. */
public final class RegistryUnavailable extends RuntimeException {
    private static final long serialVersionUID = 1;

    RegistryUnavailable(String message) {
        super(message);
    }
}
