/** Finds the bytes of users' files: in folders, in archives and behind compression. It knows nothing of rows. */
@NullMarked
package dev.ville.input.source;

import org.jspecify.annotations.NullMarked;
