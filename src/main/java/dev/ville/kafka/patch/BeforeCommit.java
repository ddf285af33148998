package dev.ville.kafka.patch;

import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.processor.StateStoreContext;
import org.apache.kafka.streams.processor.internals.InternalProcessorContext;
import org.apache.kafka.streams.processor.internals.ProcessorRecordContext;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.internals.AbstractStoreBuilder;
import org.apache.kafka.streams.state.internals.CacheFlushListener;
import org.apache.kafka.streams.state.internals.CachedStateStore;
import org.jspecify.annotations.Nullable;

/**
 * Runs an action inside each of a task's transactions, just before it commits. Kafka Streams has no public hook there: a
 * punctuator may not get its turn, and a store's {@code commit} comes afterwards. So this poses as a cache, which Streams
 * must flush at that moment to be exact itself. It holds nothing.
 */
public final class BeforeCommit implements StateStore, CachedStateStore<Void, Void> {
    public static final String NAME = "before-commit";

    private @Nullable InternalProcessorContext<?, ?> context;
    private @Nullable Runnable action;

    public static StoreBuilder<BeforeCommit> builder() {
        return new AbstractStoreBuilder<Void, Void, BeforeCommit>(NAME, null, null, Time.SYSTEM) {
            @Override
            public BeforeCommit build() {
                return new BeforeCommit();
            }
        }.withLoggingDisabled();
    }

    /** The action may write to the task's stores, which must have no caches. Null ends it. */
    public void run(@Nullable Runnable next) {
        action = next;
    }

    @Override
    public void flushCache() {
        if (action == null || context == null) {
            return;
        }
        // A changelog takes its timestamp from the current record, and there is none.
        ProcessorRecordContext before = context.recordContext();
        context.setRecordContext(
                new ProcessorRecordContext(context.currentSystemTimeMs(), -1, -1, null, new RecordHeaders()));
        try {
            action.run();
        } finally {
            context.setRecordContext(before);
        }
    }

    @Override
    public void init(StateStoreContext given, StateStore root) {
        context = (InternalProcessorContext<?, ?>) given;
        given.register(root, (key, value) -> {});
    }

    @Override
    public void close() {
        context = null;
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public boolean persistent() {
        return false;
    }

    @Override
    public boolean isOpen() {
        return context != null;
    }

    @Override
    public boolean setFlushListener(CacheFlushListener<Void, Void> listener, boolean sendOldValues) {
        return false;
    }

    @Override
    public void clearCache() {
        // There is none.
    }
}
