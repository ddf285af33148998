package dev.ville.kafka.client;

import java.lang.reflect.Field;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import kafka.server.KafkaRaftServer;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.kafka.metadata.MetadataCache;

/** Starts a broker of Kafka 4.4 with the remedies of {@link TransactionMarkers} and {@link GroupLoads}, by replacing two private fields. */
public final class BrokerMends {
    private static final long LOOK_NANOS = 1_000_000;

    private BrokerMends() {}

    /** The coordinators are made early in the start, and have work before its end, so another thread watches for them. */
    public static void start(KafkaRaftServer server) {
        var over = new AtomicBoolean();
        CompletableFuture<Void> mending = CompletableFuture.runAsync(
                () -> {
                    boolean last;
                    do {
                        LockSupport.parkNanos(LOOK_NANOS);
                        last = over.get();
                    } while (!mend(server) && !last);
                },
                task -> new Thread(task, "ville-mends").start());
        try {
            server.startup();
        } finally {
            over.set(true);
        }
        mending.join();
    }

    /** Returns false if a coordinator is still to come. */
    private static boolean mend(KafkaRaftServer server) {
        try {
            Object broker = MethodUtils.invokeMethod(FieldUtils.readField(server, "broker", true), "get");
            Object transactions = FieldUtils.readField(broker, "transactionCoordinator", true);
            Object groups = FieldUtils.readField(broker, "groupCoordinator", true);
            if (transactions == null || groups == null) {
                return false;
            }
            Object markers = FieldUtils.readField(transactions, "txnMarkerChannelManager", true);
            var cache = (MetadataCache) FieldUtils.readField(markers, "metadataCache", true);
            FieldUtils.writeField(markers, "metadataCache", TransactionMarkers.waitingForLeaders(cache), true);
            Object runtime = FieldUtils.readField(groups, "runtime", true);
            Field loader = FieldUtils.getField(runtime.getClass(), "loader", true);
            loader.set(runtime, GroupLoads.oneAtATime(loader.getType(), loader.get(runtime)));
            return true;
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this version of Kafka makes its coordinators otherwise", e);
        }
    }
}
