package dev.ville.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.Run;
import dev.ville.Samples;
import dev.ville.kafka.client.SecuredBroker;
import java.io.IOException;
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
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * The life of two pods, as processes with the manifests' arguments, configuration and probes. The broker requires SASL
 * over TLS, and allows each command only what the manual's ACLs do. Each test goes on from the one before.
 */
@DisabledOnOs(OS.WINDOWS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class KubernetesIT {
    private static final JsonNode CONTAINERS =
            Documents.tree("deploy/kubernetes/statefulset.yaml").at("/spec/template/spec/containers");
    private static final String OWN_TOPIC = "fraud.scored";
    private static final String MONITORS = "monitors: {fraud: {topic: " + OWN_TOPIC + ", trainer: {every: 500}}}\n";
    private static final List<AclBinding> ACLS = Acls.documented(OWN_TOPIC);
    private static final int SMALL_MONITORS = 20;
    private static final List<Program> STARTED = new ArrayList<>();

    @TempDir
    static Path folder;

    private static SecuredBroker broker;
    private static Admin admin;
    private static Images images;
    private static Container first;
    private static Container second;
    private static Container trainer;

    private record Container(JsonNode spec, Ports ports, Path volume, Program program) {
        String probe(String name) {
            JsonNode probe = spec.get(name).get("httpGet");
            JsonNode port = Documents.named(spec.get("ports"), probe.get("port").asText());
            return "http://127.0.0.1:" + ports.of(port.get("containerPort").asText())
                    + probe.get("path").asText();
        }

        String scrape() throws IOException, InterruptedException {
            return Program.get(probe("livenessProbe").replace("/health/live", "/metrics"))
                    .body();
        }

        /** Those that any series names. */
        Set<String> monitors() throws IOException, InterruptedException {
            return Program.series(scrape()).stream()
                    .filter(line -> line.matches(".*monitor=\"[^\"].*"))
                    .map(line -> line.replaceFirst(".*monitor=\"([^\"]+).*", "$1"))
                    .collect(Collectors.toSet());
        }

        void awaitMetrics(String... lines) {
            program.awaiting().untilAsserted(() -> assertThat(scrape()).contains(lines));
        }
    }

    @BeforeAll
    static void prepareTheCluster() throws Exception {
        broker = new SecuredBroker(
                folder, List.of("serve", "train", "send", "status", "export", "reset", "check", "apply", "delete"));
        admin = broker.admin();
        admin.createAcls(ACLS).all().get();
        admin.createTopics(List.of(new NewTopic(OWN_TOPIC, 1, (short) 1))).all().get();
        images = new Images(folder);
        Files.writeString(
                Files.createDirectory(folder.resolve("configuration")).resolve("ville.yaml"),
                Documents.text("deploy/kubernetes/ville.yaml")
                                .replace("\nkafka:\n", "\nkafka:\n  repartition.purge.interval.ms: 500\n")
                        + MONITORS);
    }

    @AfterAll
    static void stopAll() throws InterruptedException {
        for (Program program : STARTED) {
            program.close();
        }
        admin.close(Duration.ZERO);
        broker.close();
    }

    private static Container start(String name) throws Exception {
        JsonNode spec = Documents.named(CONTAINERS, name);
        var ports = new Ports();
        Path volumes = Files.createTempDirectory(folder, "pod");
        List<String> args = new ArrayList<>(Documents.texts(spec.get("args")));
        for (JsonNode mount : spec.get("volumeMounts")) {
            String volume = mount.get("name").asText();
            Path local = (volume.equals("configuration") ? folder : volumes).resolve(volume);
            // The NUL keeps a later mount, such as /tmp, from matching this folder's path.
            args.replaceAll(each -> each.replace("=" + mount.get("mountPath").asText(), "=\0" + local));
        }
        assertThat(args).as("every path is mounted").noneMatch(each -> each.contains("=/"));
        args.replaceAll(each -> ports.argument(each.replace("\0", "")));
        Map<String, String> secret = Map.of(
                "KAFKA_BOOTSTRAP_SERVERS", broker.servers(),
                "KAFKA_JAAS", SecuredBroker.login(args.get(0)),
                "KAFKA_CA", broker.certificate());
        Program program = images.start(spec.get("image").asText().replace("ville-", ""), args, secret);
        STARTED.add(program);
        return new Container(spec, ports, volumes.resolve("state"), program);
    }

    /** As the user of that command. */
    private static Run run(String command, Object... args) throws IOException {
        return runWith(MONITORS, command, args);
    }

    private static Run runWith(String monitors, String command, Object... args) throws IOException {
        Path file = Files.writeString(
                folder.resolve(command + ".yaml"), broker.configuration(SecuredBroker.login(command)) + monitors);
        return Run.of(Stream.concat(Stream.of(command, "--config", file), Stream.of(args))
                        .toArray())
                .succeeded();
    }

    private static void sendToEachSmallMonitor() throws IOException {
        List<String> rows = IntStream.range(0, SMALL_MONITORS)
                .mapToObj(i -> "{\"monitor\": \"m" + i + "\", \"loss\": 0}")
                .toList();
        run("send", Files.write(folder.resolve("small.jsonl"), rows));
    }

    private static String[] samplesOfEachSmallMonitor(int count) {
        return IntStream.range(0, SMALL_MONITORS)
                .mapToObj(i -> "ville_samples_total{monitor=\"m" + i + "\"} " + count + ".0")
                .toArray(String[]::new);
    }

    @Test
    @Order(1)
    void aPodIsLiveAtOnceAndReadyOnlyWhenItsStreamRuns() throws Exception {
        first = start("monitor");
        trainer = start("trainer");
        first.program().awaitOk(first.probe("startupProbe"));
        assertThat(Program.get(first.probe("readinessProbe")).statusCode()).isEqualTo(503);
        first.program().awaitOk(first.probe("readinessProbe"));
        first.awaitMetrics("ville_stream_state{state=\"running\"} 1.0");
        trainer.program().awaitOk(trainer.probe("startupProbe"));
    }

    @Test
    @Order(2)
    void theManualsAclsAreEnoughForEveryCommand() throws Exception {
        sendToEachSmallMonitor();
        run("send", Files.write(folder.resolve("fraud.jsonl"), Samples.drifting("fraud", 500, 0, 0, 0)));
        first.awaitMetrics(
                "ville_posterior_certificate", "ville_consumer_lag_records{topic=\"" + OWN_TOPIC + "\"} 0.0");
        assertThat(run("check").out()).doesNotContain("may not be read").contains("offset 0");
        assertThat(run("status").out()).contains("fraud", "m7");
        assertThat(run("export", "fraud").json().has("weights")).isTrue();
        assertThat(run("reset", "fraud", "--reason=a test").out()).contains("epoch 1");

        // A topic that serve may see and may not read holds up no other.
        admin.createTopics(List.of(new NewTopic("closed", 1, (short) 1))).all().get();
        var sight = new AccessControlEntry("User:serve", "*", AclOperation.DESCRIBE, AclPermissionType.ALLOW);
        admin.createAcls(List.of(
                        new AclBinding(new ResourcePattern(ResourceType.TOPIC, "closed", PatternType.LITERAL), sight)))
                .all()
                .get();
        assertThat(runWith("monitors: {closed: {topic: closed}}", "apply").out())
                .contains("closed: added", "is in effect");
        first.program().awaiting().until(() -> first.program().log().contains("may not read the topic closed"));
        assertThat(run("delete", "closed").out()).contains("is in effect");
        var queue = new TopicPartition("ville-by-monitor-repartition", 0);
        await("processed records are purged")
                .atMost(Program.PATIENCE)
                .until(() -> admin.listOffsets(Map.of(queue, OffsetSpec.earliest()))
                                .partitionResult(queue)
                                .get()
                                .offset()
                        > 0);
    }

    @Test
    @Order(3)
    void aMonitorsSeriesLeaveWithItsPartitionWhileAStandbyStays() throws Exception {
        assertThat(first.monitors()).hasSize(SMALL_MONITORS + 1);
        second = start("monitor");
        second.program().awaiting().untilAsserted(() -> {
            Set<String> moved = second.monitors();
            assertThat(moved).isNotEmpty();
            assertThat(first.monitors())
                    .isNotEmpty()
                    .doesNotContainAnyElementsOf(moved)
                    .hasSize(SMALL_MONITORS + 1 - moved.size());
            try (Stream<Path> stored = Files.find(
                    second.volume(),
                    4,
                    (path, attributes) -> path.getFileName().toString().matches("1_\\d"))) {
                assertThat(stored).as("a copy of every partition").hasSize(4);
            }
        });
    }

    @Test
    @Order(4)
    void sigtermStopsAPodCleanlyAndTheOtherGoesOnExactly() throws Exception {
        sendToEachSmallMonitor();
        for (Container container : List.of(first, trainer)) {
            assertThat(container.program().terminate()).isEqualTo(Program.TERMINATED);
            assertThat(container.program().log()).contains("Stopping.").doesNotContain("ERROR", SecuredBroker.SECRET);
        }
        second.awaitMetrics(samplesOfEachSmallMonitor(2));
    }

    @Test
    @Order(5)
    void aDeadStreamEndsTheProcessWithAFailure() throws Exception {
        List<AclBindingFilter> writing = ACLS.stream()
                .filter(acl ->
                        acl.pattern().name().equals("ville.") && acl.entry().operation() == AclOperation.WRITE)
                .map(AclBinding::toFilter)
                .toList();
        assertThat(admin.deleteAcls(writing).all().get()).hasSize(1);
        sendToEachSmallMonitor();
        assertThat(second.program().exitStatus()).isEqualTo(1);
        assertThat(second.program().log())
                .contains("the stream has stopped", "Not authorized")
                .doesNotContain(SecuredBroker.SECRET);
    }
}
