/** The samples that training jobs may use, kept on disk. */
@NullMarked
package dev.ville.history;

import org.jspecify.annotations.NullMarked;
