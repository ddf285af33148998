/** The sidecar's loop. */
@NullMarked
package dev.ville.kafka.trainer;

import org.jspecify.annotations.NullMarked;
