package dev.ville.kafka.patch;

import org.apache.kafka.streams.processor.internals.StreamThread;

/** Lets a stream thread's transaction run on past the commit interval, which Streams otherwise fixes at its start. Only that thread may call it. */
public final class LongerTransactions {
    private static final Hidden LAST_COMMIT = new Hidden(StreamThread.class, "lastCommitMs");
    private static final long LONGEST_MILLIS = 1000;
    private static final long NOT_ASKED = -1;

    private long firstAsked = NOT_ASKED;

    /** Starts the interval anew, unless this transaction has had its extra second. */
    public void extend(long now) {
        firstAsked = firstAsked == NOT_ASKED ? now : firstAsked;
        if (now - firstAsked < LONGEST_MILLIS && Thread.currentThread() instanceof StreamThread thread) {
            LAST_COMMIT.set(thread, now);
        }
    }

    public void committing() {
        firstAsked = NOT_ASKED;
    }
}
