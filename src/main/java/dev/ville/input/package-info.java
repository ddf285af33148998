/** Users' files, payloads and configuration, read into events and settings. */
@NullMarked
package dev.ville.input;

import org.jspecify.annotations.NullMarked;
