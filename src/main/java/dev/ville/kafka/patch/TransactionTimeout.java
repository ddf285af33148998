package dev.ville.kafka.patch;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.errors.ApplicationRecoverableException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.TransactionAbortableException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * How long an instance's transactions may last. A short timeout lets others go on soon after the instance has died, since its
 * open transaction holds up all readers. But an instance that is starved of processor time then commits nothing, and does the
 * same work for ever. So the timeout starts short, and doubles each time that it runs out. Any thread may call it.
 */
public final class TransactionTimeout {
    private static final Logger LOG = LoggerFactory.getLogger(TransactionTimeout.class);

    /** Brokers refuse more than 15 minutes by default. */
    private static final Duration LONGEST = Duration.ofSeconds(160);

    /** A producer that is made this long after the last timeout starts short again. */
    private static final Duration MEMORY = Duration.ofMinutes(10);

    private final InstantSource clock;
    private Duration raised = Duration.ZERO;
    private Instant raisedAt = Instant.EPOCH;
    private Duration longest = Duration.ZERO;

    public TransactionTimeout(InstantSource clock) {
        this.clock = clock;
    }

    /** A new producer's settings, with the timeout that it is to have. */
    public synchronized Map<String, Object> appliedTo(Map<String, Object> settings) {
        Map<String, Object> applied = new HashMap<>(settings);
        if (clock.instant().isBefore(raisedAt.plus(MEMORY)) && raised.compareTo(of(settings)) > 0) {
            applied.put(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG, (int) raised.toMillis());
        }
        longest = Collections.max(List.of(longest, of(applied)));
        return applied;
    }

    /** The longest timeout that a producer has been given. */
    public synchronized Duration longest() {
        return longest;
    }

    static Duration of(Map<String, Object> settings) {
        return Duration.ofMillis(Long.parseLong(String.valueOf(settings.get(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG))
                .strip()));
    }

    /** A transaction with this timeout has been given up after so long. */
    synchronized void failed(Duration timeout, Duration lasted) {
        if (lasted.compareTo(timeout) < 0) {
            return;
        }
        raised = Collections.max(List.of(timeout, Collections.min(List.of(timeout.multipliedBy(2), LONGEST))));
        raisedAt = clock.instant();
        LOG.warn(
                "A transaction timed out, after {} seconds: this instance lacks processor time, or Kafka is slow. Its work is done again, and the next may take {} seconds.",
                lasted.toSeconds(),
                raised.toSeconds());
    }

    /**
     * Whether a stream thread died only because its transaction was ended for it, or because Kafka did not answer in time.
     * Streams goes on by itself after most of the ways in which it can hear of that, and takes the others for fatal.
     */
    public static boolean explains(Throwable failure) {
        return ExceptionUtils.getThrowableList(failure).stream()
                .anyMatch(cause -> cause instanceof InvalidTxnStateException
                        || cause instanceof TransactionAbortableException
                        || cause instanceof ApplicationRecoverableException
                        || cause instanceof org.apache.kafka.common.errors.TimeoutException);
    }
}
