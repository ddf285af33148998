package dev.ville.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.Configurations;
import dev.ville.Jvm;
import dev.ville.Run;
import dev.ville.cli.Main;
import dev.ville.ingest.Ingest;
import dev.ville.kafka.client.Cluster;
import dev.ville.kafka.client.Sender;
import dev.ville.kafka.client.TopicReader;
import dev.ville.kafka.stream.Forwarder;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.function.FailableRunnable;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** {@code serve}, or the {@link Forwarder}, as a process with a 512 MB heap, and clients that load and watch it. */
final class Pipeline implements AutoCloseable {
    static final int TRAIN_EVERY = 2000;
    static final String FOUR_METRICS = "loss: zero-one, metrics: {recall: 0.85, precision: 0.85, f1: 0.85}";
    private static final int KEPT_RECORDS = 20_000;

    private static final AtomicInteger STARTED = new AtomicInteger();

    private final Path folder;
    private final Path file;
    private final Cluster cluster;
    private final Admin admin;
    private final Map<String, Object> client;
    private final KafkaProducer<String, byte[]> producer;
    private final Traffic traffic;
    private final Jvm process;
    private final boolean fourMetrics;
    private final int port = Jvm.freePort();

    /** With {@code outputs} it is the forwarder that runs, and writes those. */
    Pipeline(String servers, Path folder, Traffic traffic, String settings, List<Path> outputs) throws Exception {
        this.folder = folder;
        this.traffic = traffic;
        fourMetrics = settings.equals(FOUR_METRICS);
        String prefix = "ville" + STARTED.incrementAndGet();
        String yaml = "topic-prefix: " + prefix + "\nkafka: {bootstrap.servers: '" + servers
                + "'}\ningest: {max-rate: 100000000}\ndefaults: {threshold: 0.15, " + settings + "}";
        file = Files.writeString(folder.resolve(prefix + ".yaml"), yaml);
        client = Map.of("bootstrap.servers", servers, "compression.type", "lz4", "batch.size", 128 << 10);
        Map<String, Object> transactional = new HashMap<>(client);
        transactional.putAll(Map.of("transactional.id", prefix + "-load", "transaction.timeout.ms", 600_000));
        cluster = Cluster.connect(Configurations.of(yaml));
        admin = Admin.create(client);
        producer = new KafkaProducer<>(transactional, new StringSerializer(), new ByteArraySerializer());
        producer.initTransactions();
        // -Dville.flags can attach a profiler.
        List<String> flags = Stream.concat(
                        Stream.of("-Xmx512m"),
                        Pattern.compile(" ")
                                .splitAsStream(System.getProperty("ville.flags", ""))
                                .filter(flag -> !flag.isEmpty()))
                .toList();
        process = outputs.isEmpty()
                ? new Jvm(folder, flags, Main.class, "serve", "--config", file, "--http-port=" + port)
                : new Jvm(
                        folder,
                        flags,
                        Forwarder.class,
                        file,
                        outputs.get(0),
                        outputs.get(1),
                        traffic instanceof LateLabels);
        while (!admin.listTopics().names().get().contains(cluster.topics().bounds())) {
            pause();
        }
    }

    /** A backlog appears at once, with its transaction's commit. Returns records a second from then until the last output's. */
    double drain(int records) throws Exception {
        long target = committed() - traffic.count() - (fourMetrics ? traffic.positives() : 0);
        producer.beginTransaction();
        for (int i = 0; i < records; i++) {
            var unused = producer.send(traffic.next(cluster.topics().samples()));
        }
        target += traffic.count() + (fourMetrics ? traffic.positives() : 0);
        producer.commitTransaction();
        long start = System.nanoTime();
        while (committed() < target) {
            pause();
        }
        return records * 1e9 / (double) (System.nanoTime() - start);
    }

    /** Rows a second that {@code send} stores in Kafka. */
    double send(IngestLoad load) throws Exception {
        return intake(load.rows, () -> load.send(file));
    }

    /** Rows a second that get their 202. */
    double post(IngestLoad load, int senders) throws Exception {
        return intake(
                load.rows,
                () -> load.post(
                        URI.create("http://127.0.0.1:" + port + Ingest.SAMPLES).toURL(), senders));
    }

    /** The monitor works meanwhile, and has caught up before the next round. */
    private double intake(int rows, FailableRunnable<Exception> sending) throws Exception {
        long target = committed() + rows;
        long start = System.nanoTime();
        sending.run();
        double rate = rows * 1e9 / (double) (System.nanoTime() - start);
        while (committed() < target) {
            pause();
        }
        return rate;
    }

    /** Sends records that hold an id and the one field, and waits for the monitor's status. Each call has the same ids. */
    void sendApart(int records, String field, Predicate<JsonNode> done) throws Exception {
        var random = new SplittableRandom(1);
        try (var sender = new Sender(cluster)) {
            for (int i = 0; i < records; i++) {
                sender.send(
                        cluster.topics().samples(),
                        "m",
                        ("{\"id\":\"" + new UUID(random.nextLong(), random.nextLong()) + "\",\"" + field + "\":1}")
                                .getBytes(UTF_8));
            }
        }
        while (statuses().noneMatch(done)) {
            process.requireAlive();
            Thread.sleep(2000);
        }
    }

    long stateBytes() throws IOException {
        try (var files = Files.walk(folder.resolve("ville-data"))) {
            return files.mapToLong(path -> path.toFile().length()).sum();
        }
    }

    private Stream<JsonNode> statuses() {
        return Run.of("status", "--config", file, "--format=jsonl").lines().stream();
    }

    /** Runs the sidecar until every monitor has three posteriors. */
    void train() throws Exception {
        try (var trainer = new Jvm(folder, List.of(), Main.class, "train", "--config", file, "--http-port=0")) {
            for (int round = 1; round <= 3; round++) {
                drain(TRAIN_EVERY * traffic.monitors + (round == 1 ? 100 * traffic.monitors : 0));
                int wanted = round;
                while (statuses()
                                .filter(status -> status.get("posteriors").size() >= wanted)
                                .count()
                        < traffic.monitors) {
                    trainer.requireAlive();
                    Thread.sleep(1000);
                }
            }
        }
    }

    /** The 99th percentile, in milliseconds, from a sample's sending to its committed output, at 1,000 a second. */
    double latency(int seconds) throws Exception {
        Map<String, Queue<Long>> sentAt = new ConcurrentHashMap<>();
        long[] latencies = new long[1000 * seconds];
        int[] seen = {0};
        try (var reader = new TopicReader(cluster, cluster.topics().bounds());
                var plain = new KafkaProducer<>(client, new StringSerializer(), new ByteArraySerializer())) {
            for (long[] left = {traffic.count()}; left[0] > 0; ) {
                left[0] -= reader.poll((key, value) -> {});
            }
            var sending = CompletableFuture.runAsync(() -> {
                long start = System.nanoTime();
                for (int i = 0; i < latencies.length; i++) {
                    LockSupport.parkNanos(start + i * 1_000_000L - System.nanoTime());
                    var record = traffic.next(cluster.topics().samples());
                    sentAt.computeIfAbsent(record.key(), unused -> new ConcurrentLinkedQueue<>())
                            .add(System.nanoTime());
                    var unused = plain.send(record);
                }
            });
            while (seen[0] < latencies.length) {
                process.requireAlive();
                reader.poll((key, value) -> latencies[seen[0]++] =
                        System.nanoTime() - sentAt.get(key).remove());
            }
            sending.join();
        }
        Arrays.sort(latencies);
        return (double) latencies[latencies.length * 99 / 100] / 1e6;
    }

    /** Files with the last records of the bounds and of the training topic. It checks that each sample got one bound. */
    List<Path> outputs() throws IOException {
        List<Path> files = new ArrayList<>();
        for (String topic : List.of(cluster.topics().bounds(), cluster.topics().training())) {
            Deque<String> last = new ArrayDeque<>();
            long[] count = {0};
            try (var reader = new TopicReader(cluster, topic)) {
                BiConsumer<String, byte[]> keep = (key, value) -> {
                    count[0]++;
                    last.add(new String(value, UTF_8));
                    if (last.size() > KEPT_RECORDS) {
                        last.remove();
                    }
                };
                reader.drain(keep);
                while (files.isEmpty() && count[0] < traffic.count()) {
                    process.requireAlive();
                    reader.poll(keep);
                }
            }
            if (files.isEmpty()) {
                assertThat(count[0]).isEqualTo(traffic.count());
            }
            files.add(Files.write(Files.createTempFile(folder, "outputs", ".jsonl"), last));
        }
        return files;
    }

    /** Sends two samples each to the monitors with these numbers. */
    void addMonitors(int from, int to) {
        try (var sender = new Sender(cluster)) {
            for (int i = 2 * from; i < 2 * to; i++) {
                sender.send(
                        cluster.topics().samples(),
                        "model-" + i / 2,
                        ("{\"prediction\":1,\"label\":" + i % 2 + "}").getBytes(UTF_8));
            }
        }
    }

    /** How many lines of a route's answer start like this. */
    long lines(String path, String start) throws IOException {
        try (var text = new BufferedReader(new InputStreamReader(
                URI.create("http://127.0.0.1:" + port + path).toURL().openStream(), UTF_8))) {
            return text.lines().filter(line -> line.startsWith(start)).count();
        }
    }

    Jvm process() {
        return process;
    }

    /** Transactions' markers take offsets too, which hastens the end by some hundred records. */
    private long committed() throws Exception {
        Map<TopicPartition, OffsetSpec> ends = IntStream.range(
                        0, cluster.configuration().partitions())
                .boxed()
                .collect(Collectors.toMap(
                        partition -> new TopicPartition(cluster.topics().bounds(), partition),
                        partition -> OffsetSpec.latest()));
        return admin
                .listOffsets(ends, new ListOffsetsOptions(IsolationLevel.READ_COMMITTED))
                .all()
                .get()
                .values()
                .stream()
                .mapToLong(ListOffsetsResultInfo::offset)
                .sum();
    }

    private void pause() throws Exception {
        process.requireAlive();
        Thread.sleep(50);
    }

    @Override
    public void close() throws Exception {
        try (cluster;
                admin;
                producer) {
            process.close();
            admin.deleteTopics(admin.listTopics().names().get().stream()
                            .filter(topic -> topic.matches(cluster.topics().prefix() + "[.-].*"))
                            .toList())
                    .all()
                    .get();
        }
    }
}
