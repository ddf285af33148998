/** Puts the rows of files in order of time, on disk. */
@NullMarked
package dev.ville.input.sort;

import org.jspecify.annotations.NullMarked;
