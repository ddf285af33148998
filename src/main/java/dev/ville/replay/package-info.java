/** Runs monitors over files, with no Kafka. */
@NullMarked
package dev.ville.replay;

import org.jspecify.annotations.NullMarked;
