package dev.ville.kafka.trainer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ville.Configurations;
import dev.ville.Jvm;
import dev.ville.codec.TrainingFormat;
import dev.ville.engine.training.Candidate;
import dev.ville.engine.training.Job;
import dev.ville.engine.training.Trainer;
import dev.ville.kafka.client.Cluster;
import dev.ville.kafka.client.Sender;
import dev.ville.kafka.client.TestBroker;
import dev.ville.model.loss.LossSettings;
import dev.ville.model.posterior.Posteriors;
import dev.ville.model.posterior.Recipe;
import dev.ville.observe.TrainerMeters;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A job that cannot fit costs its own monitor a posterior, and nobody else. */
class TrainerLoopIT {
    @TempDir
    static Path folder;

    private static TestBroker broker;
    private final List<String> begun = new ArrayList<>();

    @BeforeAll
    static void start() throws IOException {
        broker = TestBroker.start(folder);
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    private static Cluster connect(String prefix) throws Exception {
        var cluster = Cluster.connect(Configurations.of("""
                topic-prefix: %s
                kafka: {bootstrap.servers: '%s', consumer.heartbeat.interval.ms: 100, consumer.fetch.max.wait.ms: 20}
                """.formatted(prefix, broker.servers())));
        var training = new NewTopic(cluster.topics().training(), 1, (short) 1);
        var posteriors =
                new NewTopic(cluster.topics().posteriors(), 1, (short) 1).configs(Map.of("max.message.bytes", "3000"));
        cluster.admin().createTopics(List.of(training, posteriors)).all().get();
        return cluster;
    }

    private static void issue(Cluster cluster, String... monitors) {
        try (var sender = new Sender(cluster)) {
            for (String monitor : monitors) {
                var job = new Job(
                        monitor,
                        0,
                        1,
                        200,
                        400,
                        LossSettings.named("zero-one"),
                        0.05,
                        Recipe.DEFAULTS,
                        100,
                        "schedule");
                sender.send(cluster.topics().training(), TrainingFormat.key(job), TrainingFormat.write(job));
            }
        }
    }

    /** Runs a trainer until so many jobs have ended, and returns its metrics. */
    private String run(Cluster cluster, int jobs, Trainer trainer) {
        var registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        Instant deadline = Instant.now().plus(Jvm.PATIENCE);
        Trainer noting = (job, examples) -> {
            begun.add(job.monitor());
            return trainer.train(job, examples);
        };
        try (var loop = new TrainerLoop(cluster, noting, new TrainerMeters(registry), folder)) {
            loop.runUntil(() -> Instant.now().isAfter(deadline)
                    || registry.get("ville.trainer.jobs").counters().stream()
                                    .mapToDouble(each -> each.count())
                                    .sum()
                            >= jobs);
            return registry.scrape();
        }
    }

    @Test
    void aJobThatRunsOutOfMemoryOrIsRefusedByKafkaIsSkippedUntilItFits() throws Exception {
        try (var cluster = connect("large")) {
            issue(cluster, "hungry", "long", "mended", "small");
            String metrics = run(cluster, 5, (job, examples) -> {
                Candidate usual = Posteriors.answering(job, 1);
                if (job.monitor().equals("small")) {
                    issue(cluster, "mended");
                } else if (job.monitor().equals("long")) {
                    return new Candidate(
                            usual.posterior(), usual.sums(), usual.provenance().with("note", "x".repeat(2_000_000)));
                } else if (!begun.contains("small")) {
                    throw new OutOfMemoryError("Java heap space");
                }
                return usual;
            });
            assertThat(metrics)
                    .contains(
                            "ville_trainer_unfit{limit=\"heap\",monitor=\"hungry\"} 1.0",
                            "ville_trainer_unfit{limit=\"record\",monitor=\"long\"} 1.0",
                            "ville_trainer_jobs_total{outcome=\"skipped\"} 3.0",
                            "ville_trainer_last_version{monitor=\"small\"}",
                            "ville_trainer_last_version{monitor=\"mended\"}")
                    .contains("ville_trainer_unfit{limit=\"heap\",monitor=\"mended\"} 0.0");
        }
    }

    @Test
    void aJobThatKillsTheTrainerLetsTheOthersGoFirstAndIsGivenUp() throws Exception {
        Trainer mortal = (job, examples) -> {
            if (job.monitor().equals("killer")) {
                throw new InternalError("killed");
            }
            return Posteriors.answering(job, 1);
        };
        try (var cluster = connect("killed")) {
            issue(cluster, "killer", "small");
            for (int start = 0; start < 3; start++) {
                assertThatThrownBy(() -> run(cluster, 2, mortal)).hasMessage("killed");
            }
            assertThat(begun).startsWith("killer", "small", "killer");
            assertThat(run(cluster, 2, mortal))
                    .contains("ville_trainer_unfit{limit=\"attempts\",monitor=\"killer\"} 1.0");
            issue(cluster, "killer");
            assertThat(run(cluster, 1, (job, examples) -> Posteriors.answering(job, 1)))
                    .contains("ville_trainer_last_version{monitor=\"killer\"}");
        }
    }
}
