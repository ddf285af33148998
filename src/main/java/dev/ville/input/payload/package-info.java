/** The envelopes and encodings that other systems put around samples, taken off to leave plain JSON rows. */
@NullMarked
package dev.ville.input.payload;

import org.jspecify.annotations.NullMarked;
