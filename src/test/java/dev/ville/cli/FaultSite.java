package dev.ville.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Ville as the fault round runs it: its configuration, its monitor and its trainer. */
final class FaultSite implements AutoCloseable {
    /** Longer than every timeout under {@link #KAFKA}. */
    static final Duration OUTAGE = Duration.ofSeconds(18);

    /** Longer than a transaction may last at first, and than a session. */
    static final Duration PAUSE = Duration.ofSeconds(4);

    static final String FIRST = "first";

    /** With longer commit intervals, more faults fall into an open transaction. */
    static final String KAFKA = """
            session.timeout.ms: 3000, heartbeat.interval.ms: 300, metadata.max.age.ms: 2000,
            transaction.timeout.ms: 3000, commit.interval.ms: 300, request.timeout.ms: 4000,
            default.api.timeout.ms: 15000, max.block.ms: 15000, delivery.timeout.ms: 15000,
            acceptable.recovery.lag: 1000000000""".replace('\n', ' ');

    private static final String MONITORS = """
            partitions: 2
            defaults: {threshold: 0.2, window: 100}
            monitors:
              ordered: {trainer: {every: 150, history: 600, steps: 60, prior-steps: 30}, segment-by: [country]}
              late:
                topic: PREFIX.scored
                labels: {topic: PREFIX.truth, order: prediction}
                fields: {model-version: release}
                metrics: {accuracy: 0.8, recall: 0.8}
                outlook: true
              posted:
                fields: {model-version: release}
                metrics: {accuracy: 0.8, precision: 0.8, auc: 0.8}
                outlook: true
              remade: {topic: PREFIX.remade}
            """;

    final Path folder;
    final FaultBrokers brokers;
    final Deployment ville;
    /** The monitors that the file has gained. */
    final List<String> added = new ArrayList<>();

    volatile Service monitor;
    Service trainer;

    FaultSite(Path folder, FaultBrokers brokers) throws IOException {
        this.folder = folder;
        this.brokers = brokers;
        ville = new Deployment(folder, brokers.servers(), KAFKA, "");
        configure();
    }

    void start() throws IOException {
        brokers.awaitWhole();
        startMonitor();
        trainer = ville.start("train");
        Map.of("scored", 2, "truth", 3, "remade", 1)
                .forEach((name, partitions) -> brokers.create(topic(name), partitions));
        monitor.ready();
    }

    String topic(String name) {
        return ville.prefix + "." + name;
    }

    /** With each added monitor, the window of {@code tuned} changes too. */
    void configure() throws IOException {
        ville.configure(("ingest: {token: " + FaultPoster.TOKEN + "}\n" + MONITORS + "  tuned: {window: "
                        + (100 + 5 * added.size()) + "}\n"
                        + added.stream()
                                .map(name -> "  " + name + ": {topic: PREFIX." + name + "}\n")
                                .collect(Collectors.joining()))
                .replace("PREFIX", ville.prefix));
    }

    void startMonitor() throws IOException {
        monitor = serve(FIRST);
    }

    Service serve(String dataFolder) throws IOException {
        return ville.start("serve", "--data-dir=" + dataFolder);
    }

    /** Each monitor is on exactly one instance, and several instances share them. */
    void awaitGauges(Service... instances) {
        await().atMost(Service.PATIENCE)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(500))
                .untilAsserted(() -> {
                    List<String> all = new ArrayList<>();
                    int busy = 0;
                    for (Service instance : instances) {
                        List<String> own = instance.get("/metrics")
                                .body()
                                .lines()
                                .filter(line -> line.startsWith("ville_epoch{"))
                                .map(line -> line.substring(0, line.indexOf(' ')))
                                .toList();
                        all.addAll(own);
                        busy += own.isEmpty() ? 0 : 1;
                    }
                    assertThat(all).doesNotHaveDuplicates().hasSize(6 + FaultLoad.BYSTANDERS.size() + added.size());
                    assertThat(busy).isGreaterThanOrEqualTo(Math.min(2, instances.length));
                });
    }

    @Override
    public void close() throws InterruptedException {
        for (Service service : new Service[] {monitor, trainer}) {
            if (service != null) {
                service.kill();
            }
        }
    }
}
