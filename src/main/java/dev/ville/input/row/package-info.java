/** Reads rows as samples, alike from files and from Kafka. */
@NullMarked
package dev.ville.input.row;

import org.jspecify.annotations.NullMarked;
