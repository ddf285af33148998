package dev.ville.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.Jvm;
import dev.ville.Run;
import dev.ville.kafka.client.Sender;
import dev.ville.kafka.client.TopicReader;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Real processes and a real broker under load, with late labels and the trainer on. By default the quick faults strike once;
 * {@code -Dville.faults=60} strikes with all kinds, that many times in all, and {@code -Dville.seed} changes their order and their moments.
 */
class FaultsIT {
    private enum Fault {
        KILL_MONITOR,
        KILL_TRAINER,
        KILL_BROKER,
        WIPE_STATE,
        LOSE_OFFSETS,
        SCALE_OUT_AND_IN,
        BROKER_AWAY,
        CORRUPT_POSTERIOR,
        RIVAL_TRAINER,
        CHANGE_CONFIGURATION
    }

    private static final Set<Fault> SLOW = Set.of(Fault.SCALE_OUT_AND_IN, Fault.BROKER_AWAY, Fault.RIVAL_TRAINER);
    private static final List<Fault> KINDS = Stream.of(Fault.values())
            .filter(fault -> System.getProperty("ville.faults") != null || !SLOW.contains(fault))
            .toList();
    private static final int FAULTS = Integer.getInteger("ville.faults", KINDS.size());
    private static final long SEED = Long.getLong("ville.seed", 1);

    private static final Duration AWAY = Duration.ofMinutes(1);

    private static final String MONITORS = """
            defaults: {threshold: 0.2, window: 200}
            monitors:
              ordered: {trainer: {every: 500, history: 2000}, segment-by: [country]}
              late: {topic: PREFIX.scored, labels: {topic: PREFIX.truth, order: prediction}}
            """;

    @TempDir
    Path folder;

    private final Random random = new Random(SEED);
    private final List<String> added = new ArrayList<>();
    private boolean offsetsLost;
    private int port;
    private String servers;
    private Deployment ville;
    private Jvm broker;
    private Service monitor;
    private Service trainer;
    private FaultLoad load;
    private FaultAudit audit;

    @Test
    void everySampleCountsExactlyOnceThroughEveryFault() throws Exception {
        port = Jvm.freePort();
        servers = "127.0.0.1:" + port;
        startBroker();
        ville = new Deployment(folder, servers, "");
        configure();
        try (var admin = Admin.create(Map.of("bootstrap.servers", servers))) {
            admin.createTopics(List.of(
                            new NewTopic(ville.prefix + ".scored", 2, (short) 1),
                            new NewTopic(ville.prefix + ".truth", 3, (short) 1)))
                    .all()
                    .get();
        }
        trainer = ville.start("train");
        startMonitor();
        monitor.ready();
        load = new FaultLoad(servers, ville.prefix, SEED);
        try (var cluster = ville.connect();
                var following = new FaultAudit(cluster)) {
            audit = following;
            List<Fault> round = new ArrayList<>(KINDS);
            for (int count = 0; count < FAULTS; count++) {
                if (count % round.size() == 0) {
                    Collections.shuffle(round, random);
                }
                Thread.sleep(random.nextInt(2000));
                long start = System.nanoTime();
                strike(round.get(count % round.size()));
                catchUp();
                trainer.requireAlive();
                System.out.printf(
                        "fault %d, %s: caught up after %.0f s%n",
                        count + 1, round.get(count % round.size()), (double) (System.nanoTime() - start) / 1e9);
            }
            long newest = audit.versions.isEmpty() ? -1 : audit.versions.last();
            await().atMost(Service.PATIENCE)
                    .alias("the trainer works on")
                    .pollInSameThread()
                    .until(() -> {
                        catchUp();
                        return audit.versions.higher(newest) != null;
                    });
            load.close();
            judge();
        }
    }

    @AfterEach
    void killAll() throws InterruptedException {
        for (Service service : new Service[] {monitor, trainer}) {
            if (service != null) {
                service.kill();
            }
        }
        broker.kill();
    }

    private void strike(Fault fault) throws Exception {
        switch (fault) {
            case KILL_MONITOR -> {
                monitor.kill();
                startMonitor();
                // Half of the time it dies again, as it starts or restores.
                if (random.nextBoolean()) {
                    Thread.sleep(random.nextInt(12_000));
                    monitor.kill();
                    startMonitor();
                }
            }
            case KILL_TRAINER -> {
                trainer.kill();
                trainer = ville.start("train").ready();
            }
            case KILL_BROKER, BROKER_AWAY -> { // A process that is still connecting would give up, as it should.
                trainer.ready();
                broker.kill();
                Thread.sleep(fault == Fault.BROKER_AWAY ? AWAY.toMillis() : 0);
                startBroker();
            }
            case WIPE_STATE -> {
                monitor.kill();
                Utils.delete(folder.resolve("first").toFile());
                startMonitor();
            }
            case LOSE_OFFSETS -> {
                catchUp();
                monitor.close();
                ville.loseOffsets();
                offsetsLost = true;
                startMonitor();
            }
            case SCALE_OUT_AND_IN -> scale();
            case CORRUPT_POSTERIOR -> corrupt();
            case RIVAL_TRAINER -> {
                long before = rejected("unexpected_posterior");
                try (var rival = new Jvm(folder, Jvm.SMALL, FaultProcesses.RivalTrainer.class, servers, ville.prefix)) {
                    await().atMost(Service.PATIENCE)
                            .failFast(rival::requireAlive)
                            .pollInterval(Duration.ofSeconds(1))
                            .until(() -> rejected("unexpected_posterior") >= before + 2);
                }
            }
            case CHANGE_CONFIGURATION -> {
                monitor.close();
                added.add("added" + added.size());
                configure();
                startMonitor();
                ville.send(List.of("{\"loss\": 0}"), "--topic=" + ville.prefix + "." + added.get(added.size() - 1));
            }
        }
    }

    private void scale() throws Exception {
        try (var second = ville.start("serve", "--data-dir=second");
                var third = ville.start("serve", "--data-dir=third")) {
            awaitGauges(monitor, second.ready(), third.ready());
            catchUp();
            third.kill();
        }
        awaitGauges(monitor);
    }

    /** Each monitor is on exactly one instance, and several instances share them. */
    private void awaitGauges(Service... instances) {
        await().atMost(Service.PATIENCE).pollInterval(Duration.ofMillis(500)).untilAsserted(() -> {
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
            assertThat(all).doesNotHaveDuplicates().hasSize(3 + FaultLoad.BYSTANDERS.size() + added.size());
            assertThat(busy).isGreaterThanOrEqualTo(Math.min(2, instances.length));
        });
    }

    private void corrupt() {
        long before = rejected("malformed");
        try (var cluster = ville.connect();
                var reader = new TopicReader(cluster, cluster.topics().posteriors());
                var sender = new Sender(cluster)) {
            List<byte[]> published = new ArrayList<>();
            await().atMost(Service.PATIENCE)
                    .pollInSameThread()
                    .until(() -> reader.poll((key, value) -> published.add(value)) > 0);
            byte[] whole = published.get(0);
            sender.send(
                    cluster.topics().posteriors(), "ordered", Arrays.copyOf(whole, random.nextInt(1, whole.length)));
            Arrays.fill(whole, whole.length / 2, whole.length / 2 + 50, (byte) 0);
            sender.send(cluster.topics().posteriors(), "ordered", whole);
        }
        await().atMost(Service.PATIENCE)
                .pollInterval(Duration.ofSeconds(1))
                .until(() -> rejected("malformed") == before + 2);
    }

    private long rejected(String reason) {
        return ville.awaitStatus("ordered", status -> true)
                .path("rejected")
                .path(reason)
                .asLong();
    }

    /** With each added monitor, the window of {@code tuned} changes too. */
    private void configure() throws IOException {
        ville.configure((MONITORS + "  tuned: {window: " + (200 + 5 * added.size()) + "}\n"
                        + added.stream()
                                .map(name -> "  " + name + ": {topic: PREFIX." + name + "}\n")
                                .collect(Collectors.joining()))
                .replace("PREFIX", ville.prefix));
    }

    private void startBroker() throws IOException {
        broker = new Jvm(folder, Jvm.SMALL, FaultProcesses.Broker.class, "broker", port);
        await().atMost(Service.PATIENCE)
                .failFast(broker::requireAlive)
                .until(() -> broker.log().contains("listening on"));
    }

    private void startMonitor() throws IOException {
        monitor = ville.start("serve", "--data-dir=first");
    }

    private void catchUp() {
        long steps = load.steps();
        List.of("ordered", "tuned").forEach(name -> audit.awaitCount(name, steps, monitor::requireAlive));
    }

    private void judge() throws IOException {
        long steps = load.steps();
        catchUp();
        audit.awaitCount("late", steps, monitor::requireAlive);
        added.forEach(name -> audit.awaitCount(name, 1, monitor::requireAlive));
        JsonNode late =
                ville.awaitStatus("late", status -> status.get("records").asLong() >= 2 * steps + load.repeats());
        assertThat(Stream.of("samples", "duplicates", "waiting", "unmatched")
                        .map(field -> late.get(field).asLong()))
                .containsExactly(steps, load.repeats(), 0L, 0L);
        // Ids and positions would hide a record that was processed twice.
        for (String name : List.of("ordered", "tuned")) {
            JsonNode status = ville.awaitSamples(name, steps);
            assertThat(status.get("duplicates").asLong()).isZero();
            assertThat(status.get("reread").asLong() > 0).isEqualTo(offsetsLost);
        }

        compare(ville.file(load.samples));
        compare(ville.file(load.predictions), "--monitor=late", "--labels", ville.file(load.labels));
        assertThat(audit.count("tuned")).isEqualTo(steps);
        assertThat(audit.epochReasons)
                .hasSize(added.size())
                .allMatch(reason -> reason.startsWith("tuned: window changed"));
        System.out.printf(
                "%d faults: %,d bound records, %,d incidents and %,d posteriors, with no gap or repeat%n",
                FAULTS, audit.records(), audit.incidents(), audit.versions.size());
    }

    private void compare(Object... input) {
        Function<String, Object[]> replay = format ->
                Stream.concat(Stream.of("replay", format), Stream.of(input)).toArray();
        JsonNode alerts = ville.run(replay.apply("--format=json")).json().get("alerts");
        assertThat(alerts).hasSizeGreaterThan(10);
        audit.requireSameAs(
                ville.run(replay.apply("--format=jsonl")).out().lines().map(Run::parse),
                alerts,
                series -> !series.equals("tuned"));
    }
}
