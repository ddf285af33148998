package dev.ville.cli;

import dev.ville.config.Configuration;
import dev.ville.kafka.client.Cluster;
import dev.ville.kafka.client.EmbeddedBroker;
import dev.ville.kafka.client.PageFeed;
import dev.ville.kafka.client.PipelineWatch;
import dev.ville.kafka.client.Watchdog;
import dev.ville.kafka.stream.MonitorService;
import dev.ville.observe.Fleet;
import dev.ville.observe.HttpRoutes;
import dev.ville.observe.PipelineMeters;
import dev.ville.observe.page.FleetPage;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/** The monitor with its routes and, if no Kafka is configured, a broker. The parts stop in reverse order. */
final class MonitorProcess implements AutoCloseable {
    private static final Duration LOOK = Duration.ofMillis(100);

    private final Deque<Runnable> closers = new ArrayDeque<>();
    private final Fleet fleet;
    private final Cluster cluster;
    private final MonitorService service;

    MonitorProcess(Configuration configuration, Path folder, int kafkaPort, HttpRoutes routes) {
        fleet = new Fleet(routes.registry());
        var running = new AtomicReference<Supplier<Configuration>>(() -> configuration);
        var page = new FleetPage(
                name -> Objects.requireNonNull(running.get())
                        .get()
                        .monitor(name)
                        .settings(),
                InstantSource.system());
        routes.show(page);
        try {
            cluster = Cluster.connect(
                    BrokerOptions.isExternal(configuration)
                            ? configuration
                            : withEmbeddedBroker(configuration, folder, kafkaPort));
            closers.push(cluster::close);
            running.set(cluster::configuration);
            service = new MonitorService(cluster, folder, fleet);
            closers.push(service::close);
            fleet.readBacklogsFrom(service::backlog);
            page.readBacklogsFrom(service::backlog);
            closers.push(new PageFeed(cluster, page)::close);
            closers.push(new Watchdog(cluster)::close);
            closers.push(new PipelineWatch(
                    cluster, service::state, service::isStalled, new PipelineMeters(routes.registry()))::close);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
        routes.readyWhen(service::isReady);
    }

    private Configuration withEmbeddedBroker(Configuration configuration, Path folder, int port) {
        var broker = EmbeddedBroker.start(folder, port, Map.of());
        closers.push(broker::close);
        return configuration.withKafka(Cluster.BOOTSTRAP_SERVERS, broker.bootstrapServers());
    }

    Cluster cluster() {
        return cluster;
    }

    Fleet fleet() {
        return fleet;
    }

    /** Returns false if it was asked to stop first. */
    boolean awaitRunning(Stop stop) {
        while (!service.isRunning() && !stop.isRequestedWithin(LOOK)) {
            requireAlive();
        }
        return !stop.isRequested();
    }

    void awaitStop(Stop stop) {
        while (!stop.isRequestedWithin(LOOK)) {
            requireAlive();
        }
    }

    /** Throws if the stream has died. */
    void requireAlive() {
        service.requireAlive();
    }

    @Override
    public void close() {
        while (!closers.isEmpty()) {
            closers.pop().run();
        }
    }
}
