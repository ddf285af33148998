package dev.ville.kafka.client;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import kafka.server.KafkaRaftServer;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.metadata.MetadataCache;

/**
 * Mends a fault of Kafka 4.4's broker. When it ends a transaction, it takes a partition that has no leader for a deleted one,
 * and writes no marker there. The transaction then stays open in that partition for ever, and no reader gets past it. A single
 * broker that restarts after a crash goes through just that state. Here its markers wait for a leader.
 */
public final class TransactionMarkers {
    private static final long LOOK_NANOS = 1_000_000;

    private TransactionMarkers() {}

    /** The coordinator is made early in the start, and has work before its end, so another thread watches for it. */
    public static void startMended(KafkaRaftServer server) {
        var over = new AtomicBoolean();
        CompletableFuture<Void> mending = CompletableFuture.runAsync(
                () -> {
                    boolean last;
                    do {
                        LockSupport.parkNanos(LOOK_NANOS);
                        last = over.get();
                    } while (!mend(server) && !last);
                },
                task -> new Thread(task, "ville-markers").start());
        try {
            server.startup();
        } finally {
            over.set(true);
        }
        mending.join();
    }

    /** Returns false if there is no coordinator yet. */
    private static boolean mend(KafkaRaftServer server) {
        try {
            Object broker = MethodUtils.invokeMethod(FieldUtils.readField(server, "broker", true), "get");
            Object coordinator = FieldUtils.readField(broker, "transactionCoordinator", true);
            if (coordinator != null) {
                Object markers = FieldUtils.readField(coordinator, "txnMarkerChannelManager", true);
                var cache = (MetadataCache) FieldUtils.readField(markers, "metadataCache", true);
                FieldUtils.writeField(markers, "metadataCache", waitingForLeaders(cache), true);
            }
            return coordinator != null;
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this version of Kafka makes its transaction coordinator otherwise", e);
        }
    }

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
