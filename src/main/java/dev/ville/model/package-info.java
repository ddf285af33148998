/** Samples, and what their values mean. */
@NullMarked
package dev.ville.model;

import org.jspecify.annotations.NullMarked;
