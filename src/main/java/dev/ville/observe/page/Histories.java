package dev.ville.observe.page;

import dev.ville.codec.OutputFormat;
import dev.ville.report.SeriesName;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The series that were looked at last. No other has a history in memory, so a large fleet costs no more than a small one. */
final class Histories {
    static final int MOST = 32;

    /** By status key, the one that was looked at longest ago first. */
    private final Map<String, SeriesHistory> watched = new LinkedHashMap<>();

    private final Set<SeriesHistory> due = new LinkedHashSet<>();

    /** Returns what is known now, and has it refreshed for the next look. */
    synchronized SeriesHistory look(SeriesName name, byte[] status, int firstEpoch) {
        String key = OutputFormat.statusKey(name);
        SeriesHistory history = watched.remove(key);
        if (history == null || history.firstEpoch != firstEpoch) {
            due.remove(history);
            history = new SeriesHistory(name, firstEpoch);
            history.take(status);
        }
        watched.put(key, history);
        if (watched.size() > MOST) {
            due.remove(watched.remove(watched.keySet().iterator().next()));
        }
        due.add(history);
        notifyAll();
        return history;
    }

    synchronized @Nullable SeriesHistory watched(String key) {
        return watched.get(key);
    }

    /** With a monitor's own series go all its others. */
    synchronized void forget(String key) {
        String ofParts = key + '\t';
        boolean whole = !OutputFormat.isKeyOfPart(key);
        List.copyOf(watched.keySet()).stream()
                .filter(each -> each.equals(key) || (whole && each.startsWith(ofParts)))
                .forEach(each -> due.remove(watched.remove(each)));
    }

    synchronized SeriesHistory awaitDue() throws InterruptedException {
        while (due.isEmpty()) {
            wait();
        }
        SeriesHistory next = due.iterator().next();
        due.remove(next);
        return next;
    }
}
