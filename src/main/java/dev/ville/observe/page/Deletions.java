package dev.ville.observe.page;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Where the present life of a deleted monitor's name began. Its alerts stay in their topic, and must not pass for those of a
 * new monitor of that name, which goes on in a later epoch.
 */
final class Deletions {
    static final int MOST = 10_000;

    /** For a name that has not come back. */
    private static final int GONE = Integer.MAX_VALUE;

    /** The name that was deleted longest ago first. */
    private final Map<String, Integer> firstEpochs = new LinkedHashMap<>();

    synchronized void deleted(String monitor) {
        firstEpochs.remove(monitor);
        firstEpochs.put(monitor, GONE);
        if (firstEpochs.size() > MOST) {
            firstEpochs.remove(firstEpochs.keySet().iterator().next());
        }
    }

    /** Takes each of a monitor's own records, and reads only the first after a deletion. */
    synchronized void heardOf(LatestStatuses.Status status) {
        if (firstEpoch(status.key) == GONE && status.isReadable()) {
            firstEpochs.put(status.key, status.standing().epoch());
        }
    }

    synchronized int firstEpoch(String monitor) {
        return firstEpochs.getOrDefault(monitor, 0);
    }
}
