package dev.ville.input.sort;

import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rows of one file, as far as their times tell how it was written. */
final class Stretch {
    /** Beyond this the names are no monitors', and are not worth the heap. */
    private static final int MOST_MONITORS = 50_000;

    private record Seen(Instant time, long record) {}

    private final Steps ofAllFiles;
    private final Steps ofRecords = new Steps();
    private final Steps withinBatches = new Steps();

    /** Monitors may be interleaved whose times have nothing to do with each other. */
    private final Map<String, Seen> last = new HashMap<>();

    private @Nullable Instant opening;
    private Instant previous = Instant.MIN;
    private Instant earliest = Instant.MAX;
    private Instant latest = Instant.MIN;
    private boolean afterUntimed;
    private boolean interleaved;

    Stretch(Steps ofAllFiles) {
        this.ofAllFiles = ofAllFiles;
    }

    void add(String monitor, long record, Instant time) {
        if (last.size() > MOST_MONITORS) {
            last.clear();
        }
        Seen before = last.put(monitor, new Seen(time, record));
        if (before != null && before.record() == record) {
            withinBatches.add(before.time(), time);
        } else if (before != null) {
            ofRecords.add(before.time(), time);
            ofAllFiles.add(before.time(), time);
        }
        interleaved |= afterUntimed && opening != null;
        afterUntimed = false;
        opening = opening == null ? time : opening;
        previous = time;
        earliest = time.isBefore(earliest) ? time : earliest;
        latest = time.isAfter(latest) ? time : latest;
    }

    /** Takes a row without a time, and returns that of the row before it; {@link Instant#MIN} if there is none. */
    Instant addUntimed(String monitor) {
        afterUntimed = true;
        Seen before = last.get(monitor);
        return before == null ? previous : before.time();
    }

    void end() {
        last.clear();
    }

    /** The time of the first row that has one, or null. */
    @Nullable
    Instant opening() {
        return opening;
    }

    /** A file whose rows all have one time, such as one day's, is taken to run as the other files do. */
    boolean runsBackward() {
        return ofRecords.orElse(withinBatches.orElse(ofAllFiles)).runBackward();
    }

    boolean batchesRunBackward() {
        return withinBatches.runBackward();
    }

    /** Whether a row's place in the file says when it was. */
    boolean isOrderly() {
        return opening != null && ofRecords.runOneWay();
    }

    /** Whether rows without a time lie between others, and not just in a block that was joined on. */
    boolean isInterleaved() {
        return interleaved;
    }

    /** Where files meet at one time, the one that ends there comes first (−1), and the one that begins there last (1). */
    int side(Instant time) {
        return opening == null ? 0 : Boolean.compare(time.equals(earliest), time.equals(latest));
    }
}
