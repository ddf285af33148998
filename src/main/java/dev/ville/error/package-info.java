/** The failures that a user is told of in one message, with no stack trace. */
@NullMarked
package dev.ville.error;

import org.jspecify.annotations.NullMarked;
