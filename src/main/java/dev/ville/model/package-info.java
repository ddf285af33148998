/** Samples, and the losses that measure them. */
@NullMarked
package dev.ville.model;

import org.jspecify.annotations.NullMarked;
