/**
 * What no public interface of Kafka 4.4 offers: a stream that outlives a deleted input topic, an action before each commit,
 * and cheaper use of RocksDB. Only this package reaches into Kafka's internals. A version of Kafka that lacks them fails to
 * compile or to start, and the tests on a broker show whether they still behave the same.
 */
@NullMarked
package dev.ville.kafka.patch;

import org.jspecify.annotations.NullMarked;
