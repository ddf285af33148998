/** Keeps account of the samples that a series has heard of and lacks, and says how much they could change. */
@NullMarked
package dev.ville.engine.holes;

import org.jspecify.annotations.NullMarked;
