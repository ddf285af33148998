/** A monitor as a function of state and event, with no clock, I/O or threads. */
@NullMarked
package dev.ville.engine;

import org.jspecify.annotations.NullMarked;
