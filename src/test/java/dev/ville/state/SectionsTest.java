package dev.ville.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ville.error.UnreadableState;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SectionsTest {
    private final StateWriter writer = new StateWriter();

    private static final class Counter implements Stored {
        long value = -1;

        @Override
        public void save(StateWriter out) {
            out.whole(value);
        }

        @Override
        public void load(StateReader in) {
            value = in.whole();
        }
    }

    private static <T> T read(byte[] bytes, Function<StateReader, T> sections) {
        return StateReader.entry("entry", bytes, null, sections);
    }

    @Test
    void theBytesAreAsTheLayoutSays() {
        assertThat(writer.entry(out -> out.section(
                        Section.EPOCH, to -> to.whole(-65).text("é").text(null).flag(true))))
                .asHexString()
                .isEqualTo("02" + "12" + "0F" + "0E" + "8101" + "04C3A9" + "01" + "01");
    }

    @Test
    void aSectionThatOlderStateLacksStartsAsNewWhereverItIsAdded() {
        byte[] older = writer.entry(out -> out.section(Section.QUEUE, to -> to.whole(7)));
        List<Counter> parts = List.of(new Counter(), new Counter(), new Counter());
        read(
                older,
                in -> in.into(new Sections()
                        .with(Section.COUNTS, parts.get(0))
                        .with(Section.QUEUE, parts.get(1))
                        .with(Section.JOBS, parts.get(2))));
        assertThat(parts).map(part -> part.value).containsExactly(-1L, 7L, -1L);
    }

    @Test
    void aSectionThatALaterVilleAddedIsRefusedAtAnyDepth() {
        for (Consumer<StateWriter> later : List.<Consumer<StateWriter>>of(
                out -> out.section(Section.QUEUE, to -> to.whole(7)).section(Section.JOBS, to -> {}),
                out -> out.section(Section.JOBS, to -> {}).section(Section.QUEUE, to -> to.whole(7)),
                out -> out.section(Section.QUEUE, to -> to.whole(7).section(Section.JOBS, inner -> {})))) {
            assertThatThrownBy(() ->
                            read(writer.entry(later), in -> in.into(new Sections().with(Section.QUEUE, new Counter()))))
                    .isInstanceOf(UnreadableState.class)
                    .hasMessageContainingAll("tag 12", "Run the newer Ville");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 60, 8185, 1_048_570})
    void nestedSectionsReadBackAtEveryLengthAroundOneThatTakesAnotherByte(int from) {
        for (int length = from; length < from + 12; length++) {
            String text = "x".repeat(length);
            byte[] bytes = new StateWriter()
                    .entry(out ->
                            out.section(Section.SAMPLE, to -> to.section(Section.NAME, inner -> inner.text(text))));
            String back = read(
                    bytes, in -> in.section(Section.SAMPLE, sample -> sample.section(Section.NAME, StateReader::text)));
            assertThat(back).isEqualTo(text);
        }
    }

    @Test
    void theExtremesOfEachKindOfValueReadBack() {
        List<Long> wholes = List.of(Long.MIN_VALUE, -1L, 0L, 63L, 64L, Long.MAX_VALUE);
        List<Instant> times = List.of(Instant.MIN, Instant.MAX);
        byte[] bytes = writer.entry(
                out -> out.list(wholes, out::whole).list(times, out::time).optionalNumber(Double.NaN));
        List<Object> back = read(bytes, in -> List.of(in.list(in::whole), in.list(in::time), in.optionalNumber()));
        assertThat(back).containsExactly(wholes, times, Double.NaN);
    }

    @Test
    void noTwoSectionsShareATag() {
        assertThat(Stream.of(Section.values()).map(section -> section.tag)).doesNotHaveDuplicates();
    }
}
