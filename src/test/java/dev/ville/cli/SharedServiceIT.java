package dev.ville.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.Run;
import dev.ville.codec.RevisionFormat;
import dev.ville.kafka.client.Cluster;
import dev.ville.kafka.client.EmbeddedBroker;
import dev.ville.kafka.client.Group;
import dev.ville.kafka.stream.MonitorService;
import dev.ville.observe.Fleet;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Instances in this JVM, changed and watched through the commands. */
class SharedServiceIT {
    private static final String GOOD = "{\"label\": 1, \"prediction\": 1}";
    private static final String ONE = "partitions: 2\ndefaults: {threshold: 0.3}\nmonitors: {a: {window: 500}}\n";

    @TempDir
    private static Path folder;

    private static EmbeddedBroker broker;
    private static Admin admin;

    private final Map<String, Runnable> closers = new HashMap<>();
    private final Map<String, MonitorService> running = new HashMap<>();
    private Deployment ville;

    @BeforeAll
    static void startBroker() {
        broker = EmbeddedBroker.start(folder.resolve("broker"), 0, Map.of("auto.create.topics.enable", "false"));
        admin = Admin.create(Map.of("bootstrap.servers", broker.bootstrapServers()));
    }

    @AfterAll
    static void stopBroker() {

        admin.close();
        broker.close();
    }

    @BeforeEach
    void configure() throws IOException {
        ville = new Deployment(folder, broker.bootstrapServers(), ONE);
    }

    @AfterEach
    void stopAll() {
        running.values().forEach(MonitorService::requireAlive);
        closers.values().forEach(Runnable::run);
    }

    /** Starts an instance, or starts it again, with this file. */
    private void serve(String instance, String settings) throws IOException {
        Optional.ofNullable(closers.remove(instance)).ifPresent(Runnable::run);
        Cluster cluster = Cluster.connect(ville.configuration(settings)
                .withKafka("num.stream.threads", "1")
                .withKafka("heartbeat.interval.ms", "200")
                .withKafka("ssl.key.password", "hush-hush"));
        var service = new MonitorService(
                cluster, folder.resolve(instance), new Fleet(new PrometheusMeterRegistry(PrometheusConfig.DEFAULT)));
        running.put(instance, service);
        closers.put(instance, () -> {
            service.close();
            cluster.close();
        });
        await().atMost(Service.PATIENCE).until(service::isReady);
    }

    private String topic(String name, int partitions) throws Exception {
        String topic = name + "." + ville.prefix;
        admin.createTopics(List.of(new NewTopic(topic, partitions, (short) 1)))
                .all()
                .get();
        return topic;
    }

    private void produce(String topic, int count, String row) {
        Map<String, Object> settings =
                Map.of("bootstrap.servers", broker.bootstrapServers(), "max.in.flight.requests.per.connection", 1);
        try (var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
            for (int record = 0; record < count; record++) {
                var unused = producer.send(new ProducerRecord<>(topic, "request-" + record, row));
            }
        }
    }

    private Run apply(String settings, Object... flags) throws IOException {
        ville.configure(settings);
        return ville.run(Stream.concat(Stream.of("apply"), Stream.of(flags)).toArray());
    }

    private List<String> statuses() {
        return ville.run("status", "--format=json")
                .json()
                .valueStream()
                .map(status ->
                        status.get("monitor").asText() + " epoch " + status.get("epoch") + " n " + status.get("n"))
                .sorted()
                .toList();
    }

    @Test
    void aRollingChangeTakesEffectOnceAndSoDoesRollingItBack() throws Exception {
        String own = topic("b", 3);
        String two =
                "partitions: 2\ndefaults: {threshold: 0.1}\nmonitors: {a: {window: 1000}, b: {topic: " + own + "}}\n";
        produce(own, 30, GOOD);
        serve("first", ONE);
        serve("second", ONE);
        ville.send(Collections.nCopies(10, GOOD), "--monitor=a");
        ville.awaitSamples("a", 10);

        serve("first", two);
        assertThat(ville.awaitSamples("b", 30).get("threshold").asDouble()).isEqualTo(0.1);
        ville.awaitStatus("a", status -> status.get("epoch").asInt() == 1);
        ville.send(Collections.nCopies(20, GOOD), "--monitor=a");
        // The old instance restarts in the middle, and is then replaced.
        serve("second", ONE);
        ville.send(Collections.nCopies(20, GOOD), "--monitor=a");
        serve("second", two);
        ville.awaitSamples("a", 50);
        assertThat(statuses()).containsExactly("a epoch 1 n 40", "b epoch 0 n 30");

        serve("second", ONE);
        assertThat(ville.awaitStatus("a", status -> status.get("epoch").asInt() == 2)
                        .get("window")
                        .asInt())
                .isEqualTo(500);
    }

    @Test
    void applyAndDeleteNeedNoRestartAndOutlastOne() throws Exception {
        serve("only", ONE);
        ville.send(Collections.nCopies(10, GOOD), "--monitor=a");
        ville.send(Collections.nCopies(5, GOOD), "--monitor=tpyo");
        ville.awaitSamples("a", 10);
        ville.awaitSamples("tpyo", 5);
        String own = topic("c", 5);
        produce(own, 40, "{\"truth\": 1, \"prediction\": 1}");
        String file =
                "monitors: {a: {window: 1000}, c: {topic: " + own + ", date-order: dmy, fields: {label: truth}}}\n";

        assertThat(apply(file, "--dry-run").succeeded().out())
                .contains("new epoch", "a: window changed from 500 to 1000", "c: added", "Nothing was changed");
        assertThat(statuses()).containsExactly("a epoch 0 n 10", "tpyo epoch 0 n 5");
        assertThat(apply("monitors: {x: {topic: " + ville.prefix + ".bounds}}").err())
                .contains("which Ville writes");
        assertThat(apply(file, "--reason=ticket 7").succeeded().out()).endsWith("Revision 2 is in effect.\n");
        assertThat(statuses()).contains("a epoch 1 n 0");
        assertThat(ville.awaitSamples("c", 40).get("threshold").asDouble()).isEqualTo(0.3);

        assertThat(ville.run("delete", "typo").err()).contains("Did you mean 'tpyo'?");
        ville.run("delete", "tpyo", "a").succeeded();
        assertThat(statuses()).containsExactly("c epoch 0 n 40");

        serve("only", ONE);
        produce(own, 10, "{\"truth\": 1, \"prediction\": 0}");
        ville.awaitSamples("c", 50);
        assertThat(statuses()).containsExactly("c epoch 0 n 50");
        // The file names no monitor c, so its topic, its fields and its order of dates come from the running
        // configuration.
        ville.configure("");
        Path good = ville.file(Collections.nCopies(100, "{\"truth\": 1, \"prediction\": 1}"));
        JsonNode explained = ville.run(
                        "explain", "--monitor=c", "--from=01/02/2020", "--reference", good, "--format=json")
                .json();
        assertThat(List.of(
                        explained.at("/before/n").asInt(),
                        explained.at("/after/n").asInt()))
                .containsExactly(100, 50);
        assertThat(ville.read("control", RevisionFormat.KEY).toString())
                .contains("ticket 7", "a: window changed from 500 to 1000", "tpyo: deleted")
                .doesNotContain("hush-hush", broker.bootstrapServers());

        ville.run("delete", "c").succeeded();
        produce(own, 10, GOOD);
        ville.send(List.of(GOOD), "--monitor=d");
        ville.awaitSamples("d", 1);
        assertThat(statuses()).containsExactly("d epoch 0 n 1");
    }

    @Test
    void deletingAnInputTopicUnderLoadStopsNoOtherMonitor() throws Exception {
        String doomed = topic("doomed", 5);
        String other = topic("other", 1);
        serve("only", "partitions: 2\nmonitors: {doomed: {topic: " + doomed + "}, other: {topic: " + other + "}}\n");
        produce(doomed, 10, GOOD);
        ville.awaitSamples("doomed", 10);
        produce(doomed, 20_000, GOOD);
        admin.deleteTopics(List.of(doomed)).all().get();
        produce(other, 100, GOOD);
        ville.awaitSamples("other", 100);
        await().atMost(Service.PATIENCE).until(() -> {
            running.get("only").requireAlive();
            try (var cluster = ville.connect()) {
                var assigned = Group.members(cluster).stream()
                        .flatMap(member -> member.assignment().topicPartitions().stream())
                        .map(TopicPartition::topic)
                        .toList();
                return assigned.contains(other) && !assigned.contains(doomed);
            }
        });
        produce(other, 100, GOOD);
        ville.awaitSamples("other", 200);

        // It comes back, and is then replaced by one with fewer partitions.
        long counted =
                ville.awaitStatus("doomed", status -> true).get("samples").asLong();
        topic("doomed", 3);
        produce(doomed, 30, GOOD);
        ville.awaitSamples("doomed", counted + 30);
        admin.deleteTopics(List.of(doomed)).all().get();
        topic("doomed", 1);
        produce(doomed, 7, GOOD);
        ville.awaitSamples("doomed", counted + 37);
        await().atMost(Service.PATIENCE).until(() -> running.get("only").backlog("doomed") == null);
    }
}
