package dev.ville.cli;

import static org.awaitility.Awaitility.await;

import dev.ville.Jvm;
import dev.ville.kafka.client.BrokerMends;
import dev.ville.kafka.client.EmbeddedBroker;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Utils;

/** A cluster on loopback whose nodes are processes, each both broker and controller. Their timeouts are short. */
final class FaultBrokers implements AutoCloseable {
    private static final String CONTROLLER = "CONTROLLER";
    private static final String READY = "The broker has started.";

    private static final String SETTINGS = """
            process.roles=broker,controller
            listener.security.protocol.map=CLIENT:PLAINTEXT,CONTROLLER:PLAINTEXT
            inter.broker.listener.name=CLIENT
            controller.listener.names=CONTROLLER
            auto.create.topics.enable=false
            offsets.topic.num.partitions=1
            transaction.state.log.num.partitions=1
            group.initial.rebalance.delay.ms=0
            group.min.session.timeout.ms=1000
            broker.session.timeout.ms=2500
            broker.heartbeat.interval.ms=400
            replica.lag.time.max.ms=5000
            replica.fetch.backoff.ms=200
            replica.socket.timeout.ms=3000
            request.timeout.ms=3000
            controller.quorum.fetch.timeout.ms=1500
            transaction.abort.timed.out.transaction.cleanup.interval.ms=500
            log.cleaner.dedupe.buffer.size=8388608
            num.network.threads=1
            num.io.threads=2
            """;

    private final Path folder;
    private final List<Integer> ports = new ArrayList<>();
    private final Jvm[] nodes;
    final Admin admin;

    /** Starts the nodes, and does not wait for them. */
    FaultBrokers(Path folder, int count) throws Exception {
        this.folder = folder;
        nodes = new Jvm[count];
        while (ports.size() < 2 * count) {
            int port = Jvm.freePort();
            if (!ports.contains(port)) {
                ports.add(port);
            }
        }
        String cluster = Uuid.randomUuid().toString();
        for (int node = 0; node < count; node++) {
            new org.apache.kafka.metadata.storage.Formatter()
                    .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8))
                    .setNodeId(node)
                    .setClusterId(cluster)
                    .addDirectory(logs(node).toString())
                    .setMetadataLogDirectory(logs(node).toString())
                    .setControllerListenerName(CONTROLLER)
                    .run();
            Files.writeString(settings(node), SETTINGS + ownSettings(node));
            start(node);
        }
        admin = Admin.create(Map.of("bootstrap.servers", servers(), "request.timeout.ms", 3000));
    }

    /** Takes the file of a node's settings. */
    public static void main(String[] args) throws IOException {
        Logs.configure(false);
        var server = new KafkaRaftServer(new KafkaConfig(Utils.loadProps(args[0]), false), Time.SYSTEM);
        Runtime.getRuntime().addShutdownHook(new Thread(server::shutdown));
        BrokerMends.start(server);
        System.out.println(READY);
        server.awaitShutdown();
    }

    private String ownSettings(int node) {
        int inSync = Math.min(2, size());
        return String.join(
                "\n",
                "node.id=" + node,
                "log.dir=" + logs(node),
                "listeners=CLIENT://" + address(node) + ",CONTROLLER://" + address(size() + node),
                IntStream.range(0, size())
                        .mapToObj(each -> each + "@" + address(size() + each))
                        .collect(Collectors.joining(",", "controller.quorum.voters=", "")),
                "offsets.topic.replication.factor=" + size(),
                "transaction.state.log.replication.factor=" + size(),
                "transaction.state.log.min.isr=" + inSync,
                "min.insync.replicas=" + inSync);
    }

    private String address(int place) {
        return EmbeddedBroker.HOST + ":" + ports.get(place);
    }

    private Path logs(int node) {
        return folder.resolve("broker" + node);
    }

    private Path settings(int node) {
        return folder.resolve("broker" + node + ".properties");
    }

    int size() {
        return nodes.length;
    }

    String servers() {
        return IntStream.range(0, size()).mapToObj(this::address).collect(Collectors.joining(","));
    }

    Jvm node(int node) {
        return nodes[node];
    }

    void start(int node) throws IOException {
        nodes[node] = new Jvm(folder, Jvm.SMALL, FaultBrokers.class, settings(node));
    }

    /** Waits until every node runs, and has all of every partition. */
    void awaitWhole() {
        for (Jvm node : nodes) {
            await().atMost(Jvm.PATIENCE)
                    .failFast(node::requireAlive)
                    .until(() -> node.log().contains(READY));
        }
        await().atMost(Jvm.PATIENCE)
                .alias("all replicas in step")
                .ignoreExceptions()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(300))
                .until(() -> partitions(admin.listTopics(new ListTopicsOptions().listInternal(true))
                                .names()
                                .get())
                        .allMatch(partition -> partition.isr().size() == size()));
    }

    /** The node that leads the topic's first partition. */
    int leader(String topic) throws Exception {
        return partitions(Set.of(topic)).findFirst().orElseThrow().leader().id();
    }

    private Stream<TopicPartitionInfo> partitions(Set<String> topics) throws Exception {
        return admin.describeTopics(topics).allTopicNames().get().values().stream()
                .flatMap(topic -> topic.partitions().stream());
    }

    /** Tries until it is made, since a topic of its name may still be on its way out. */
    void create(String topic, int partitions) {
        await().atMost(Jvm.PATIENCE)
                .ignoreExceptions()
                .untilAsserted(() -> admin.createTopics(List.of(new NewTopic(topic, partitions, (short) size())))
                        .all()
                        .get());
    }

    /** The size of the longest file that a node is appending to. */
    long longestSegment(int node) {
        long lately = System.currentTimeMillis() - 2000;
        return Stream.of(logs(node).toFile().listFiles(File::isDirectory))
                .flatMap(partition -> Stream.ofNullable(partition.listFiles()).flatMap(Stream::of))
                .filter(file -> file.getName().endsWith(".log") && file.lastModified() > lately)
                .mapToLong(File::length)
                .max()
                .orElse(0);
    }

    @Override
    public void close() throws InterruptedException {
        admin.close(Duration.ZERO);
        for (Jvm node : nodes) {
            node.kill();
        }
    }
}
