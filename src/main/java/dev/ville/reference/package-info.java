/** Takes a configuration from reference data, and compares later data with it. */
@NullMarked
package dev.ville.reference;

import org.jspecify.annotations.NullMarked;
