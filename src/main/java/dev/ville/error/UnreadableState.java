package dev.ville.error;

/**
 * What Ville stored is damaged, or comes from a later Ville. Unlike a {@link FormatException} it is no record's fault, so
 * no record is rejected for it: the stream stops, with nothing overwritten.
 */
public final class UnreadableState extends RuntimeException {
    private static final long serialVersionUID = 1;

    public UnreadableState(String message) {
        super(message);
    }
}
