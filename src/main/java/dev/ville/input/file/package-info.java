/** Reads users' files as rows, data sets and settings. */
@NullMarked
package dev.ville.input.file;

import org.jspecify.annotations.NullMarked;
