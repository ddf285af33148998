/** Keeps a slow monitor from holding up the others, and finds a stream that stands still. */
@NullMarked
package dev.ville.kafka.pace;

import org.jspecify.annotations.NullMarked;
