/** The estimate of the risk before the labels come, and its audit. */
@NullMarked
package dev.ville.engine.outlook;

import org.jspecify.annotations.NullMarked;
