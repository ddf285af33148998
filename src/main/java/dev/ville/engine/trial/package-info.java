/** Whether a posterior is worth deploying: its mean weights against the served model and the trivial predictor. */
@NullMarked
package dev.ville.engine.trial;

import org.jspecify.annotations.NullMarked;
