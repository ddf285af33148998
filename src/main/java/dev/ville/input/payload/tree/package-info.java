/** JSON trees out of other encodings, and the limits on what building them may cost. */
@NullMarked
package dev.ville.input.payload.tree;

import org.jspecify.annotations.NullMarked;
