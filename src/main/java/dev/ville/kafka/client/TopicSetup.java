package dev.ville.kafka.client;

import dev.ville.config.Configuration;
import dev.ville.error.InputException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.Future;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.DescribeConfigsOptions;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes sure that the cluster has what Ville needs, or names what it lacks. */
public final class TopicSetup {
    private static final Logger LOG = LoggerFactory.getLogger(TopicSetup.class);
    private static final int USUAL_REPLICATION = 3;
    private static final int CHECK_MILLIS = 10_000;

    private final Cluster cluster;
    private final Configuration configuration;
    private final List<Node> brokers;

    public TopicSetup(Cluster cluster) {
        this.cluster = cluster;
        this.configuration = cluster.configuration();
        this.brokers = List.copyOf(Cluster.await(
                "describe the cluster", cluster.admin().describeCluster().nodes()));
    }

    public int replicationFactor() {
        return Optional.ofNullable(configuration.replicationFactor())
                .orElse(Math.min(USUAL_REPLICATION, brokers.size()));
    }

    /** All that the monitor needs. Returns the names of the cluster's topics before this. */
    public Set<String> prepareMonitor() {
        Map<String, Map<String, String>> all = cluster.topics().all();
        cluster.topics().requireReadable(configuration);
        requireTransactions();
        Set<String> existing = cluster.topicNames();
        requirePartitions(all.keySet().stream()
                .filter(topic -> existing.contains(topic) && cluster.topics().isPinned(topic))
                .toList());
        requireWholeState(all.keySet(), existing);
        requireChangelogsAlike(all.keySet().stream()
                .filter(topic -> existing.contains(topic) && cluster.topics().isChangelog(topic))
                .toList());
        all.keySet().removeAll(existing);
        create(all);
        return existing;
    }

    /** Creates one topic if it is missing: Ville's own as Ville would, another with the broker's retention. */
    void prepare(String topic) {
        if (!cluster.topicNames().contains(topic)) {
            create(Map.of(topic, cluster.topics().all().getOrDefault(topic, Map.of())));
        }
    }

    /** The stores refer to each other. Without any offsets, it is a first start that another instance has begun. */
    private void requireWholeState(Set<String> needed, Set<String> existing) {
        List<String> changelogs =
                needed.stream().filter(cluster.topics()::isChangelog).toList();
        List<String> gone =
                changelogs.stream().filter(topic -> !existing.contains(topic)).toList();
        if (!gone.isEmpty() && gone.size() < changelogs.size() && new InputOffsets(cluster).isAnyCommitted()) {
            throw new KafkaFailure(lost(String.join(" and ", gone)));
        }
    }

    public static String lost(String topic) {
        return "part of the monitors' state is gone, with " + topic
                + ", which was deleted. Restore it, or start anew under another topic-prefix.";
    }

    /** One that a broker has made again by itself is empty, and has the broker's policy. A login that may not read settings cannot tell. */
    private void requireChangelogsAlike(List<String> changelogs) {
        Map<ConfigResource, Config> settings;
        try {
            var topics = changelogs.stream()
                    .map(topic -> new ConfigResource(ConfigResource.Type.TOPIC, topic))
                    .toList();
            settings = Cluster.await(
                    "read the topics' settings",
                    cluster.admin()
                            .describeConfigs(topics, new DescribeConfigsOptions().timeoutMs(CHECK_MILLIS))
                            .all());
        } catch (KafkaFailure e) {
            LOG.debug("Not checking that the changelogs are compacted: {}", e.getMessage());
            return;
        }
        List<String> plain = settings.entrySet().stream()
                .filter(each -> Optional.ofNullable(each.getValue().get(TopicConfig.CLEANUP_POLICY_CONFIG))
                        .filter(policy -> TopicConfig.CLEANUP_POLICY_DELETE.equals(policy.value()))
                        .isPresent())
                .map(each -> each.getKey().name())
                .sorted()
                .toList();
        if (!plain.isEmpty() && plain.size() < changelogs.size()) {
            throw new KafkaFailure(
                    lost(String.join(" and ", plain)) + " If it is whole, give it cleanup.policy=compact.");
        }
    }

    private void requirePartitions(List<String> topics) {
        Map<String, Integer> counts = new TreeMap<>();
        Cluster.await(
                        "describe the topics",
                        cluster.admin().describeTopics(topics).allTopicNames())
                .forEach((name, description) ->
                        counts.put(name, description.partitions().size()));
        boolean othersFit = counts.containsValue(configuration.partitions());
        counts.forEach((name, partitions) -> {
            if (partitions != configuration.partitions()) {
                throw new InputException("the topic " + name + " has " + partitions
                        + " partitions, but the configuration asks for " + configuration.partitions() + ". "
                        + (othersFit
                                ? madeAgain(name)
                                : "The number is fixed once the topics exist: set 'partitions: " + partitions
                                        + "', or use another topic-prefix."));
            }
        });
    }

    private String madeAgain(String topic) {
        return "Ville's other topics have that many, so this one was changed, or deleted and made again by the broker. "
                + (cluster.topics().isChangelog(topic)
                        ? "It holds part of the monitors' state: restore it, or start anew under another topic-prefix."
                        : "Delete it, and Ville makes a new one; what the old one held is lost.");
    }

    private void create(Map<String, Map<String, String>> topics) {
        Map<String, Map<String, String>> wanted = new TreeMap<>(topics);
        SortedMap<String, KafkaFailure> failures = attempt(wanted);
        // Hosted services fix the size of segments, or set a least one, and each refuses in its own way.
        Map<String, Map<String, String>> plainer = new TreeMap<>();
        failures.forEach((topic, failure) -> {
            Map<String, String> settings = new TreeMap<>(topics.getOrDefault(topic, Map.of()));
            if (isRefusal(failure) && settings.remove(TopicConfig.SEGMENT_BYTES_CONFIG) != null) {
                plainer.put(topic, settings);
            }
        });
        failures.keySet().removeAll(plainer.keySet());
        failures.putAll(attempt(plainer));
        wanted.putAll(plainer);
        if (!failures.isEmpty()) {
            wanted.keySet().retainAll(failures.keySet());
            var list = new StringBuilder();
            wanted.forEach((topic, settings) -> {
                list.append("\n  ").append(topic);
                new TreeMap<>(settings)
                        .entrySet()
                        .forEach(setting -> list.append(' ').append(setting));
            });
            throw new KafkaFailure(Objects.requireNonNull(failures.get(failures.lastKey()))
                            .getMessage() + "\nLet Ville create these topics, or create them with "
                    + configuration.partitions() + " partitions each:" + list);
        }
    }

    private static boolean isRefusal(KafkaFailure failure) {
        return failure.getCause() instanceof PolicyViolationException
                || failure.getCause() instanceof InvalidRequestException
                || (failure.getCause() instanceof InvalidConfigurationException
                        && !(failure.getCause() instanceof AuthorizationException));
    }

    /** Returns why each topic that still does not exist could not be made. */
    private SortedMap<String, KafkaFailure> attempt(Map<String, Map<String, String>> topics) {
        List<NewTopic> wanted = topics.entrySet().stream()
                .map(entry -> new NewTopic(entry.getKey(), configuration.partitions(), (short) replicationFactor())
                        .configs(entry.getValue()))
                .toList();
        SortedMap<String, KafkaFailure> failures = new TreeMap<>();
        cluster.admin().createTopics(wanted).values().forEach((topic, result) -> {
            try {
                Cluster.await("create topics", result);
            } catch (KafkaFailure e) {
                if (!(e.getCause() instanceof TopicExistsException)) {
                    failures.put(topic, e);
                }
            }
        });
        return failures;
    }

    /** A small cluster with Kafka's defaults cannot create its transaction log, and clients then wait without a word. */
    private void requireTransactions() {
        var broker =
                new ConfigResource(ConfigResource.Type.BROKER, brokers.get(0).idString());
        requireTransactions(cluster.admin()
                .describeConfigs(List.of(broker), new DescribeConfigsOptions().timeoutMs(CHECK_MILLIS))
                .all());
    }

    /** The check is a courtesy, and hosted services and logins without the right decline it with many kinds of error. */
    void requireTransactions(Future<Map<ConfigResource, Config>> answer) {
        Collection<Config> settings;
        try {
            settings = Cluster.await("read the broker's settings", answer).values();
        } catch (KafkaFailure e) {
            LOG.debug("Not checking that the brokers can run transactions: {}", e.getMessage());
            return;
        }
        for (String key : List.of("transaction.state.log.replication.factor", "offsets.topic.replication.factor")) {
            int replicas = settings.stream()
                    .map(each -> each.get(key))
                    .filter(Objects::nonNull)
                    .mapToInt(entry -> NumberUtils.toInt(entry.value()))
                    .max()
                    .orElse(0);
            if (replicas > brokers.size() && !hasTransactionLog()) {
                throw new KafkaFailure("Kafka has " + brokers.size() + " broker(s), too few for its " + key + " of "
                        + replicas + ", so it cannot run transactions. Lower that setting and"
                        + " transaction.state.log.min.isr on the brokers, or add brokers.");
            }
        }
    }

    private boolean hasTransactionLog() {
        var options = new ListTopicsOptions().listInternal(true);
        return Cluster.await(
                        "list the topics", cluster.admin().listTopics(options).names())
                .contains("__transaction_state");
    }
}
