/** The table of keys, and the settings that are read by it. */
@NullMarked
package dev.ville.config;

import org.jspecify.annotations.NullMarked;
