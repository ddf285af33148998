/** Priors, objectives and optimisers, on ND4J. */
@NullMarked
package dev.ville.train;

import org.jspecify.annotations.NullMarked;
