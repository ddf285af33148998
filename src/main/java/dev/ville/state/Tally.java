package dev.ville.state;

import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.stream.Stream;

/** Counts by kind. They are saved by name, so kinds may be added. */
public final class Tally<K extends Enum<K>> implements Stored {
    /** The kinds' names in UTF-8, since they are saved after every record. */
    private static final ClassValue<byte[][]> NAMES = new ClassValue<>() {
        @Override
        protected byte[][] computeValue(Class<?> type) {
            return Stream.of(type.getEnumConstants())
                    .map(kind -> ((Enum<?>) kind).name().getBytes(StandardCharsets.UTF_8))
                    .toArray(byte[][]::new);
        }
    };

    private final Class<K> type;
    private final byte[][] names;
    private final K[] kinds;
    private final long[] counts;

    /** A bit for each kind that has occurred, even if its count is 0 again. */
    private long occurred;

    public Tally(Class<K> type) {
        this.type = type;
        names = NAMES.get(type);
        kinds = type.getEnumConstants();
        counts = new long[kinds.length];
    }

    public void add(K kind) {
        add(kind, 1);
    }

    /** Whether the kind has ever been counted. */
    @SuppressWarnings("EnumOrdinal") // It is only an index, and never saved.
    public boolean hasOccurred(K kind) {
        return (occurred >> kind.ordinal() & 1) != 0;
    }

    @SuppressWarnings("EnumOrdinal") // The same.
    public long count(K kind) {
        return counts[kind.ordinal()];
    }

    public void subtract(K kind) {
        add(kind, -1);
    }

    @SuppressWarnings("EnumOrdinal") // It is only an index, and never saved.
    public void add(K kind, long count) {
        counts[kind.ordinal()] += count;
        occurred |= 1L << kind.ordinal();
    }

    /** Only the kinds that have occurred. */
    public Map<K, Long> counts() {
        Map<K, Long> all = new EnumMap<>(type);
        for (int i = 0; i < kinds.length; i++) {
            if ((occurred >> i & 1) != 0) {
                all.put(kinds[i], counts[i]);
            }
        }
        return Collections.unmodifiableMap(all);
    }

    @Override
    public void save(StateWriter out) {
        out.whole(Long.bitCount(occurred));
        for (long left = occurred; left != 0; left &= left - 1) {
            int i = Long.numberOfTrailingZeros(left);
            out.utf8(names[i]).whole(counts[i]);
        }
    }

    @Override
    public void load(StateReader in) {
        in.each(() -> add(in.constant(type), in.whole()));
    }
}
