package dev.ville.cli;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Work on a thread of its own. Its failure stops the command, and is thrown on close. */
final class Background implements AutoCloseable {
    private final Stop stop;
    private final CompletableFuture<Void> work;

    Background(Stop stop, Runnable task) {
        this.stop = stop;
        work = CompletableFuture.runAsync(task, runnable -> new Thread(runnable).start())
                .whenComplete((done, failure) -> {
                    if (failure != null) {
                        stop.request();
                    }
                });
    }

    boolean isDone() {
        return work.isDone();
    }

    @Override
    public void close() {
        stop.request();
        try {
            work.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
