/** The versioned forms of records, state and posteriors. */
@NullMarked
package dev.ville.codec;

import org.jspecify.annotations.NullMarked;
