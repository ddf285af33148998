package dev.ville.kafka.client;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs once when Kafka goes away and once when it is back, in place of the clients' line for every attempt. */
public final class Watchdog implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Watchdog.class);
    private static final Duration PERIOD = Duration.ofSeconds(10);

    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private boolean away;

    public Watchdog(Cluster cluster) {
        var unused = timer.scheduleWithFixedDelay(
                () -> report(cluster.problem(PERIOD)), PERIOD.toSeconds(), PERIOD.toSeconds(), TimeUnit.SECONDS);
    }

    private void report(Optional<String> problem) {
        if (timer.isShutdown() || problem.isPresent() == away) {
            return;
        }
        away = problem.isPresent();
        problem.ifPresentOrElse(text -> LOG.warn("Still trying, but {}", text), () -> LOG.info("Kafka answers again."));
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }
}
