package dev.ville.explain;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TapeTest {
    private static List<Path> files() throws IOException {
        try (Stream<Path> all = Files.list(Path.of(System.getProperty("java.io.tmpdir")))) {
            return all.filter(path -> path.toString().endsWith(".explain")).toList();
        }
    }

    @Test
    void whatOutgrowsTheHeapIsReadBackInAnyOrderAndLeavesNoFile() throws IOException {
        var random = new Random(1);
        Map<Long, ByteBuffer> written = new HashMap<>();
        List<Path> others = files();
        try (var tape = new Tape()) {
            while (tape.length() < 5L * Tape.LONGEST) {
                byte[] bytes = new byte[written.size() == 100 ? Tape.LONGEST : 1 + random.nextInt(20_000)];
                random.nextBytes(bytes);
                written.put(tape.append(ByteBuffer.wrap(bytes)), ByteBuffer.wrap(bytes));
            }
            written.forEach((position, bytes) ->
                    assertThat(tape.read(position, bytes.remaining())).isEqualTo(bytes));
        }
        assertThat(files()).isSubsetOf(others);
    }
}
