package dev.ville.kafka.pace;

import dev.ville.model.UnusableRecord;
import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import org.jspecify.annotations.Nullable;

/** How far one record has got. Its rows stand or fall each on its own, and it is rejected once, for the first that fell. */
public final class Step {
    private int row;
    private int fallen;
    private @Nullable UnusableRecord firstFall;
    private boolean done;

    /** The next to take, from 0. */
    public int row() {
        return row;
    }

    public void advance() {
        row++;
    }

    /** Returns whether this is the record's first fall. */
    public boolean fall(UnusableRecord why) {
        firstFall = firstFall == null ? why : firstFall;
        return fallen++ == 0;
    }

    public int fallen() {
        return fallen;
    }

    public @Nullable UnusableRecord firstFall() {
        return firstFall;
    }

    public void finish() {
        done = true;
    }

    boolean isDone() {
        return done;
    }

    void save(StateWriter out) {
        out.whole(row).whole(fallen);
        if (firstFall != null) {
            out.text(firstFall.reason().name()).text(firstFall.detail());
        }
    }

    static Step load(StateReader in) {
        var step = new Step();
        step.row = in.smallWhole();
        step.fallen = in.smallWhole();
        if (step.fallen > 0) {
            step.firstFall = new UnusableRecord(in.constant(UnusableRecord.Reason.class), in.text());
        }
        return step;
    }
}
