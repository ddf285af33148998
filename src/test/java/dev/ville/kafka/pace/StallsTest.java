package dev.ville.kafka.pace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ville.kafka.client.Queued;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class StallsTest {
    private static final TopicPartition PARTITION = new TopicPartition("scored", 0);

    private static final TopicPartition NEIGHBOUR = new TopicPartition("other", 0);
    private static final TopicPartition ELSEWHERE = new TopicPartition("other", 1);

    private TopicPartition moving = ELSEWHERE;
    private boolean own = true;
    private boolean rebalancing;
    private int asked;
    private Map<String, Duration> stuck = Map.of();
    private final Stalls stalls = new Stalls(this::group, partition -> "");
    private Instant now = Instant.parse("2026-03-01T12:00:00Z");

    private List<Stalls.Holder> group() {
        asked++;
        return List.of(
                new Stalls.Holder(own ? "first" : null, rebalancing ? Set.of() : Set.of(PARTITION, NEIGHBOUR)),
                new Stalls.Holder("second", rebalancing ? Set.of() : Set.of(ELSEWHERE)));
    }

    private void look(int seconds, IntFunction<Queued> queued) {
        for (int second = 0; second < seconds; second += 2) {
            now = now.plusSeconds(2);
            stuck = stalls.take(
                    Map.of(
                            PARTITION,
                            queued.apply(second),
                            moving,
                            new Queued(now.getEpochSecond(), Long.MAX_VALUE, Long.MAX_VALUE)),
                    now);
        }
    }

    @Test
    void aMinuteWithRecordsAndNoCommitIsAStallUntilTheNextCommit() {
        look(60, second -> new Queued(5, 6 + second, 6 + second));
        assertThat(stalls.isAnywhere()).isFalse();
        look(2, second -> new Queued(5, 99, 99));
        assertThat(stalls.isHere()).isTrue();
        assertThat(stuck).isEqualTo(Map.of("first", Stalls.LIMIT));
        assertThat(asked).as("requests for the group").isOne();
        own = false;
        look(2, second -> new Queued(5, 99, 99));
        assertThat(stuck).isEmpty();
        assertThat(List.of(stalls.isAnywhere(), stalls.isHere())).containsExactly(true, false);
        look(2, second -> new Queued(6, 99, 99));
        assertThat(stalls.isAnywhere()).isFalse();
    }

    @Test
    void aBacklogSilenceAnotherProducersOpenTransactionAndARefusedTopicAreNoStall() {
        List<IntFunction<Queued>> cases = List.of(
                second -> new Queued(second, 1_000_000, 1_000_000),
                second -> new Queued(5, 5, 5),
                second -> new Queued(5, 5, 9),
                second -> new Queued(5, 9, 9, null, null, true));
        for (IntFunction<Queued> each : cases) {
            look(200, each);
            assertThat(stalls.isAnywhere()).isFalse();
        }
    }

    @Test
    void aPartitionWhoseThreadIsBusyWithAnotherGetsTenMinutes() {
        moving = NEIGHBOUR;
        look(600, second -> new Queued(5, 9, 9));
        assertThat(stalls.isAnywhere()).isFalse();

        look(2, second -> new Queued(5, 9, 9));
        assertThat(stalls.isAnywhere()).isTrue();
        assertThat(stuck).isEmpty();
    }

    @Test
    void aRebalanceThatDoesNotEndIsAStallOfEveryThread() {
        rebalancing = true;
        look(62, second -> new Queued(5, 9, 9));
        assertThat(stalls.isHere()).isTrue();
        assertThat(stuck).containsOnlyKeys("first", "second");
    }

    @Test
    void theTimeForWhichKafkaWasAwayDoesNotCount() {
        look(2, second -> new Queued(5, 9, 9));
        now = now.plusSeconds(3600);
        look(10, second -> new Queued(5, 9, 9));
        assertThat(stalls.isAnywhere()).isFalse();
    }
}
