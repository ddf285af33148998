package dev.ville.ingest;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.ville.observe.Exchange;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers requests, and counts them. Many senders never look at the answer, so no refusal goes uncounted. */
final class Replies {
    private static final Logger LOG = LoggerFactory.getLogger(Ingest.class);
    private static final Duration BETWEEN_LOGS = Duration.ofMinutes(1);

    private final Counter accepted;
    private final Counter records;
    private final Map<Refusal.Reason, Counter> refused = new EnumMap<>(Refusal.Reason.class);
    private final Map<Refusal.Reason, Instant> quietUntil = new EnumMap<>(Refusal.Reason.class);
    private final InstantSource clock;

    /** Every reason has a count from the start, so that {@code increase()} sees its first refusal. */
    Replies(MeterRegistry registry, InstantSource clock) {
        this.clock = clock;
        accepted = Counter.builder("ville.ingest.accepted")
                .description("Requests that were answered with 202.")
                .register(registry);
        records = Counter.builder("ville.ingest.records")
                .description("The readable records that those held.")
                .register(registry);
        for (Refusal.Reason reason : Refusal.Reason.values()) {
            refused.put(
                    reason,
                    Counter.builder("ville.ingest.refused")
                            .description("Requests with samples or labels that were refused.")
                            .tag("reason", reason.label())
                            .register(registry));
        }
    }

    void answer(Exchange exchange, Receipt receipt) {
        Refusal refusal = receipt.refusal();
        if (refusal != null) {
            refuse(exchange, refusal);
            return;
        }
        accepted.increment();
        records.increment(receipt.accepted());
        exchange.reply(202, Exchange.JSON, receipt.json());
    }

    void refuse(Exchange exchange, Refusal refusal) {
        refuse(exchange, refusal, 1);
    }

    void refuse(Exchange exchange, Refusal refusal, long retryAfter) {
        Refusal.Reason reason = refusal.reason();
        Objects.requireNonNull(refused.get(reason)).increment();
        // A message about the body or the address quotes them, and a sender may have put its token there.
        if (isDue(reason)) {
            LOG.warn(
                    "Refusing requests to {} as {}{}",
                    exchange.request().getHttpURI().getPath(),
                    reason.label(),
                    reason == Refusal.Reason.MALFORMED ? "." : ": " + refusal.message());
        }
        switch (reason.status) {
            case 401 -> exchange.header("WWW-Authenticate", "Bearer");
            case 405 -> exchange.header("Allow", "");
            case 503 -> exchange.header("Retry-After", Long.toString(retryAfter));
            default -> {}
        }
        exchange.reply(
                reason.status,
                Exchange.JSON,
                JsonNodeFactory.instance
                                .objectNode()
                                .put("reason", reason.label())
                                .put("message", refusal.message()) + "\n");
    }

    private synchronized boolean isDue(Refusal.Reason reason) {
        Instant now = clock.instant();
        if (now.isBefore(quietUntil.getOrDefault(reason, Instant.MIN))) {
            return false;
        }
        quietUntil.put(reason, now.plus(BETWEEN_LOGS));
        return true;
    }
}
