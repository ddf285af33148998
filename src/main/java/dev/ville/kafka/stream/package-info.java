/** The topology that runs the monitors, exactly once. */
@NullMarked
package dev.ville.kafka.stream;

import org.jspecify.annotations.NullMarked;
