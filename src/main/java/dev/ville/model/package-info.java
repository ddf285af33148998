/** Losses, features, posteriors and their scoring in plain Java. */
@NullMarked
package dev.ville.model;

import org.jspecify.annotations.NullMarked;
