package dev.ville.observe.page;

import dev.ville.codec.OutputFormat;
import dev.ville.codec.OutputReader;
import dev.ville.error.FormatException;
import dev.ville.report.Backlog;
import dev.ville.report.Standing;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The latest record under each key of the status topic. They stay bytes until somebody asks, so following a fleet that
 * nobody looks at costs next to nothing. One thread writes, and any may read.
 */
final class LatestStatuses {
    /** What a map's entry, its key and its standing take beside the record. */
    private static final int OVERHEAD = 350;

    static final class Status {
        final String key;
        final byte[] bytes;
        private volatile @Nullable Standing standing;

        private Status(String key, byte[] bytes) {
            this.key = key;
            this.bytes = bytes;
        }

        Standing standing() {
            Standing known = standing;
            if (known == null) {
                known = read();
                standing = known;
            }
            return known;
        }

        private Standing read() {
            try {
                return OutputFormat.isKeyOfPart(key)
                        ? Standing.of(OutputReader.part(bytes))
                        : Standing.of(OutputReader.status(bytes));
            } catch (FormatException e) {
                return Standing.unreadable(key);
            }
        }

        boolean isReadable() {
            return standing().isReadable();
        }
    }

    private final NavigableMap<String, Status> monitors = new ConcurrentSkipListMap<>();
    private final NavigableMap<String, Status> parts = new ConcurrentSkipListMap<>();
    private long roomForParts;
    private volatile boolean partial;

    /** Once segments and models have taken {@code roomForParts} bytes, only those with an alert are added. */
    LatestStatuses(long roomForParts) {
        this.roomForParts = roomForParts;
    }

    /** Null is a tombstone. */
    void put(String key, byte @Nullable [] bytes) {
        boolean part = OutputFormat.isKeyOfPart(key);
        NavigableMap<String, Status> kept = part ? parts : monitors;
        Status status = bytes == null ? null : new Status(key, bytes);
        if (part
                && status != null
                && roomForParts < size(status)
                && !parts.containsKey(key)
                && status.standing().firing().isEmpty()) {
            partial = true;
            return;
        }
        Status before = status == null ? kept.remove(key) : kept.put(key, status);
        roomForParts += part ? size(before) - size(status) : 0;
    }

    private static int size(@Nullable Status status) {
        return status == null ? 0 : status.bytes.length + OVERHEAD;
    }

    /** Whether any segment or model was left out. */
    boolean isPartial() {
        return partial;
    }

    @Nullable
    Status monitor(String name) {
        return monitors.get(name);
    }

    Stream<Status> parts(Status monitor, String kind) {
        String prefix = monitor.key + '\t' + kind;
        return parts.subMap(prefix + '\t', prefix + '\n').values().stream()
                .filter(part -> part.standing().isShownWith(monitor.standing()));
    }

    List<Ranked> worstFirst(Instant now, Function<String, @Nullable Backlog> backlogs) {
        List<Ranked> all = new ArrayList<>();
        for (Status monitor : monitors.values()) {
            int breached = parts.isEmpty()
                    ? 0
                    : Documents.breached(parts(monitor, "segment").map(Status::standing));
            all.add(new Ranked(
                    monitor.standing(),
                    Timeliness.of(monitor.standing(), now, backlogs.apply(monitor.key)),
                    breached,
                    Ranked.Past.NONE));
        }
        all.sort(null);
        return all;
    }
}
