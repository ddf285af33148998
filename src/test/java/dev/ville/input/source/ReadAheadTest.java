package dev.ville.input.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReadAheadTest {
    @Test
    void allItemsComeInOrderAndThenTheFailure() {
        Iterator<Integer> source = IntStream.range(0, 10_000)
                .peek(item -> {
                    if (item == 9_999) {
                        throw new IllegalStateException("cut short");
                    }
                })
                .iterator();
        List<Integer> heard = new ArrayList<>();
        try (var ahead = new ReadAhead<>(source, item -> 1000)) {
            assertThatThrownBy(() -> ahead.forEachRemaining(heard::add)).hasMessage("cut short");
        }
        assertThat(heard).isEqualTo(IntStream.range(0, 9_999).boxed().toList());
    }

    @Test
    void heavyItemsAreFetchedOnlyOneAhead() {
        var fetched = new AtomicInteger();
        try (var ahead =
                new ReadAhead<>(IntStream.generate(fetched::getAndIncrement).iterator(), item -> 1 << 20)) {
            assertThat(ahead.next()).isZero();
        }
        assertThat(fetched).hasValue(2);
    }
}
