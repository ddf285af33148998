package dev.ville.kafka.patch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.SplittableRandom;
import java.util.TreeMap;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.errors.ProcessorStateException;
import org.apache.kafka.streams.processor.TaskId;
import org.apache.kafka.streams.processor.api.MockProcessorContext;
import org.apache.kafka.streams.state.KeyValueStore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BatchingStoreTest {
    @TempDir
    private Path folder;

    private KeyValueStore<Bytes, byte[]> open() {
        var settings = new Properties();
        settings.putAll(Map.of("application.id", "test", "bootstrap.servers", "127.0.0.1:1"));
        KeyValueStore<Bytes, byte[]> store =
                BatchingStore.supplier("ids", 20_000).get();
        store.init(
                new MockProcessorContext<>(settings, new TaskId(0, 0), folder.toFile()).getStateStoreContext(), store);
        return store;
    }

    @Test
    void itReadsAsAMapDoesWhetherAWriteIsOnTheHeapInRocksDbsMemoryOrInItsFiles() {
        var random = new SplittableRandom(1);
        var expected = new TreeMap<Bytes, Bytes>();
        for (int life = 0; life < 4; life++) {
            var store = open();
            for (int step = 0; step < 3000; step++) {
                Bytes key = Bytes.wrap(("id-" + random.nextInt(4000)).getBytes(UTF_8));
                assertThat(Bytes.wrap(store.get(key))).isEqualTo(expected.get(key));
                byte[] value = random.nextInt(4) == 0 ? null : ("value-" + random.nextLong()).getBytes(UTF_8);
                store.put(key, value);
                expected.compute(key, (same, before) -> Bytes.wrap(value));
            }
            if (life % 2 == 1) {
                Map<Bytes, Bytes> listed = new LinkedHashMap<>();
                try (var all = life == 1 ? store.all() : store.range(expected.firstKey(), expected.lastKey())) {
                    all.forEachRemaining(entry -> listed.put(entry.key, Bytes.wrap(entry.value)));
                }
                assertThat(listed).isEqualTo(expected);
            }
            store.commit(Map.of());
            store.close();
        }
    }

    @Test
    void aDamagedFileIsAnErrorAndNeverAnAbsentKey() throws IOException {
        var random = new SplittableRandom(1);
        List<Bytes> keys = random.longs(20_000)
                .mapToObj(id -> Bytes.wrap(("id-" + id).getBytes(UTF_8)))
                .toList();
        var written = open();
        keys.forEach(key -> written.put(key, key.get()));
        written.commit(Map.of());
        written.close();
        Path table;
        try (var files = Files.walk(folder)) {
            table = files.filter(file -> file.toString().endsWith(".sst"))
                    .max(Comparator.comparingLong(file -> file.toFile().length()))
                    .orElseThrow();
        }
        byte[] bytes = Files.readAllBytes(table);
        Arrays.fill(bytes, bytes.length / 3, bytes.length / 2, (byte) 0);
        Files.write(table, bytes);

        var store = open();
        int failed = 0;
        for (Bytes key : keys) {
            try {
                assertThat(store.get(key)).isEqualTo(key.get());
            } catch (ProcessorStateException e) {
                failed++;
            }
        }
        store.close();

        assertThat(failed).isBetween(1, keys.size() - 1);
    }
}
