/**
 * Mends two faults of Kafka 4.4 that let a deleted input topic stop the stream. No public interface reaches them, so
 * two of these classes read private fields. A version of Kafka without those fields fails at the start, and in the tests.
 */
@NullMarked
package dev.ville.kafka.patch;

import org.jspecify.annotations.NullMarked;
