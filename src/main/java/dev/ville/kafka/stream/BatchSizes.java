package dev.ville.kafka.stream;

import java.util.HashMap;
import java.util.Map;

/** How many rows a record that cannot be decoded probably held: as many as the last one of its topic that could. */
final class BatchSizes {
    private record Source(String monitor, String topic) {}

    /** Only those over 1. */
    private final Map<Source, Integer> sizes = new HashMap<>();

    void note(String monitor, String topic, int rows) {
        if (rows > 1) {
            sizes.put(new Source(monitor, topic), rows);
        } else if (!sizes.isEmpty()) {
            sizes.remove(new Source(monitor, topic));
        }
    }

    int usual(String monitor, String topic) {
        return sizes.getOrDefault(new Source(monitor, topic), 1);
    }
}
