/** The cluster, its topics, the embedded broker, and plain readers and writers. */
@NullMarked
package dev.ville.kafka.client;

import org.jspecify.annotations.NullMarked;
