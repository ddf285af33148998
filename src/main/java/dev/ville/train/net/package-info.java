/** Networks, their gradients and optimisers, on ND4J. */
@NullMarked
package dev.ville.train.net;

import org.jspecify.annotations.NullMarked;
