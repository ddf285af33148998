package dev.ville.kafka.client;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.properties.MetaPropertiesEnsemble;
import org.apache.kafka.metadata.storage.Formatter;

/** A real single-node KRaft broker in this process, on loopback, whose data outlives it. */
public final class EmbeddedBroker implements AutoCloseable {
    public static final String HOST = "127.0.0.1";

    private static final int NODE = 1;
    private static final String CONTROLLER = "CONTROLLER";

    private final KafkaRaftServer server;
    private final FileChannel lock;
    private final int port;

    private EmbeddedBroker(KafkaRaftServer server, FileChannel lock, int port) {
        this.server = server;
        this.lock = lock;
        this.port = port;
    }

    /**
     * Starts the broker on the data in a folder, which it formats if it is new.
     *
     * @param port 0 for a free one
     * @param overrides further broker settings
     */
    public static EmbeddedBroker start(Path folder, int port, Map<String, String> overrides) {
        int clientPort = free(port);
        FileChannel lock = lock(folder);
        String logs = folder.resolve("kafka").toAbsolutePath().toString();
        try {
            boolean crashed = Files.exists(Path.of(logs)) && !Files.exists(Path.of(logs, ".kafka_cleanshutdown"));
            format(logs);
            Map<String, String> settings = settings(logs, clientPort, free(0), crashed);
            settings.putAll(overrides);
            var server = new KafkaRaftServer(new KafkaConfig(settings, false), Time.SYSTEM);
            BrokerMends.start(server);
            return new EmbeddedBroker(server, lock, clientPort);
        } catch (Exception e) {
            release(lock);
            throw new KafkaFailure(
                    "the embedded broker cannot start from " + logs + ": " + ExceptionUtils.getRootCauseMessage(e), e);
        }
    }

    public String bootstrapServers() {
        return HOST + ":" + port;
    }

    private static Map<String, String> settings(String logs, int port, int controllerPort, boolean crashed) {
        Map<String, String> settings = new HashMap<>();
        settings.put("process.roles", "broker,controller");
        settings.put("node.id", Integer.toString(NODE));
        settings.put("log.dir", logs);
        settings.put(
                "listeners", "CLIENT://" + HOST + ":" + port + "," + CONTROLLER + "://" + HOST + ":" + controllerPort);
        settings.put("listener.security.protocol.map", "CLIENT:PLAINTEXT," + CONTROLLER + ":PLAINTEXT");
        settings.put("inter.broker.listener.name", "CLIENT");
        settings.put("controller.listener.names", CONTROLLER);
        settings.put("controller.quorum.voters", NODE + "@" + HOST + ":" + controllerPort);
        for (String key : List.of(
                "offsets.topic.replication.factor",
                "offsets.topic.num.partitions",
                "transaction.state.log.replication.factor",
                "transaction.state.log.min.isr",
                "transaction.state.log.num.partitions",
                "share.coordinator.state.topic.replication.factor",
                "share.coordinator.state.topic.min.isr")) {
            settings.put(key, "1");
        }
        // By default a week's pause loses the offsets, and all inputs are read again.
        settings.put("offsets.retention.minutes", Integer.toString(Integer.MAX_VALUE));
        settings.put("group.initial.rebalance.delay.ms", "0");
        // After a crash the controller, in this same process, waits out the dead broker's session. Otherwise a short
        // session would only take every partition offline whenever the process lacks processor time.
        settings.put("broker.session.timeout.ms", crashed ? "6000" : "120000");
        settings.put("broker.heartbeat.interval.ms", "500");
        settings.put("log.cleaner.dedupe.buffer.size", Integer.toString(32 << 20));
        return settings;
    }

    private static void format(String logs) throws Exception {
        String cluster = new MetaPropertiesEnsemble.Loader()
                .addLogDirs(List.of(logs)).load().logDirProps().values().stream()
                        .flatMap(properties -> properties.clusterId().stream())
                        .findFirst()
                        .orElseGet(() -> Uuid.randomUuid().toString());
        new Formatter()
                .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8))
                .setNodeId(NODE)
                .setClusterId(cluster)
                .addDirectory(logs)
                .setMetadataLogDirectory(logs)
                .setControllerListenerName(CONTROLLER)
                .setIgnoreFormatted(true)
                .run();
    }

    private static int free(int port) {
        try (var socket = new ServerSocket(port, 1, InetAddress.getAllByName(HOST)[0])) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new KafkaFailure(
                    "the embedded broker cannot listen on port " + port + ": " + e.getMessage()
                            + ". Choose another with"
                            + " --kafka-port, or use the Kafka that runs there with --bootstrap-servers.",
                    e);
        }
    }

    /** Kafka's own lock would be found too late: it ends the process. */
    private static FileChannel lock(Path folder) {
        FileChannel channel;
        try {
            Files.createDirectories(folder);
            channel =
                    FileChannel.open(folder.resolve("kafka.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        } catch (IOException e) {
            throw new KafkaFailure("cannot write to the folder " + folder + ". Choose another with --data-dir.", e);
        }
        try {
            if (channel.tryLock() == null) {
                throw new OverlappingFileLockException();
            }
            return channel;
        } catch (IOException | OverlappingFileLockException e) {
            release(channel);
            throw new KafkaFailure("another Ville uses " + folder + ". Stop it, or choose another --data-dir.", e);
        }
    }

    private static void release(FileChannel lock) {
        try {
            lock.close();
        } catch (IOException e) {
            throw new KafkaFailure("cannot release the data folder's lock: " + e.getMessage(), e);
        }
    }

    @Override
    public void close() {
        server.shutdown();
        server.awaitShutdown();
        release(lock);
    }
}
