package dev.ville.observe;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.Locale;
import java.util.Map;

/** Whether records flow through an instance. Kafka's own binder would add some 170 series to say as much. */
public final class PipelineMeters {
    /** What an operator needs to know of a Kafka Streams state. */
    public enum StreamState {
        REBALANCING,
        RUNNING,
        STOPPED
    }

    private final Readings stream;
    private final Readings kafka;
    private final Readings progress;

    public PipelineMeters(MeterRegistry registry) {
        stream = new Readings(registry);
        kafka = new Readings(registry);
        progress = new Readings(registry);
    }

    public synchronized void stream(StreamState current) {
        stream.update(out -> {
            for (StreamState state : StreamState.values()) {
                out.flag(
                        "stream.state",
                        "1 for the stream's current state. Rebalancing includes starting and restoring state.",
                        Tags.of("state", state.name().toLowerCase(Locale.ROOT)),
                        state == current);
            }
        });
    }

    public synchronized void progress(boolean stalled, int revision) {
        progress.update(out -> {
            out.flag(
                    "stream.stalled",
                    "Whether a partition of any instance has had records, and no commit, for a minute.",
                    Tags.empty(),
                    stalled);
            out.gauge(
                    "configuration.revision",
                    "The revision of the shared configuration that this instance runs.",
                    Tags.empty(),
                    (double) revision);
        });
    }

    /** Kafka has answered, with the whole application's lag in each topic that it reads. */
    public synchronized void answered(Map<String, Long> lagByTopic) {
        describe(true, lagByTopic);
    }

    /** The last lag is withdrawn, because it would look like a current one. */
    public synchronized void unanswered() {
        describe(false, Map.of());
    }

    private void describe(boolean reachable, Map<String, Long> lagByTopic) {
        kafka.update(out -> {
            out.flag(
                    "kafka.reachable", "Whether Kafka answered the last request for offsets.", Tags.empty(), reachable);
            lagByTopic.forEach((topic, lag) -> out.gauge(
                    "consumer.lag.records",
                    "Records that no instance has processed yet. Every instance reports the same figure.",
                    Tags.of("topic", topic),
                    (double) lag));
        });
    }
}
