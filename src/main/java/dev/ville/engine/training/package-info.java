/** The monitor's side of training: jobs, their results, and the active posteriors. */
@NullMarked
package dev.ville.engine.training;

import org.jspecify.annotations.NullMarked;
