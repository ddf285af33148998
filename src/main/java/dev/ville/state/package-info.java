/** Stores, and the one reader and writer of what is kept in them. */
@NullMarked
package dev.ville.state;

import org.jspecify.annotations.NullMarked;
