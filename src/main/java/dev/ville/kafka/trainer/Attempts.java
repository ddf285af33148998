package dev.ville.kafka.trainer;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * For each monitor of a partition, how often in a row a trainer began a job and never ended it. It is the metadata of
 * the group's offset, and so outlives a trainer that the job kills.
 */
final class Attempts {
    /** One or two unfinished attempts may be no fault of the job's. */
    static final int MOST = 3;

    private static final Pattern ENTRY = Pattern.compile("([0-9a-f]{1,8})=([0-9]{1,4})");

    /** A broker takes 4,096 characters by default. For the same reason, monitors go by their names' hashes. */
    private static final int MOST_MONITORS = 200;

    private final Map<String, Integer> counts = new LinkedHashMap<>();

    /** Reads what {@link #text} gave, and passes over anything else. */
    Attempts(String text) {
        ENTRY.matcher(text).results().forEach(entry -> counts.put(entry.group(1), Integer.valueOf(entry.group(2))));
    }

    int of(String monitor) {
        return counts.getOrDefault(key(monitor), 0);
    }

    /** A copy in which one more job of the monitor has begun. */
    Attempts begun(String monitor) {
        var more = new Attempts(text());
        more.counts.remove(key(monitor));
        more.counts.put(key(monitor), of(monitor) + 1);
        return more;
    }

    /** After a job that was skipped for its attempts, the monitor's next job has only one. */
    void ended(String monitor) {
        counts.computeIfPresent(key(monitor), (key, count) -> count >= MOST ? MOST - 1 : null);
    }

    String text() {
        return counts.entrySet().stream()
                .skip(Math.max(0, counts.size() - MOST_MONITORS))
                .map(entry -> entry.getKey() + "=" + entry.getValue())
                .collect(Collectors.joining(" "));
    }

    private static String key(String monitor) {
        return Integer.toHexString(monitor.hashCode());
    }
}
