/** What the commands print. */
@NullMarked
package dev.ville.cli.text;

import org.jspecify.annotations.NullMarked;
