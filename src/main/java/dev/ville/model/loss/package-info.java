/** Losses, the metrics that are made from them, and what a prediction says of its own loss. */
@NullMarked
package dev.ville.model.loss;

import org.jspecify.annotations.NullMarked;
