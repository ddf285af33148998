package dev.ville.cli;

/** The values of {@code --format}. */
enum Format {
    TEXT,
    JSON,
    JSONL
}
