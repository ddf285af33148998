/** What model servers are asked and what they answer, as rows, whichever envelope the bodies were logged in. */
@NullMarked
package dev.ville.input.payload.serving;

import org.jspecify.annotations.NullMarked;
