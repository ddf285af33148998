/** Takes samples and labels over HTTP, and turns each request into records of the topic of samples. */
@NullMarked
package dev.ville.ingest;

import org.jspecify.annotations.NullMarked;
