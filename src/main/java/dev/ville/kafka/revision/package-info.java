/** The one configuration that all instances share, kept in the control topic. */
@NullMarked
package dev.ville.kafka.revision;

import org.jspecify.annotations.NullMarked;
