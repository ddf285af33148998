package dev.ville.engine;

import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import dev.ville.state.Stored;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * How far a monitor has read each partition of its inputs. Kafka forgets a consumer group's offsets after a week
 * without it, and the inputs are then read again from their start: without these marks, every sample would count twice.
 *
 * <p>A mark covers the records whose offset and timestamp are both at most its own. Every record that was taken stays
 * covered, since marks only grow. A topic that was made anew starts again at offset 0, but with later timestamps, and so
 * gets a further mark.
 */
final class Positions implements Stored {
    /** For one partition. */
    private static final int MOST_MARKS = 4;

    /** A later one is in a finer unit than milliseconds, and as it stands would cover every record to come. */
    private static final long LAST_TIMESTAMP =
            Instant.parse("2200-01-01T00:00:00Z").toEpochMilli();

    private static final class Mark {
        final int partition;
        long offset;
        long timestamp;

        Mark(int partition, long offset, long timestamp) {
            this.partition = partition;
            this.offset = offset;
            this.timestamp = timestamp;
        }

        void growTo(long otherOffset, long otherTimestamp) {
            offset = Math.max(offset, otherOffset);
            timestamp = Math.max(timestamp, otherTimestamp);
        }
    }

    /** By topic, the oldest first. */
    private final Map<String, List<Mark>> marks = new LinkedHashMap<>(2);

    boolean covers(Origin record) {
        for (Mark mark : marks.getOrDefault(record.topic(), List.of())) {
            if (mark.partition == record.partition()
                    && record.offset() <= mark.offset
                    && timestamp(record) <= mark.timestamp) {
                return true;
            }
        }
        return false;
    }

    /** Takes a record that is not covered. */
    void add(Origin record) {
        List<Mark> known = of(record.topic());
        Mark newest = null;
        for (Mark mark : known) {
            newest = mark.partition == record.partition() ? mark : newest;
        }
        if (newest != null && record.offset() > newest.offset) {
            newest.growTo(record.offset(), timestamp(record));
            return;
        }
        known.add(new Mark(record.partition(), record.offset(), timestamp(record)));
        List<Mark> own = known.stream()
                .filter(mark -> mark.partition == record.partition())
                .toList();
        if (own.size() > MOST_MARKS) {
            own.get(1).growTo(own.get(0).offset, own.get(0).timestamp);
            known.remove(own.get(0));
        }
    }

    private static long timestamp(Origin record) {
        long timestamp = record.timestamp();
        while (timestamp > LAST_TIMESTAMP) {
            timestamp /= 1000;
        }
        return timestamp;
    }

    private List<Mark> of(String topic) {
        return marks.computeIfAbsent(topic, unused -> new ArrayList<>(1));
    }

    @Override
    public void save(StateWriter out) {
        out.map(
                marks,
                known -> out.list(
                        known,
                        mark -> out.whole(mark.partition).whole(mark.offset).whole(mark.timestamp)));
    }

    @Override
    public void load(StateReader in) {
        marks.putAll(in.map(() -> in.list(() -> new Mark(in.smallWhole(), in.whole(), in.whole()))));
    }
}
