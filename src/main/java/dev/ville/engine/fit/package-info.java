/** Judges from what a monitor has seen whether its input is being misread. */
@NullMarked
package dev.ville.engine.fit;

import org.jspecify.annotations.NullMarked;
