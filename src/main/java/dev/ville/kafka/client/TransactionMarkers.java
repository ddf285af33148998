package dev.ville.kafka.client;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.Optional;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.metadata.MetadataCache;

/**
 * Mends a fault of Kafka 4.4's broker. When it ends a transaction, it takes a partition that has no leader for a deleted one,
 * and writes no marker there. The transaction then stays open in that partition for ever, and no reader gets past it. A single
 * broker that restarts after a crash goes through just that state. Here its markers wait for a leader.
 */
final class TransactionMarkers {

    private TransactionMarkers() {}

    /** To the coordinator, no answer means a deleted partition, and the answer "no node" that it should ask again. */
    static MetadataCache waitingForLeaders(MetadataCache cache) {
        InvocationHandler handler = (proxy, method, args) -> {
            Object answer = method.invoke(cache, args);
            boolean leaderless = method.getName().equals("getPartitionLeaderEndpoint")
                    && Optional.empty().equals(answer)
                    && cache.contains(new TopicPartition((String) args[0], (Integer) args[1]));
            return leaderless ? Optional.of(Node.noNode()) : answer;
        };
        return (MetadataCache) Proxy.newProxyInstance(
                MetadataCache.class.getClassLoader(), new Class<?>[] {MetadataCache.class}, handler);
    }
}
