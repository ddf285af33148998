package dev.ville.engine.fit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ville.engine.Rig;
import dev.ville.model.Sample;
import dev.ville.model.Served;
import dev.ville.report.Verdict;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChronologyTest {
    private static final int WINDOW = 5000;
    private static final long HOUR = 3_600_000;
    private static final long DAY = 24 * HOUR;

    private static Chronology of(int count, IntToLongFunction time) {
        var chronology = new Chronology();
        IntStream.range(0, count).forEach(i -> chronology.note(time.applyAsLong(i), WINDOW));
        return chronology;
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 120, 3000, 100_000})
    void newestFirstRunsBackwards(int count) {
        assertThat(of(count, i -> -i * HOUR).runsBackwards(false)).isTrue();
        assertThat(of(count, i -> -i).runsBackwards(false)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(ints = {200, 3000, 100_000})
    void aShuffleIsOutOfOrder(int count) {
        for (int seed = 0; seed < 20; seed++) {
            var random = new Random(seed);
            assertThat(of(count, i -> random.nextInt(count) * HOUR).isOutOfOrder(true))
                    .isTrue();
            assertThat(of(count, i -> random.nextInt(30) * DAY).isOutOfOrder(true))
                    .isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {120, 3000, 100_000})
    void jitterTiesPagesAndWildTimesAreInOrder(int count) {
        var random = new Random(1);
        int reach = Math.min(count / 20, 1000);
        assertThat(of(count, i -> (i + random.nextInt(reach)) * HOUR).isOutOfOrder(true))
                .isFalse();
        assertThat(of(count, i -> i / 50 * DAY).isOutOfOrder(true)).isFalse();
        assertThat(of(count, i -> (i / reach * reach - i % reach) * HOUR).isOutOfOrder(true))
                .isFalse();
        assertThat(of(count, i -> i % 97 == 0 ? Long.MAX_VALUE / 4 : i % 89 == 0 ? 0 : (i + 1000) * HOUR)
                        .isOutOfOrder(true))
                .isFalse();
    }

    @Test
    void aMinuteOfJitterIsInOrderAtAnyRate() {
        var random = new Random(1);
        assertThat(of(2_000_000, i -> i + random.nextInt(60_000)).isOutOfOrder(true))
                .isFalse();
    }

    @Test
    void daysNewestFirstAndOlderFilesAfterNewerOnesAreOutOfOrder() {
        assertThat(of(60_000, i -> (i % 20_000 - i / 20_000 * 20_000L) * HOUR).isOutOfOrder(false))
                .isTrue();
        assertThat(of(60_000, i -> (i + 57_000) % 60_000 * HOUR).isOutOfOrder(false))
                .isTrue();
    }

    @Test
    void aFileThatIsSortedByCustomerFirstIsOutOfOrderAsAWhole() {
        Chronology chronology = of(90_000, i -> i % 30_000 * HOUR);
        assertThat(chronology.isOutOfOrder(true)).isTrue();
    }

    @Test
    void aBackfillIsADoubtUntilLiveSamplesHaveTakenItsPlace() {
        var rig = new Rig("threshold: 0.2, window: 500");
        IntFunction<String> at = second ->
                "{'prediction': 1, 'label': 1, 'time': " + (Rig.START.getEpochSecond() - 1_000_000 + second) + "}";
        rig.offer(50_000, 52_000, at);
        assertThat(rig.verdict()).isEqualTo(Verdict.CERTIFIED);
        rig.offer(0, 500, at);
        assertThat(rig.restart().verdict()).isEqualTo(Verdict.DOUBTFUL);
        assertThat(rig.judgement().message()).contains("out of order", "--sort");
        rig.offer(52_000, 53_000, at);
        assertThat(rig.verdict()).isEqualTo(Verdict.CERTIFIED);
    }

    @Test
    void aDateThatFallsFromRowToRowIsADoubtUnderAnyNameAndAShuffledOneIsNot() {
        var random = new Random(1);
        long start = Rig.START.getEpochSecond();
        IntFunction<String> ago = seconds -> "{'prediction': 1, 'label': 1, 'booked_at': " + (start - seconds) + "}";
        Rig falling = new Rig("threshold: 0.2").offer(0, 1000, ago).restart();
        assertThat(falling.judgement().message()).contains("'booked_at' run backwards", "--time");
        assertThat(new Rig("threshold: 0.2")
                        .offer(0, 1000, i -> ago.apply(random.nextInt(1_000_000)))
                        .verdict())
                .isEqualTo(Verdict.CERTIFIED);
        assertThat(new Rig("threshold: 0.2, fields: {time: none}")
                        .offer(0, 1000, ago)
                        .verdict())
                .isEqualTo(Verdict.CERTIFIED);
    }

    @Test
    void soAreKafkasTimestamps() {
        var rig = new Rig("threshold: 0.2");
        for (int i = 0; i < 1000; i++) {
            rig.take(
                    Sample.Kind.PLAIN,
                    new Sample(
                            null,
                            Rig.START.minusSeconds(i),
                            false,
                            Map.of(),
                            0,
                            null,
                            Served.ofPrediction("1"),
                            Map.of(),
                            "1"));
        }
        assertThat(rig.verdict()).isEqualTo(Verdict.DOUBTFUL);
    }

    @Test
    void labelsThatComeNewestFirstAreADoubtUnlessSamplesKeepTheOrderOfPredictions() {
        for (String order : List.of("arrival", "prediction")) {
            var rig = new Rig("threshold: 0.2, window: 500, labels: {order: " + order + "}");
            long start = Rig.START.getEpochSecond() - 100_000;
            rig.offer(0, 1000, i -> "{'id': " + i + ", 'prediction': 1, 'time': " + (start + i) + "}");
            rig.offer(0, 1000, i -> "{'id': " + (999 - i) + ", 'label': 1, 'time': " + (start + 2000 - i) + "}");
            rig.pass(Duration.ofSeconds(1));
            assertThat(rig.verdict()).isEqualTo(order.equals("arrival") ? Verdict.DOUBTFUL : Verdict.CERTIFIED);
        }
    }
}
