package dev.ville.input.file;

/** Carries a refusal out through the Parquet library. The library cannot go on from within a column's value. */
final class ParquetLimit extends RuntimeException {
    private static final long serialVersionUID = 1;

    ParquetLimit(String message) {
        super(message);
    }
}
