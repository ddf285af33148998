package dev.ville.engine;

import dev.ville.engine.series.SeriesOutput;
import dev.ville.engine.training.TrainingOutput;

/** Where monitors send all that an event caused. */
public interface Output extends SeriesOutput, TrainingOutput {}
