package dev.ville.input.sort;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ville.error.Failure;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiskSortTest {
    private static final int LITTLE_MEMORY = 50_000;

    @TempDir
    Path folder;

    private static List<Integer> fill(DiskSort sort) {
        List<Integer> numbers =
                new Random(1).ints(50_000, 0, Integer.MAX_VALUE).boxed().toList();
        numbers.forEach(number ->
                sort.add(ByteBuffer.allocate(4 + number % 50).putInt(number).array()));
        return numbers;
    }

    @Test
    void itOrdersFarMoreThanItsMemoryHoldsAndLeavesNothingBehind() {
        List<Integer> sorted = new ArrayList<>();
        try (var sort = new DiskSort(folder, LITTLE_MEMORY)) {
            List<Integer> numbers = fill(sort);
            sort.drain(
                    UnaryOperator.identity(),
                    entry -> sorted.add(ByteBuffer.wrap(entry).getInt()));

            assertThat(sorted).isEqualTo(numbers.stream().sorted().toList());
        }
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aFailureHalfwayLeavesNothingBehind() {
        try (var sort = new DiskSort(folder, LITTLE_MEMORY)) {
            int halfway = fill(sort).get(25_000);

            assertThatThrownBy(() -> sort.drain(
                            entry -> {
                                if (ByteBuffer.wrap(entry).getInt() == halfway) {
                                    throw new IllegalStateException("halfway");
                                }
                                return entry;
                            },
                            entry -> {}))
                    .hasMessage("halfway");
        }
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aFolderThatCannotBeWrittenIsNamedWithTheMend() {
        assertThatThrownBy(() -> new DiskSort(folder.resolve("absent"), LITTLE_MEMORY))
                .isInstanceOf(Failure.class)
                .hasMessageContainingAll("absent", "-Djava.io.tmpdir");
    }
}
