package dev.ville.engine;

import java.nio.ByteBuffer;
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
final class Positions {
    private static final int MOST_MARKS = 4;

    private record Mark(long offset, long timestamp) {
        boolean covers(Mark other) {
            return other.offset <= offset && other.timestamp <= timestamp;
        }

        Mark joined(Mark other) {
            return new Mark(Math.max(offset, other.offset), Math.max(timestamp, other.timestamp));
        }
    }

    /** By topic and partition, the oldest first. */
    private final Map<String, Map<Integer, List<Mark>>> marks = new LinkedHashMap<>();

    boolean covers(Origin record) {
        List<Mark> known = marks.getOrDefault(record.topic(), Map.of()).getOrDefault(record.partition(), List.of());
        var place = new Mark(record.offset(), record.timestamp());
        for (Mark mark : known) {
            if (mark.covers(place)) {
                return true;
            }
        }
        return false;
    }

    /** Takes a record that is not covered. */
    void add(Origin record) {
        List<Mark> known = of(record.topic(), record.partition());
        var place = new Mark(record.offset(), record.timestamp());
        int last = known.size() - 1;
        if (last >= 0 && place.offset() > known.get(last).offset()) {
            known.set(last, known.get(last).joined(place));
            return;
        }
        known.add(place);
        if (known.size() > MOST_MARKS) {
            Mark oldest = known.remove(0);
            known.set(0, known.get(0).joined(oldest));
        }
    }

    private List<Mark> of(String topic, int partition) {
        return marks.computeIfAbsent(topic, unused -> new LinkedHashMap<>())
                .computeIfAbsent(partition, unused -> new ArrayList<>(1));
    }

    void save(ByteBuffer out) {
        out.putInt(marks.size());
        marks.forEach((topic, partitions) -> {
            StateBytes.putText(out, topic);
            out.putInt(partitions.size());
            partitions.forEach((partition, known) -> {
                out.putInt(partition).put((byte) known.size());
                known.forEach(mark -> out.putLong(mark.offset()).putLong(mark.timestamp()));
            });
        });
    }

    void load(ByteBuffer in) {
        for (int topics = in.getInt(); topics > 0; topics--) {
            String topic = StateBytes.requiredText(in);
            for (int partitions = in.getInt(); partitions > 0; partitions--) {
                List<Mark> known = of(topic, in.getInt());
                for (int left = in.get(); left > 0; left--) {
                    known.add(new Mark(in.getLong(), in.getLong()));
                }
            }
        }
    }
}
