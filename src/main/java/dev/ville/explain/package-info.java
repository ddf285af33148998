/** Finds the slices of a monitor's samples that are behind a rise in its risk. */
@NullMarked
package dev.ville.explain;

import org.jspecify.annotations.NullMarked;
