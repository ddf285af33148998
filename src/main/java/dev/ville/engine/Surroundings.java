package dev.ville.engine;

import dev.ville.engine.training.PosteriorStore;
import dev.ville.report.Backlog;
import dev.ville.state.Store;
import java.time.Instant;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * All that monitors touch outside themselves.
 *
 * @param states where monitors are saved; null if they are not
 * @param ids for ids and waiting predictions, each of which is written a few times in its life
 * @param readUpTo for a monitor, the time by which all that was sent to it has been delivered
 * @param backlogs for a monitor, what is still queued; null if nothing is
 * @param changed is told of a monitor after each event that may have changed it
 * @param deleted is told of a monitor that is gone
 */
public record Surroundings(
        @Nullable Store states,
        Store ids,
        PosteriorStore posteriors,
        Output output,
        Function<String, Instant> readUpTo,
        Function<String, @Nullable Backlog> backlogs,
        Consumer<Monitor> changed,
        Consumer<Monitor> deleted) {
    /** For a source that has no queue, and is read once. */
    public static Surroundings unsaved(Store ids, Output output) {
        Instant all = Instant.ofEpochMilli(Long.MAX_VALUE);
        return new Surroundings(
                null, ids, PosteriorStore.NONE, output, monitor -> all, monitor -> null, monitor -> {}, monitor -> {});
    }

    /** Whether the source has an end and no wall clock. Only such a one is not saved. */
    boolean finite() {
        return states == null;
    }
}
