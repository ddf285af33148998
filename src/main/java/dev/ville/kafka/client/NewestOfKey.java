package dev.ville.kafka.client;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * Passes a record unless another partition has given a later one of its key. A key moves when its topic's number of
 * partitions changes, and Kafka keeps no order between its old partition and its new one.
 */
final class NewestOfKey implements Predicate<ConsumerRecord<String, byte[]>> {
    private record Place(int partition, long time) {}

    private final Map<String, Place> places = new HashMap<>();

    @Override
    public boolean test(ConsumerRecord<String, byte[]> record) {
        Place known = places.get(record.key());
        if (known != null && known.partition() != record.partition() && known.time() > record.timestamp()) {
            return false;
        }
        places.put(record.key(), new Place(record.partition(), record.timestamp()));
        return true;
    }
}
