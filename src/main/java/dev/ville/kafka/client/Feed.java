package dev.ville.kafka.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.codec.Envelope;
import dev.ville.config.MonitorConfiguration;
import dev.ville.error.InputException;
import dev.ville.model.UnusableRecord;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Sends samples to their monitors' topics at a steady rate. They are keyed by monitor, which keeps their order. */
public final class Feed implements AutoCloseable {
    private final Cluster cluster;
    private final Function<MonitorConfiguration, @Nullable String> topic;
    private final Sender sender;
    private final double nanosEach;
    private final Set<String> topics = new TreeSet<>();
    private long started;
    private long sent;

    /**
     * Starts a feed.
     *
     * @param topic gives a monitor's topic, or null for Ville's own
     * @param rate samples a second; 0 for no limit
     */
    public Feed(Cluster cluster, Function<MonitorConfiguration, @Nullable String> topic, double rate) {
        this.cluster = cluster;
        this.topic = topic;
        this.nanosEach = rate == 0 ? 0 : (double) TimeUnit.SECONDS.toNanos(1) / rate;
        this.sender = new Sender(cluster);
    }

    public static void checkRate(double rate) {
        if (!(rate >= 0)) {
            throw new InputException("--rate is " + rate + ", but must be positive, or 0 for no limit");
        }
    }

    public void send(String monitor, JsonNode sample) {
        send(monitor, topic.apply(cluster.configuration().monitor(monitor)), sample);
    }

    /** Sends to this topic, or for null to Ville's own. */
    public void send(String monitor, @Nullable String chosen, JsonNode sample) {
        byte[] bytes = sample.toString().getBytes(StandardCharsets.UTF_8);
        if (bytes.length > Envelope.LARGEST_VALUE) {
            throw new UnusableRecord(
                    UnusableRecord.Reason.TOO_LARGE,
                    "the row takes " + bytes.length + " bytes, and the limit is " + Envelope.LARGEST_VALUE);
        }
        String target = Objects.requireNonNullElse(chosen, cluster.topics().samples());
        sender.send(target, monitor, bytes);
        topics.add(target);
        if (sent++ == 0) {
            started = System.nanoTime();
        }
        LockSupport.parkNanos((long) ((double) sent * nanosEach) - (System.nanoTime() - started));
    }

    public long sent() {
        return sent;
    }

    public Set<String> topics() {
        return topics;
    }

    @Override
    public void close() {
        sender.close();
    }
}
