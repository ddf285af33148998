package dev.ville.input.file;

/** Carries a refusal out through the Parquet library. It ends the file: the library cannot go on from within a row. */
final class ParquetLimit extends RuntimeException {
    private static final long serialVersionUID = 1;

    ParquetLimit(String message) {
        super(message);
    }
}
