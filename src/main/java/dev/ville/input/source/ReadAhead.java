package dev.ville.input.source;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Fetches the next batch of an iterator on another thread, while this one works on the last. A failure of the source is
 * thrown in its turn, after all that came before it.
 */
public final class ReadAhead<T> implements Iterator<T>, AutoCloseable {
    private static final int BATCH_WEIGHT = 1 << 17;

    private record Batch<T>(
            Iterator<T> items, boolean last, @Nullable RuntimeException failure) {}

    private final ExecutorService thread = Executors.newSingleThreadExecutor();
    private final Iterator<T> source;
    private final ToIntFunction<T> weight;
    private Batch<T> current = new Batch<>(Collections.emptyIterator(), false, null);
    private CompletableFuture<Batch<T>> next;

    /** {@code weight} gives about the bytes that an item holds, which bound a batch. */
    public ReadAhead(Iterator<T> source, ToIntFunction<T> weight) {
        this.source = source;
        this.weight = weight;
        next = CompletableFuture.supplyAsync(this::fetch, thread);
    }

    private Batch<T> fetch() {
        List<T> items = new ArrayList<>();
        try {
            long held = 0;
            while (held < BATCH_WEIGHT && source.hasNext()) {
                T item = source.next();
                items.add(item);
                held += weight.applyAsInt(item);
            }
            return new Batch<>(items.iterator(), held < BATCH_WEIGHT, null);
        } catch (RuntimeException e) {
            return new Batch<>(items.iterator(), true, e);
        }
    }

    @Override
    public boolean hasNext() {
        while (!current.items().hasNext()) {
            RuntimeException failure = current.failure();
            if (failure != null) {
                throw failure;
            }
            if (current.last()) {
                return false;
            }
            current = take();
        }
        return true;
    }

    private Batch<T> take() {
        Batch<T> batch;
        try {
            batch = next.join();
        } catch (CompletionException e) {
            // Only an error, such as a full heap, gets past the batch.
            throw e.getCause() instanceof Error error ? error : new AssertionError(e);
        }
        next = batch.last() ? next : CompletableFuture.supplyAsync(this::fetch, thread);
        return batch;
    }

    @Override
    public T next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        return current.items().next();
    }

    /** Waits for the batch under way, so that the source may then be closed. */
    @Override
    public void close() {
        thread.shutdown();
        var unused = next.handle((batch, failure) -> true).join();
    }
}
