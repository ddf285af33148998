package dev.ville.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PositionsTest {
    private Positions positions = new Positions();

    private record At(String topic, int partition, long offset, long timestamp) implements Origin {}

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
