package dev.ville.cli;

import static org.awaitility.Awaitility.await;

import dev.ville.Jvm;
import dev.ville.Run;
import dev.ville.kafka.client.Cluster;
import dev.ville.kafka.client.Sender;
import dev.ville.kafka.client.TopicReader;
import dev.ville.kafka.client.Topics;
import dev.ville.kafka.trainer.TrainerLoop;
import dev.ville.observe.TrainerMeters;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.common.utils.Utils;

/** What each {@link Fault} does, and a record of what that should have left behind. */
final class FaultStrikes {
    /** All that was sent to the topics named {@code remade}. The rows have no ids, which would hide a repeat. */
    final List<String> remade = new ArrayList<>();

    /** How often the monitor {@code changed} should have begun anew. */
    int changes;

    /** How often the offsets were lost. */
    int rereads;

    private final FaultSite site;
    private final FaultBrokers brokers;
    private final Deployment ville;
    private final FaultLoad load;
    private final FaultAudit audit;
    private final Random random;

    FaultStrikes(FaultSite site, FaultLoad load, FaultAudit audit, Random random) {
        this.site = site;
        this.load = load;
        this.audit = audit;
        this.random = random;
        brokers = site.brokers;
        ville = site.ville;
    }

    /** Returns once the monitor has caught up again. */
    void strike(Fault fault) throws Exception {
        switch (fault) {
            case KILL_MONITOR -> killMonitor();
            case KILL_TRAINER -> {
                site.trainer.kill();
                site.trainer = ville.start("train");
            }
            case KILL_BROKER -> {
                int node = someLeader();
                brokers.node(node).kill();
                revive(node);
            }
            case WIPE_STATE -> {
                site.monitor.kill();
                Utils.delete(site.folder.resolve(FaultSite.FIRST).toFile());
                site.startMonitor();
            }
            case LOSE_OFFSETS -> {
                site.monitor.close();
                ville.loseOffsets();
                rereads++;
                site.startMonitor();
            }
            case CORRUPT_POSTERIOR -> corrupt();
            case CHANGE_CONFIGURATION -> addToFile();
            case SCALE_OUT_AND_IN -> scale();
            case BROKERS_AWAY -> removeBrokers();
            case RIVAL_TRAINER -> rival();
            case FREEZE_LEADER -> freezeLeader();
            case ROLL_BROKERS -> roll();
            case FREEZE_MONITOR -> freezeMonitor();
            case STARVE_MONITOR -> starve();
            case REMAKE_TOPIC -> remake();
            case APPLY -> apply();
            case DELETE -> change(ville.run("delete", "changed"));
            case FILL_MONITOR_DISK -> fillMonitorDisk();
            case FILL_BROKER_DISK -> fillBrokerDisk();
        }
        catchUp();
    }

    void catchUp() {
        catchUp(site.monitor);
    }

    /** These two monitors lie in different partitions. */
    private void catchUp(Service instance) {

        long steps = load.steps();
        List.of("ordered", "tuned").forEach(name -> audit.awaitCount(name, steps, instance::requireAlive));
    }

    /** Half of the time it dies again, as it starts or restores. */
    private void killMonitor() throws Exception {
        site.monitor.kill();
        site.startMonitor();
        if (random.nextBoolean()) {
            site.monitor.awaitListening();
            Thread.sleep(random.nextInt(5000));
            site.monitor.kill();
            site.startMonitor();
        }
    }

    private void addToFile() throws Exception {
        site.monitor.close();
        String name = "added" + site.added.size();
        site.added.add(name);
        site.configure();
        site.startMonitor();
        ville.send(List.of("{\"loss\": 0}"), "--topic=" + site.topic(name));
        audit.awaitCount(name, 1, site.monitor::requireAlive);
    }

    private void scale() throws Exception {
        try (var second = site.serve("second");
                var third = site.serve("third")) {
            site.awaitGauges(site.monitor, second.ready(), third.ready());
            catchUp();
            third.kill();
        }
        site.awaitGauges(site.monitor);
    }

    /** It wakes as a zombie, in a transaction that has timed out, and with monitors that another has moved on. */
    private void freezeMonitor() throws Exception {
        try (var second = site.serve("second")) {
            second.awaitListening();
            site.monitor.freeze();
            Thread.sleep(FaultSite.PAUSE.toMillis());
            catchUp(second);
            site.monitor.thaw();
            Thread.sleep(random.nextInt(1000, 3000));
            site.awaitGauges(site.monitor, second);
        }
    }

    private void starve() throws Exception {
        for (int turn = 0; turn < 3; turn++) {
            site.monitor.freeze();
            Thread.sleep(random.nextLong(1000, FaultSite.PAUSE.toMillis() + 1000));
            site.monitor.thaw();
            Thread.sleep(random.nextInt(20, 300));
        }
    }

    /** The stores write when they close, and fail halfway. The next instance finds what they left. */
    private void fillMonitorDisk() throws Exception {
        site.monitor.limitFiles(random.nextInt(4096));
        Thread.sleep(random.nextInt(1000));
        site.monitor.close();
        site.startMonitor();
    }

    /** The limit falls within a write, which is torn. A broker that cannot write halts. */
    private void fillBrokerDisk() throws Exception {
        int node = someLeader();
        brokers.node(node).limitFiles(brokers.longestSegment(node) + random.nextInt(20_000));
        await().atMost(Service.PATIENCE).until(() -> !brokers.node(node).isAlive());
        revive(node);
    }

    /** Waits until the cluster is whole, and no process is still connecting: that would give up, as it should. */
    private void settle() {
        brokers.awaitWhole();
        site.trainer.ready();
    }

    /** The leader of an input, an output, the state, the offsets or the transactions. */
    private int someLeader() throws Exception {
        settle();
        var own = new Topics(ville.prefix);
        List<String> topics = List.of(
                own.samples(),
                own.repartition(),
                own.bounds(),
                own.changelog(Topics.STATE_STORE),
                "__consumer_offsets",
                "__transaction_state");
        return brokers.leader(topics.get(random.nextInt(topics.size())));
    }

    /** Where there are other brokers, the monitor must go on without this one. */
    private void revive(int node) throws IOException {
        if (brokers.size() > 1) {
            catchUp();
        }
        brokers.start(node);
        brokers.awaitWhole();
    }

    /** It wakes in the belief that it still leads. */
    private void freezeLeader() throws Exception {
        Jvm leader = brokers.node(someLeader());
        leader.freeze();
        Thread.sleep(FaultSite.PAUSE.toMillis() + random.nextInt(2000));
        leader.thaw();
        brokers.awaitWhole();
    }

    private void roll() throws Exception {
        settle();
        for (int node = 0; node < brokers.size(); node++) {
            brokers.node(node).close();
            brokers.start(node);
            brokers.awaitWhole();
        }
    }

    private void removeBrokers() throws Exception {
        settle();
        for (int node = 0; node < brokers.size(); node++) {
            brokers.node(node).kill();
        }
        Thread.sleep(FaultSite.OUTAGE.toMillis());
        for (int node = 0; node < brokers.size(); node++) {
            brokers.start(node);
        }
        brokers.awaitWhole();
    }

    /** The monitor has read all of the old topic, since what a deleted topic still held is lost to anyone. */
    private void remake() throws Exception {
        String topic = site.topic("remade");
        brokers.admin.deleteTopics(List.of(topic)).all().get();
        Thread.sleep(random.nextInt(1000));
        brokers.create(topic, random.nextInt(1, 4));
        List<String> rows = random.ints(random.nextInt(1, 60), 0, 2)
                .mapToObj(loss ->
                        "{\"monitor\":\"remade\",\"time\":" + System.currentTimeMillis() + ",\"loss\":" + loss + "}")
                .toList();
        remade.addAll(rows);
        ville.send(rows, "--topic=" + topic);
        audit.awaitCount("remade", remade.size(), site.monitor::requireAlive);
    }

    private void apply() throws IOException {
        Path file = Files.writeString(
                site.folder.resolve("changed.yaml"),
                "topic-prefix: " + ville.prefix + "\nmonitors: {changed: {window: " + (105 + 5 * changes) + "}}");
        change(Run.of("apply", "--config", file, "--bootstrap-servers", brokers.servers()));
    }

    /** The monitor's samples keep coming, so a deleted one is made again. */
    private void change(Run command) {
        command.succeeded();
        changes++;
        audit.awaitEpoch("changed", changes, site.monitor::requireAlive);
    }

    /** A trainer in a group of its own answers the same jobs, as a zombie would. */
    private void rival() throws Exception {
        long before = rejected("unexpected_posterior");
        var done = new AtomicBoolean();
        try (var cluster = Cluster.connect(
                        ville.configuration("").withKafka("consumer.group.id", "rival-" + UUID.randomUUID()));
                var loop = new TrainerLoop(
                        cluster, Wiring.trainer(), new TrainerMeters(new SimpleMeterRegistry()), site.folder)) {
            var running = CompletableFuture.runAsync(() -> loop.runUntil(done::get), task -> new Thread(task).start());
            try {
                audit.awaitUntil(
                        "second answers",
                        () -> rejected("unexpected_posterior") >= before + 2,
                        site.monitor::requireAlive);
            } finally {
                done.set(true);
                running.join();
            }
        }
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
        audit.awaitUntil("two refusals", () -> rejected("malformed") == before + 2, site.monitor::requireAlive);
    }

    private long rejected(String reason) {
        return audit.rejected("ordered", reason);
    }
}
