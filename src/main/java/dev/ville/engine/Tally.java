package dev.ville.engine;

import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;

/** Counts by kind. They are saved by name, so kinds may be added. */
public final class Tally<K extends Enum<K>> {
    private final Class<K> type;
    private final Map<K, Long> counts;

    public Tally(Class<K> type) {
        this.type = type;
        this.counts = new EnumMap<>(type);
    }

    public void add(K kind) {
        counts.merge(kind, 1L, Long::sum);
    }

    void subtract(K kind) {
        counts.merge(kind, -1L, Long::sum);
    }

    /** Only the kinds that have occurred. */
    public Map<K, Long> counts() {
        return Collections.unmodifiableMap(new EnumMap<>(counts));
    }

    public void save(ByteBuffer out) {
        out.put((byte) counts.size());
        counts.forEach((kind, count) -> {
            StateBytes.putText(out, kind.name());
            out.putLong(count);
        });
    }

    public void load(ByteBuffer in) {
        for (int left = in.get(); left > 0; left--) {
            counts.put(Enum.valueOf(type, StateBytes.requiredText(in)), in.getLong());
        }
    }
}
