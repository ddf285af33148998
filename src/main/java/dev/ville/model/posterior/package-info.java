/** Models that Ville trains, distributions over them, and their scoring in plain Java. */
@NullMarked
package dev.ville.model.posterior;

import org.jspecify.annotations.NullMarked;
