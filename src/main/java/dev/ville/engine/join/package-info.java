/** Brings predictions and labels together, and lets each id count once. */
@NullMarked
package dev.ville.engine.join;

import org.jspecify.annotations.NullMarked;
