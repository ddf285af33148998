package dev.ville.kafka.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ville.kafka.client.Topics;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The rows of one record fall into one transaction, so their ids share slots of the queue. */
class SharedSlotsTest {
    private static String rows(int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(id -> "{\"id\": " + id + ", \"prediction\": 1, \"label\": 1}")
                .collect(Collectors.joining(",", "[", "]"));
    }

    @Test
    void eachIdCountsOnceUntilItsOwnHorizonAndThenLeavesNothing(@TempDir Path folder) {
        try (var ville = new Driven(folder, "defaults: {id-horizon: 14d}")) {
            ville.send("ville.samples", "m", rows(0, 100));
            assertThat(ville.keys(Topics.ENTRY_STORE)).hasSizeBetween(100 + 4, 100 + 5);
            ville.driver.advanceWallClockTime(Duration.ofDays(10));
            ville.send("ville.samples", "m", rows(0, 150));
            assertThat(ville.read("ville.bounds")).hasSize(150);

            ville.driver.advanceWallClockTime(Duration.ofDays(5));
            ville.send("ville.samples", "m", rows(0, 150));
            assertThat(ville.read("ville.bounds")).hasSize(100);

            ville.driver.advanceWallClockTime(Duration.ofDays(15));
            assertThat(ville.keys(Topics.ENTRY_STORE)).isEmpty();
        }
    }
}
