package dev.ville.engine;

import dev.ville.state.Section;
import dev.ville.state.StateReader;
import dev.ville.state.StateWriter;
import dev.ville.state.Stored;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How far a monitor has read each partition of its inputs. Kafka forgets a consumer group's offsets after a week
 * without it, and the inputs are then read again from their start: without these marks, every sample would count twice.
 *
 * <p>A mark covers the records of its topic whose offset and timestamp are both at most its own. Every record that was
 * taken stays covered, since marks only grow. A topic that was made again has another id, and no old mark covers it. The
 * old marks stay, since the repartition topic is read again too, and may still hold the old topic's records.
 *
 * <p>Format 1 kept no ids, and some brokers give none. A mark without one is taken to be of the topic that next comes
 * under its name, unless that is known to be new. Offsets that start again with later timestamps get a further mark.
 */
final class Positions implements Stored {
    /** For one partition. */
    private static final int MOST_MARKS = 8;

    /** In place of the id of a topic that is gone, and was read without one. */
    private static final long EARLIER_TOPIC = Long.MIN_VALUE;

    /** A later one is in a finer unit than milliseconds, and as it stands would cover every record to come. */
    private static final long LAST_TIMESTAMP =
            Instant.parse("2200-01-01T00:00:00Z").toEpochMilli();

    private static final class Mark {
        final int partition;
        long topicId = Origin.NO_ID;
        long offset;
        long timestamp;

        Mark(int partition, long offset, long timestamp) {
            this.partition = partition;
            this.offset = offset;
            this.timestamp = timestamp;
        }

        boolean mayBeOfTopic(Origin record) {
            return topicId == record.topicId()
                    || record.topicId() == Origin.NO_ID
                    || (topicId == Origin.NO_ID && !record.topicIsNew());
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
                    && mark.mayBeOfTopic(record)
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
        if (record.topicId() != Origin.NO_ID) {
            identify(known, record);
        }
        Mark newest = newest(known, record);
        if (newest != null && record.offset() > newest.offset) {
            newest.growTo(record.offset(), timestamp(record));
            return;
        }
        var further = new Mark(record.partition(), record.offset(), timestamp(record));
        further.topicId = record.topicId();
        known.add(further);
        List<Mark> own = known.stream()
                .filter(mark -> mark.partition == record.partition())
                .toList();
        if (own.size() > MOST_MARKS) {
            if (own.get(1).topicId == own.get(0).topicId) {
                own.get(1).growTo(own.get(0).offset, own.get(0).timestamp);
            }
            known.remove(own.get(0));
        }
    }

    /** Decides whether the marks without an id are of the record's topic, or of an earlier one. */
    private static void identify(List<Mark> known, Origin record) {
        Mark newest = newest(known, record);
        boolean startsAgain = newest != null && newest.topicId == Origin.NO_ID && record.offset() <= newest.offset;
        for (Mark mark : known) {
            if (mark.topicId == Origin.NO_ID) {
                mark.topicId = startsAgain || record.topicIsNew() ? EARLIER_TOPIC : record.topicId();
            }
        }
    }

    private static @Nullable Mark newest(List<Mark> known, Origin record) {
        Mark newest = null;
        for (Mark mark : known) {
            newest = mark.partition == record.partition() && mark.mayBeOfTopic(record) ? mark : newest;
        }
        return newest;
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
        out.section(
                Section.TOPIC_IDS,
                ids -> marks.values().forEach(known -> known.forEach(mark -> ids.whole(mark.topicId))));
    }

    @Override
    public void load(StateReader in) {
        marks.putAll(in.map(() -> in.list(() -> new Mark(in.smallWhole(), in.whole(), in.whole()))));
        var unused = in.optional(Section.TOPIC_IDS, ids -> {
            marks.values().forEach(known -> known.forEach(mark -> mark.topicId = ids.whole()));
            return this;
        });
    }

    /** Takes over the marks of a deleted monitor of the same name. */
    void succeed(Positions last) {
        marks.putAll(last.marks);
    }
}
