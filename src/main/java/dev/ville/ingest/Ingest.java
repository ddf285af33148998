package dev.ville.ingest;

import dev.ville.config.IngestSettings;
import dev.ville.error.InputException;
import dev.ville.input.payload.PayloadDecoder;
import dev.ville.input.payload.RegistryUnavailable;
import dev.ville.model.UnusableRecord;
import dev.ville.observe.Exchange;
import dev.ville.observe.HttpRoutes;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * The routes that take samples and labels. The server's threads read a body, a thread of this class turns it into records,
 * and the answer is given when the destination has them, with no thread waiting. It knows nothing of the monitors' settings or
 * of the stream, and so goes on while those change.
 */
public final class Ingest implements AutoCloseable {
    public static final String SAMPLES = "/api/v1/samples";
    public static final String LABELS = "/api/v1/labels";

    static final Refusal BUSY = Refusal.Reason.BUSY.because("Too much is waiting to be stored.");

    private static final int THREADS = 2;
    private static final Duration PATIENCE = Duration.ofSeconds(15);

    /** For all requests together. It holds the largest one. */
    private static final int ROOM = 32 << 20;

    /** About what a request, and each of its records, takes beside its bytes. */
    private static final int REQUEST_BYTES = 8192;

    private static final int RECORD_BYTES = 200;

    private final IngestSettings settings;
    private final PayloadDecoder decoder;
    private final InstantSource clock;
    private final Duration patience;
    private final Access access;
    private final Rate rate;
    private final Replies replies;
    private final Semaphore room = new Semaphore(ROOM);
    private final ExecutorService threads = Executors.newFixedThreadPool(
            THREADS,
            BasicThreadFactory.builder()
                    .namingPattern("ville-ingest-%d")
                    .daemon(true)
                    .build());
    private volatile @Nullable Destination destination;

    /** Adds the routes, which answer 503 until there is a destination. If ingest is off, they say so. */
    public Ingest(IngestSettings settings, PayloadDecoder decoder, HttpRoutes routes) {
        this(settings, decoder, routes, InstantSource.system(), PATIENCE);
    }

    Ingest(IngestSettings settings, PayloadDecoder decoder, HttpRoutes routes, InstantSource clock, Duration patience) {
        requireGuarded(settings, routes.host(), routes.isLoopback());
        this.settings = settings;
        this.decoder = decoder;
        this.clock = clock;
        this.patience = patience;
        access = new Access(settings.token(), routes.host());
        rate = new Rate(settings.maxRate(), clock);
        replies = new Replies(routes.registry(), clock);
        routes.accept(SAMPLES, exchange -> receive(exchange, false));
        routes.accept(LABELS, exchange -> receive(exchange, true));
    }

    static void requireGuarded(IngestSettings settings, String host, boolean loopback) {
        if (settings.on() && settings.token() == null && !loopback) {
            throw new InputException("ingest on " + host + " needs a token, since other machines can reach it."
                    + " Put 'ingest: {token: \"${TOKEN}\"}' in the configuration, or listen on 127.0.0.1.");
        }
    }

    public void storeIn(Destination next) {
        destination = next;
    }

    private void receive(Exchange exchange, boolean labels) {
        var share = new Share(room);
        Refusal refusal = settings.on()
                ? access.refusal(exchange.request())
                : Refusal.Reason.OFF.because("HTTP ingest is off. Start 'ville serve' with --ingest.");
        if (refusal == null && !share.grow(REQUEST_BYTES)) {
            refusal = BUSY;
        }
        new Upload(exchange, refusal, settings.maxBytes(), share, clock, upload -> {
                    Instant deadline = clock.instant().plus(patience);
                    Refusal early = upload.refusal();
                    if (early == null || early.reason() == Refusal.Reason.TOO_LARGE) {
                        threads.execute(() -> exchange.guarded(() -> take(exchange, labels, upload, share, deadline)));
                    } else {
                        share.release();
                        replies.refuse(exchange, early);
                    }
                })
                .read();
    }

    private void take(Exchange exchange, boolean labels, Upload upload, Share share, Instant deadline) {
        CompletableFuture<Void> stored = CompletableFuture.completedFuture(null);
        try {
            Destination target = destination;
            long delay = rate.delay();
            if (target == null) {
                unavailable(exchange, "Ville is starting.");
            } else if (clock.instant().isAfter(deadline)) {
                replies.refuse(exchange, BUSY);
            } else if (delay > 0) {
                replies.refuse(
                        exchange,
                        Refusal.Reason.RATE.because("More than " + settings.maxRate()
                                + " rows came in a second, which is ingest's max-rate."),
                        delay);
            } else {
                stored = store(exchange, Addressing.of(exchange, labels), upload, share, target);
            }
        } catch (UnusableRecord e) {
            replies.refuse(
                    exchange, Refusal.Reason.MALFORMED.because("The address cannot be used: " + e.detail() + "."));
        } catch (RegistryUnavailable e) {
            unavailable(exchange, "The schema registry does not answer.");
        } finally {
            // Records hold memory until Kafka is done with them, which may be long after the answer.
            var unused = stored.whenComplete((done, failure) -> share.release());
        }
    }

    private CompletableFuture<Void> store(
            Exchange exchange, Addressing addressing, Upload upload, Share share, Destination target) {
        var batch = new Batch(decoder, addressing.headersAsText(), addressing.monitor());
        Refusal tooLarge = upload.refusal();
        if (tooLarge == null) {
            batch.read(upload.take());
        } else {
            batch.refuse(upload.take(), new UnusableRecord(UnusableRecord.Reason.TOO_LARGE, tooLarge.message()));
        }
        if (!share.grow(batch.records().size() * RECORD_BYTES)) {
            replies.refuse(exchange, BUSY);
            return CompletableFuture.completedFuture(null);
        }
        rate.spend(batch.rows());
        Receipt receipt = Receipt.of(batch);
        CompletableFuture<Void> stored = target.store(batch.records(), addressing.headers());
        var unused = stored.copy()
                .orTimeout(patience.toMillis(), TimeUnit.MILLISECONDS)
                .whenComplete((done, failure) -> exchange.guarded(() -> {
                    if (failure == null) {
                        replies.answer(exchange, receipt);
                    } else {
                        unavailable(exchange, notStored(failure));
                    }
                }));
        return stored;
    }

    private static String notStored(Throwable failure) {
        return "Kafka has not confirmed all records, and may have some: "
                + (failure instanceof TimeoutException
                        ? "it did not answer in time."
                        : ExceptionUtils.getRootCause(failure).getMessage());
    }

    private void unavailable(Exchange exchange, String message) {
        replies.refuse(exchange, Refusal.Reason.UNAVAILABLE.because(message));
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
