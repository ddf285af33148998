package dev.ville.train;

import dev.ville.report.Figures;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;

/** Ends a job that would hold up the other monitors for too long, as soon as the pace of one of its stages shows that. */
final class Deadline implements Progress {
    /** Under the half hour after which the sidecar would lose its partitions. */
    static final Duration LONGEST = Duration.ofMinutes(25);

    /** A stage's first steps are slow, and say little of its pace. */
    private static final Duration TRIAL = Duration.ofSeconds(30);

    /** It passes through code that knows nothing of jobs. */
    static final class Missed extends RuntimeException {
        private static final long serialVersionUID = 1;

        Missed(String message) {
            super(message);
        }
    }

    private final InstantSource clock;
    private final Instant end;
    private Instant stageBegan;
    private long firstDone;
    private long lastDone = Long.MAX_VALUE;

    Deadline(InstantSource clock) {
        this.clock = clock;
        stageBegan = clock.instant();
        end = stageBegan.plus(LONGEST);
    }

    @Override
    public void at(String stage, long done, long total) {
        Instant now = clock.instant();
        if (done <= lastDone) {
            stageBegan = now;
            firstDone = done;
        }
        lastDone = done;
        Duration spent = Duration.between(stageBegan, now);
        Duration rest = spent.compareTo(TRIAL) < 0
                ? Duration.ZERO
                : spent.dividedBy(done - firstDone).multipliedBy(total - done);
        if (now.plus(rest).isAfter(end)) {
            throw new Missed(
                    "it would take over " + LONGEST.toMinutes() + " minutes, while the other monitors wait: the stage "
                            + stage + " had done " + Figures.count(done) + " of " + Figures.count(total, "step")
                            + ". Lower the trainer's steps, prior-steps, history or width");
        }
    }
}
