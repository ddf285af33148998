/** Commands and wiring. */
@NullMarked
package dev.ville.cli;

import org.jspecify.annotations.NullMarked;
