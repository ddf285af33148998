package dev.ville.observe.page;

import dev.ville.codec.OutputFormat;
import dev.ville.codec.OutputReader;
import dev.ville.error.FormatException;
import dev.ville.report.Backlog;
import dev.ville.report.SeriesName;
import dev.ville.report.Standing;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
        private volatile @Nullable Glance glance;

        private Status(String key, byte[] bytes) {
            this.key = key;
            this.bytes = bytes;
        }

        Glance glance() {
            Glance known = glance;
            if (known == null) {
                known = read();
                glance = known;
            }
            return known;
        }

        private Glance read() {
            try {
                return OutputFormat.isKeyOfPart(key)
                        ? Glance.of(OutputReader.part(bytes))
                        : Glance.of(OutputReader.status(bytes));
            } catch (FormatException e) {
                return Glance.unreadable(nameInKey(), key);
            }
        }

        /** The inverse of {@link OutputFormat#statusKey}. */
        private SeriesName nameInKey() {
            String[] words = key.split("\t", -1);
            Map<String, String> names = new HashMap<>();
            for (int i = 2; i < words.length; i += 2) {
                names.put(words[i - 1], words[i]);
            }
            return new SeriesName(
                    words[0], names.get("segment"), names.get("model"), names.get("version"), names.get("metric"));
        }

        Standing standing() {
            return glance().standing();
        }

        /** Whether the series is the one that its key names. */
        boolean isKnown() {
            return OutputFormat.statusKey(glance().name()).equals(key);
        }

        boolean isReadable() {
            return standing().isReadable();
        }
    }

    private final NavigableMap<String, Status> monitors = new ConcurrentSkipListMap<>();
    private final NavigableMap<String, Status> parts = new ConcurrentSkipListMap<>();
    private long roomForParts;
    private volatile boolean partial;

    /** Once the parts of monitors have taken {@code roomForParts} bytes, only those with an alert are added. */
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
                && !status.glance().isAlarming()) {
            partial = true;
            return;
        }
        Status before = status == null ? kept.remove(key) : kept.put(key, status);
        roomForParts += part ? size(before) - size(status) : 0;
    }

    private static int size(@Nullable Status status) {
        return status == null ? 0 : status.bytes.length + OVERHEAD;
    }

    /** Whether any part of a monitor was left out. */
    boolean isPartial() {
        return partial;
    }

    @Nullable
    Status monitor(String name) {
        return monitors.get(name);
    }

    /** Null if there is no such series, or it is not shown with its monitor. */
    @Nullable
    Status part(Status monitor, SeriesName name) {
        Status part = parts.get(OutputFormat.statusKey(name));
        return part != null && isShown(part, monitor) ? part : null;
    }

    /** All of the monitor's series but its own. */
    Stream<Status> parts(Status monitor) {
        return parts.subMap(monitor.key + '\t', monitor.key + '\n').values().stream()
                .filter(part -> isShown(part, monitor));
    }

    /** A newer Ville may have parts of a kind that this one does not know, and would take for another series. */
    private static boolean isShown(Status part, Status monitor) {
        return part.standing().isShownWith(monitor.standing()) && part.isKnown();
    }

    List<Ranked> worstFirst(Instant now, Function<String, @Nullable Backlog> backlogs) {
        List<Ranked> all = new ArrayList<>();
        for (Status monitor : monitors.values()) {
            all.add(Ranked.monitor(
                    monitor.glance(),
                    parts.isEmpty()
                            ? List.of()
                            : parts(monitor).map(Status::glance).toList(),
                    Timeliness.of(monitor.standing(), now, backlogs.apply(monitor.key)),
                    Ranked.Past.NONE));
        }
        all.sort(null);
        return all;
    }
}
