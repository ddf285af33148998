package dev.ville.ingest;

import dev.ville.observe.Exchange;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.function.Consumer;
import org.eclipse.jetty.io.Content;
import org.jspecify.annotations.Nullable;

/**
 * Reads a request's body as it arrives, with no thread waiting for it. What is not kept is read all the same, up to a limit,
 * since many clients see no answer until they have sent everything.
 */
final class Upload {
    static final Duration LONGEST = Duration.ofSeconds(30);

    private static final long MOST_READ = 64 << 20;

    private final Exchange exchange;
    private final int most;
    private final Share share;
    private final InstantSource clock;
    private final Instant deadline;
    private final Consumer<Upload> done;
    private ByteArrayOutputStream kept = new ByteArrayOutputStream(0);
    private long read;
    private @Nullable Refusal refusal;

    /** With a refusal, it keeps nothing. */
    Upload(
            Exchange exchange,
            @Nullable Refusal refusal,
            int most,
            Share share,
            InstantSource clock,
            Consumer<Upload> done) {
        this.exchange = exchange;
        this.refusal = refusal;
        this.most = most;
        this.share = share;
        this.clock = clock;
        this.done = done;
        deadline = clock.instant().plus(LONGEST);
    }

    void read() {
        while (true) {
            Content.Chunk chunk = exchange.request().read();
            if (chunk == null) {
                exchange.request().demand(() -> exchange.guarded(this::read));
                return;
            }
            boolean failed = Content.Chunk.isFailure(chunk);
            boolean last = chunk.isLast();
            keep(chunk);
            chunk.release();
            if (refusal == null && (failed || (!last && clock.instant().isAfter(deadline)))) {
                refusal = Refusal.Reason.INCOMPLETE.because(
                        "The body broke off, or took more than " + LONGEST.toSeconds() + " seconds.");
            }
            if (failed || last || read > MOST_READ || clock.instant().isAfter(deadline)) {
                done.accept(this);
                return;
            }
        }
    }

    private void keep(Content.Chunk chunk) {
        int size = chunk.remaining();
        read += size;
        if (refusal != null) {
            return;
        }
        byte[] bytes = new byte[Math.min(size, most - kept.size())];
        if (!share.grow(bytes.length)) {
            refusal = Ingest.BUSY;
            kept = new ByteArrayOutputStream(0);
            share.release();
            return;
        }
        chunk.getByteBuffer().get(bytes);
        kept.writeBytes(bytes);
        if (read > most) {
            refusal =
                    Refusal.Reason.TOO_LARGE.because("the body has more than " + most + " bytes; send smaller batches");
        }
    }

    /** Null if the body is whole. */
    @Nullable
    Refusal refusal() {
        return refusal;
    }

    /** The body, or the start of one that is too large. It can be taken once. */
    byte[] take() {
        byte[] body = kept.toByteArray();
        kept = new ByteArrayOutputStream(0);
        return body;
    }
}
