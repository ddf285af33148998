/** Trains on a data set, and bounds the result's risk. */
@NullMarked
package dev.ville.certify;

import org.jspecify.annotations.NullMarked;
