package dev.ville.kafka.client;

import dev.ville.config.Configuration;
import dev.ville.config.Revision;
import dev.ville.error.InputException;
import dev.ville.report.Backlog;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;

/** A Kafka cluster that has answered, and the clients for it. Every consumer reads committed records only. */
public final class Cluster implements AutoCloseable {
    public static final String BOOTSTRAP_SERVERS = CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG;

    private static final String NEEDS_JAR = " If that class is a plugin's, name its jar in VILLE_CLASSPATH.";
    private static final Duration PATIENCE = Duration.ofSeconds(15);

    private volatile Configuration configuration;
    private final Topics topics;
    private final Admin admin;

    private Cluster(Configuration configuration) {
        this.configuration = configuration;
        this.topics = new Topics(configuration.prefix());
        this.admin = client(() -> Admin.create(settings("admin.", Map.of())));
    }

    /** Connects, or says in one message why that failed. */
    public static Cluster connect(Configuration configuration) {
        var cluster = new Cluster(configuration);
        Optional<String> problem = cluster.problem(PATIENCE);
        if (problem.isPresent()) {
            cluster.close();
            throw new KafkaFailure(problem.get());
        }
        return cluster;
    }

    /** Why the cluster does not answer, if it does not. */
    Optional<String> problem(Duration patience) {
        String servers = configuration.kafka().get(BOOTSTRAP_SERVERS);
        try {
            await(
                    "reach Kafka",
                    admin.describeCluster(new DescribeClusterOptions().timeoutMs((int) patience.toMillis()))
                            .nodes());
            return Optional.empty();
        } catch (KafkaFailure e) {
            if (e.getCause() instanceof AuthenticationException) {
                return Optional.of("Kafka at " + servers + " refused the login: "
                        + ExceptionUtils.getRootCause(e).getMessage()
                        + ". Check the SASL and TLS settings under 'kafka'.");
            }
            return Optional.of(
                    "cannot reach Kafka at " + servers + " within " + patience.toSeconds() + " seconds."
                            + " Check that it runs ('ville serve' starts one), and check --bootstrap-servers and security.protocol.");
        }
    }

    /** Its monitors may change while it is connected, so do not keep it. */
    public Configuration configuration() {
        return configuration;
    }

    /** From now on the monitors are those of the revision. One thread at a time may call it. */
    public void follow(Revision revision) {
        Configuration before = configuration;
        configuration = before.with(revision);
    }

    public Topics topics() {
        return topics;
    }

    /**
     * Each monitor's backlog as it is now, or null if it has none or this login may not ask. If records are queued and the
     * stream runs, it watches for some seconds whether they are processed, so read the statuses afterwards.
     */
    public Function<String, @Nullable Backlog> backlogs() {
        return BacklogSurvey.take(this);
    }

    public Admin admin() {
        return admin;
    }

    /** Those that this login may see. */
    public Set<String> topicNames() {
        return await("list the topics", admin.listTopics().names());
    }

    public String id() {
        return await("describe the cluster", admin.describeCluster().clusterId());
    }

    KafkaProducer<String, byte[]> producer() {
        return producer(Map.of());
    }

    /** With further defaults. */
    KafkaProducer<String, byte[]> producer(Map<String, Object> further) {
        // A partition that was just made may refuse the first batch and take the second. The first would then be out of
        // order for ever (KAFKA-15591).
        Map<String, Object> defaults = new HashMap<>(Map.of(
                ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION,
                1,
                ProducerConfig.COMPRESSION_TYPE_CONFIG,
                "lz4",
                ProducerConfig.BATCH_SIZE_CONFIG,
                128 * 1024));
        defaults.putAll(further);
        return client(() -> new KafkaProducer<>(
                settings("producer.", defaults), new StringSerializer(), new ByteArraySerializer()));
    }

    /** A consumer outside any group, unless {@code defaults} names one. */
    public KafkaConsumer<String, byte[]> consumer(Map<String, Object> defaults) {
        return consumer(defaults, new StringDeserializer());
    }

    /** For users' topics, whose keys may be anything. */
    public KafkaConsumer<byte[], byte[]> byteConsumer() {
        return consumer(Map.of(), new ByteArrayDeserializer());
    }

    private <K> KafkaConsumer<K, byte[]> consumer(Map<String, Object> defaults, Deserializer<K> keys) {
        Map<String, Object> settings = settings("consumer.", defaults);
        settings.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
        settings.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
        settings.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
        settings.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
        return client(() -> new KafkaConsumer<>(settings, keys, new ByteArrayDeserializer()));
    }

    /** At once. A consumer refuses to close on a thread that is marked as interrupted. */
    public static void close(KafkaConsumer<?, ?> consumer) {
        boolean interrupted = Thread.interrupted();
        consumer.close(CloseOptions.timeout(Duration.ZERO));
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** As in Kafka Streams, a key such as {@code producer.linger.ms} is for one kind of client. */
    private Map<String, Object> settings(String prefix, Map<String, Object> defaults) {
        Map<String, Object> settings = new HashMap<>(defaults);
        settings.putAll(configuration.kafka());
        configuration.kafka().forEach((key, value) -> {
            if (key.startsWith(prefix)) {
                settings.put(key.substring(prefix.length()), value);
            }
        });
        return settings;
    }

    /** A client that cannot be built has been given a wrong setting. */
    public static <T> T client(Supplier<T> constructor) {
        try {
            return constructor.get();
        } catch (KafkaException e) {
            Throwable root = ExceptionUtils.getRootCause(e);
            // The JAAS parser quotes the text around a fault, which may be a password.
            boolean jaas = ExceptionUtils.getStackTrace(root).contains("JaasConfig");
            throw new InputException("the Kafka settings cannot be used: "
                    + (jaas
                            ? "sasl.jaas.config is not valid; check its quotes and its closing semicolon"
                            : describe(root) + (isMissingClass(e) ? NEEDS_JAR : "")));
        }
    }

    /** Kafka's configuration and Java's login each report that in words of their own, and drop the cause. */
    private static boolean isMissingClass(KafkaException e) {
        return ExceptionUtils.getThrowableList(e).stream()
                .anyMatch(each -> each instanceof ClassNotFoundException
                        || String.valueOf(each.getMessage())
                                .matches("(?s).*(Class .* could not be found|No LoginModule found).*"));
    }

    private static String describe(Throwable root) {
        return root instanceof KafkaException ? String.valueOf(root.getMessage()) : ExceptionUtils.getMessage(root);
    }

    /** Waits for a result; a failure has Kafka's own exception as its cause. */
    static <T> T await(String action, Future<T> future) {
        try {
            return future.get();
        } catch (ExecutionException e) {
            Throwable cause = e.getCause() == null ? e : e.getCause();
            throw new KafkaFailure("cannot " + action + ": " + cause.getMessage(), cause);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new KafkaFailure("interrupted while trying to " + action, e);
        }
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }
}
