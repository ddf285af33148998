package dev.ville.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PositionsTest {
    private Positions positions = new Positions();

    private record At(String topic, int partition, long offset, long timestamp, long topicId, boolean topicIsNew)
            implements Origin {
        At(String topic, int partition, long offset, long timestamp) {
            this(topic, partition, offset, timestamp, NO_ID, false);
        }
    }

    /** Five records with one timestamp. */
    private static List<At> run(long id, boolean isNew, int partition, long timestamp) {
        return LongStream.range(0, 5)
                .mapToObj(offset -> new At("a", partition, offset, timestamp, id, isNew))
                .toList();
    }

    private boolean take(At record) {
        boolean fresh = !positions.covers(record);
        if (fresh) {
            positions.add(record);
        }
        byte[] saved = new StateWriter().entry(positions::save);
        positions = StateReader.entry("positions", saved, null, in -> in.into(new Positions()));
        return fresh;
    }

    @Test
    void aLaterOffsetIsNewWhateverItsTimeAndEachPartitionGoesItsOwnWay() {
        List<At> records = List.of(
                new At("a", 0, 5, 90),
                new At("a", 0, 6, 10),
                new At("a", 0, 9, 0),
                new At("a", 1, 0, 0),
                new At("b", 0, 0, 0));

        assertThat(records).allMatch(this::take).noneMatch(this::take);
    }

    @Test
    void aTopicThatIsMadeAnewIsReadWholeEachTime() {
        for (int life = 0; life < 20; life++) {
            for (int offset = 0; offset < 30 - life; offset++) {
                assertThat(take(new At("a", 0, offset, 1000L * life + (offset == 0 ? 5 : offset % 3))))
                        .isTrue();
            }
        }
    }

    @Test
    void aTopicWithAnotherIdIsNewWhateverItsTimesAndIsThenReadOnce() {
        long id = 0;
        for (long timestamp : new long[] {4_000_000_000_000L, 1000, 1000, 0, 0, 999, 5, 4, 3, 2, 1}) {
            assertThat(run(--id, false, 0, timestamp)).allMatch(this::take).noneMatch(this::take);
        }
    }

    @Test
    void aDeletedTopicsRecordsThatComeAgainAreStillCovered() {
        List<At> records = Stream.of(run(Origin.NO_ID, false, 0, 9), run(1, true, 0, 5), run(2, false, 0, 5))
                .flatMap(List::stream)
                .toList();

        assertThat(records).allMatch(this::take).noneMatch(this::take);
    }

    @Test
    void marksWithoutAnIdCoverARereadAndThenBelongToItsTopic() {
        assertThat(run(Origin.NO_ID, false, 0, 9)).allMatch(this::take);
        assertThat(run(1, false, 0, 9)).noneMatch(this::take);

        assertThat(take(new At("a", 1, 0, 9, 1, false))).isTrue();

        assertThat(run(1, false, 0, 9)).noneMatch(this::take);
        assertThat(run(Origin.NO_ID, false, 0, 9))
                .as("from a router that gives no id")
                .noneMatch(this::take);
        assertThat(run(2, false, 0, 9)).allMatch(this::take);
    }

    @Test
    void marksWithoutAnIdCoverNothingOfATopicThatIsKnownToBeNew() {
        assertThat(run(Origin.NO_ID, false, 0, 9)).allMatch(this::take);
        assertThat(run(Origin.NO_ID, false, 1, 9)).allMatch(this::take);

        assertThat(run(1, true, 0, 9)).allMatch(this::take).noneMatch(this::take);
        assertThat(run(1, false, 1, 9)).as("after a restart").allMatch(this::take);
    }

    @Test
    void oneLaterTimestampAtAnOldOffsetShowsThatMarksWithoutAnIdAreOfAnotherTopic() {
        assertThat(run(Origin.NO_ID, false, 0, 9)).allMatch(this::take);

        assertThat(take(new At("a", 0, 0, 10, 1, false))).isTrue();

        assertThat(run(1, false, 0, 0).subList(1, 5)).allMatch(this::take);
    }

    @Test
    void noRecordIsTakenTwiceInWhateverOrderOffsetsAndTimesCome() {
        var random = new SplittableRandom(1);
        for (int trial = 0; trial < 200; trial++) {
            positions = new Positions();
            List<At> taken = new ArrayList<>();
            for (int step = 0; step < 50; step++) {
                var record = new At("a", 0, random.nextInt(100) - step, random.nextInt(20) + step);
                if (take(record)) {
                    taken.add(record);
                }
                assertThat(taken).isNotEmpty().allMatch(positions::covers);
            }
        }
    }

    @Test
    void aTimestampInMicrosecondsIsCoveredAndHidesNoTopicThatIsMadeAnew() {
        var wild = new At("a", 0, 7, 1_772_366_400_000_000L);

        assertThat(Stream.of(
                                wild,
                                wild,
                                new At("a", 0, 0, 1_772_366_500_000L),
                                new At("a", 0, 1, 1_772_366_600_000_000L))
                        .map(this::take))
                .containsExactly(true, false, true, true);
    }
}
