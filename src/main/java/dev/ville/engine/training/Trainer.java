package dev.ville.engine.training;

import dev.ville.model.Example;
import java.util.List;

/** Turns a job into a posterior. The same job and samples give the same result. */
public interface Trainer {
    /**
     * Trains and scores one candidate.
     *
     * @param examples consecutive samples that end at the job's last index; older ones may be missing
     */
    Candidate train(Job job, List<Example> examples) throws Skipped;

    /** Says why the data gives no posterior. The monitor goes on with those it has. */
    final class Skipped extends Exception {
        private static final long serialVersionUID = 1;

        public Skipped(String reason) {
            super(reason);
        }
    }
}
