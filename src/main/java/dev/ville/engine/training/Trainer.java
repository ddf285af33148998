package dev.ville.engine.training;

import dev.ville.model.Example;
import java.util.List;
import java.util.Locale;

/** Turns a job into a posterior. The same job and samples give the same result. */
public interface Trainer {
    /**
     * Trains and scores one candidate.
     *
     * @param examples consecutive samples that end at the job's last index; older ones may be missing. The list may
     *     read each from disk, and be far larger than the heap, so keep no copy of it.
     */
    Candidate train(Job job, List<Example> examples) throws Skipped;

    /** Says why the data gives no posterior. The monitor goes on with those it has. */
    sealed class Skipped extends Exception {
        private static final long serialVersionUID = 1;

        public Skipped(String reason) {
            super(reason);
        }
    }

    /** What a job may be too large for. */
    enum Limit {
        HEAP,
        OFF_HEAP,
        DISK,
        /** What Kafka or the monitor takes of a result. */
        RECORD,
        TIME,
        /** Whatever has kept the job from ending several times, such as a container's memory. */
        ATTEMPTS;

        public String label() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    /** The job is too large, and so will the next be until somebody acts. The reason says how. */
    final class Unfit extends Skipped {
        private static final long serialVersionUID = 1;

        private final Limit limit;

        public Unfit(Limit limit, String reason) {
            super(reason);
            this.limit = limit;
        }

        public Limit limit() {
            return limit;
        }
    }
}
