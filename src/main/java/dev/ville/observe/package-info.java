/** Metrics, health routes and the page. */
@NullMarked
package dev.ville.observe;

import org.jspecify.annotations.NullMarked;
