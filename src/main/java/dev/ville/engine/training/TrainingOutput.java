package dev.ville.engine.training;

import dev.ville.model.Example;

/** What a monitor sends to its trainer, in order. */
public interface TrainingOutput {
    /** The trainer should keep the last {@code history} samples. */
    void example(String monitor, Example example, int history);

    void job(Job job);

    /** The monitor was deleted, so its samples and its open job are of no more use. */
    default void dropJob(String monitor) {}

    /** Frees one place of a deleted monitor's history. */
    default void dropExample(String monitor, long slot) {}
}
