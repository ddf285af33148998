/** Reads users' files as rows and settings. */
@NullMarked
package dev.ville.input.file;

import org.jspecify.annotations.NullMarked;
