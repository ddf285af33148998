/** Simulates how many labels a verdict takes. */
@NullMarked
package dev.ville.plan;

import org.jspecify.annotations.NullMarked;
