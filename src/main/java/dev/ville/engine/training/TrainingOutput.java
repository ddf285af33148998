package dev.ville.engine.training;

import dev.ville.model.Example;

/** What a monitor sends to its trainer, in order. */
public interface TrainingOutput {
    /** The trainer should keep the last {@code history} samples. */
    void example(String monitor, Example example, int history);

    void job(Job job);
}
