/** The demo's stream and its commentary. */
@NullMarked
package dev.ville.demo;

import org.jspecify.annotations.NullMarked;
