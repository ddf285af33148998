/** Monitors and their host, as a function of events: no clock, no thread and no I/O. */
@NullMarked
package dev.ville.engine;

import org.jspecify.annotations.NullMarked;
