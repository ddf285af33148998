package dev.ville.kafka.client;

import dev.ville.observe.PipelineMeters;
import dev.ville.observe.PipelineMeters.StreamState;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.kafka.streams.KafkaStreams;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the pipeline's metrics current. The lag is asked of the brokers, because a consumer's own figure stands still
 * when its thread is stuck, and leaves out partitions that nobody reads.
 */
public final class PipelineWatch implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(PipelineWatch.class);
    private static final Duration STATE_PERIOD = Duration.ofMillis(250);
    private static final Duration LAG_PERIOD = Duration.ofSeconds(5);

    /** Two threads, so that a broker that does not answer holds up no change of state. */
    private final ScheduledExecutorService timer = Executors.newScheduledThreadPool(2);

    private final Cluster cluster;
    private final PipelineMeters meters;
    private boolean failing;

    public PipelineWatch(
            Cluster cluster, Supplier<KafkaStreams.State> state, BooleanSupplier stalled, PipelineMeters meters) {
        this.cluster = cluster;
        this.meters = meters;
        every(STATE_PERIOD, () -> meters.stream(simplified(state.get())));
        every(
                STATE_PERIOD,
                () -> meters.progress(
                        stalled.getAsBoolean(),
                        cluster.configuration().revision().number()));
        every(LAG_PERIOD, this::measure);
    }

    private void every(Duration period, Runnable task) {
        var unused = timer.scheduleWithFixedDelay(task, 0, period.toMillis(), TimeUnit.MILLISECONDS);
    }

    private static StreamState simplified(KafkaStreams.State state) {
        return switch (state) {
            case CREATED, REBALANCING -> StreamState.REBALANCING;
            case RUNNING -> StreamState.RUNNING;
            default -> StreamState.STOPPED;
        };
    }

    private void measure() {
        try {
            meters.answered(new InputOffsets(cluster).lag());
            failing = false;
        } catch (RuntimeException e) {
            meters.unanswered();
            if (!failing && !timer.isShutdown()) {
                LOG.warn("Still trying, but {}", e.getMessage());
            }
            failing = true;
        }
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }
}
