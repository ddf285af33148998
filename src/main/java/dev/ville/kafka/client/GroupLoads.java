package dev.ville.kafka.client;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Mends a fault of Kafka 4.4's broker. If it loses and regains the lead of the groups' offsets while it loads them, it takes the end
 * of the first load for that of the second, and serves groups that are half loaded. The members that it loads after that never
 * expire, so the next rebalance waits for them for all of {@code max.poll.interval.ms}. A broker that restarts after a crash
 * loses and regains that lead. Here each load ends before the coordinator takes up anything else.
 */
final class GroupLoads {
    /** A broker that is closing may never end a load. */
    private static final long PATIENCE_SECONDS = 60;

    private GroupLoads() {}

    /** Wraps the coordinator's loader, of that interface, so that its loads have ended when it returns them. */
    static Object oneAtATime(Class<?> type, Object loader) {
        InvocationHandler handler = (proxy, method, args) -> {
            Object answer = method.invoke(loader, args);
            if (answer instanceof CompletableFuture<?> load) {
                var unused = load.handle((summary, failure) -> true)
                        .completeOnTimeout(false, PATIENCE_SECONDS, TimeUnit.SECONDS)
                        .join();
            }
            return answer;
        };
        return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler);
    }
}
