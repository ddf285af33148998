/** The topology, its topics, the embedded broker and the trainer's loop. */
@NullMarked
package dev.ville.kafka;

import org.jspecify.annotations.NullMarked;
