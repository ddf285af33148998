package dev.ville.kafka.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.junit.jupiter.api.Test;

class NewestOfKeyTest {
    private final NewestOfKey newest = new NewestOfKey();

    @Test
    void aKeyThatHasMovedIsNotTakenBackByItsOldPartition() {
        assertThat(passes("m", 2, 10)).isTrue();
        assertThat(passes("m", 0, 50)).isTrue();
        assertThat(passes("m", 2, 20)).isFalse();
        assertThat(passes("other", 2, 20)).isTrue();
    }

    @Test
    void withinAPartitionTheOrderDecidesEvenIfAClockWentBack() {
        assertThat(passes("m", 0, 50)).isTrue();
        assertThat(passes("m", 0, 40)).isTrue();
    }

    private boolean passes(String key, int partition, long time) {
        return newest.test(new ConsumerRecord<>(
                "status",
                partition,
                0,
                time,
                TimestampType.CREATE_TIME,
                0,
                0,
                key,
                null,
                new RecordHeaders(),
                Optional.empty()));
    }
}
