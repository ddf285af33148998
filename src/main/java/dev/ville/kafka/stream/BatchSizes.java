package dev.ville.kafka.stream;

import dev.ville.codec.Envelope;
import dev.ville.input.row.SampleReaders;
import java.util.HashMap;
import java.util.Map;

/** How many rows a record that cannot be decoded probably held: as many as the last one of its topic that could. */
final class BatchSizes {
    /** Labels that share a topic with their predictions come in batches of their own. */
    private record Source(String monitor, String topic, boolean labels) {
        Source(String monitor, Envelope record) {
            this(monitor, record.topic(), SampleReaders.isMarked(record));
        }
    }

    /** Only those over 1. */
    private final Map<Source, Integer> sizes = new HashMap<>();

    void note(String monitor, Envelope record, int rows) {
        if (rows > 1) {
            sizes.put(new Source(monitor, record), rows);
        } else if (!sizes.isEmpty()) {
            sizes.remove(new Source(monitor, record));
        }
    }

    int usual(String monitor, Envelope record) {
        return sizes.getOrDefault(new Source(monitor, record), 1);
    }
}
