package dev.ville.kafka.patch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ville.error.UnreadableState;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.TransactionalIdAuthorizationException;
import org.apache.kafka.streams.errors.StreamsException;
import org.junit.jupiter.api.Test;

class TransactionTimeoutTest {
    private static final Map<String, Object> USUAL = Map.of("transaction.timeout.ms", 10_000);

    private Instant now = Instant.parse("2026-03-01T12:00:00Z");
    private final TransactionTimeout timeout = new TransactionTimeout(() -> now);

    private long nextSeconds(Map<String, Object> settings) {
        return TransactionTimeout.of(timeout.appliedTo(settings)).toSeconds();
    }

    private long runOut(Map<String, Object> settings) {
        Duration had = Duration.ofSeconds(nextSeconds(settings));
        timeout.failed(had, had.plusSeconds(1));
        return nextSeconds(settings);
    }

    @Test
    void itDoublesEachTimeThatItRunsOutUpToALimitAndIsShortAgainAfterACalmWhile() {
        assertThat(LongStream.generate(() -> runOut(USUAL)).limit(5)).containsExactly(20L, 40L, 80L, 160L, 160L);
        now = now.plus(Duration.ofMinutes(11));
        assertThat(nextSeconds(USUAL)).isEqualTo(10);
    }

    @Test
    void aTransactionThatFailsInTimeChangesNothing() {
        timeout.failed(Duration.ofSeconds(10), Duration.ofSeconds(2));
        assertThat(nextSeconds(USUAL)).isEqualTo(10);
    }

    @Test
    void aLongerTimeoutThatWasConfiguredStays() {
        assertThat(runOut(Map.of("transaction.timeout.ms", "600000"))).isEqualTo(600);
    }

    @Test
    void itExplainsAnEndedTransactionButNoDamagedStateAndNoRefusal() {
        assertThat(List.of(
                        new InvalidTxnStateException("aborted"),
                        new InvalidProducerEpochException("old"),
                        new org.apache.kafka.common.errors.TimeoutException("late")))
                .allMatch(cause -> TransactionTimeout.explains(new StreamsException(new KafkaException(cause))));
        assertThat(List.of(new UnreadableState("damaged"), new TransactionalIdAuthorizationException("refused")))
                .noneMatch(cause -> TransactionTimeout.explains(new StreamsException(cause)));
    }
}
