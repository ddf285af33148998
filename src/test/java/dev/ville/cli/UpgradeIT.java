package dev.ville.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ville.kafka.client.Cluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.apache.commons.lang3.function.Failable;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * An upgrade in mid-stream from the first release, whose checkout {@code -Dville.release=FOLDER} names. The load never pauses,
 * so predictions are waiting, and posteriors are active.
 */
@EnabledIfSystemProperty(named = "ville.release", matches = ".+")
class UpgradeIT {
    private static final String MONITORS = """
            partitions: 2
            defaults: {threshold: 0.2, window: 100}
            monitors:
              ordered: {trainer: {every: 150, history: 600, steps: 60, prior-steps: 30}, segment-by: [country]}
              late: {topic: PREFIX.scored, labels: {topic: PREFIX.truth, order: prediction}}
            """;

    private final Path release = Path.of(System.getProperty("ville.release"));
    private final List<Service> started = new ArrayList<>();

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path folder;

    private FaultBrokers brokers;
    private Deployment ville;
    private Service old;
    private Service oldTrainer;
    private Cluster cluster;
    private FaultAudit audit;
    private FaultLoad load;

    @BeforeEach
    void runTheRelease() throws Exception {
        brokers = new FaultBrokers(folder, 1);
        ville = new Deployment(folder, brokers.servers(), FaultSite.KAFKA, "");
        ville.configure(MONITORS.replace("PREFIX", ville.prefix));
        brokers.awaitWhole();
        brokers.create(ville.prefix + ".scored", 2);
        brokers.create(ville.prefix + ".truth", 3);
        old = kept(ville.startOf(release, "serve"));
        oldTrainer = kept(ville.startOf(release, "train"));
        old.ready();
        cluster = ville.connect();
        audit = new FaultAudit(cluster);
        load = new FaultLoad(brokers.servers(), ville.prefix, 1, row -> {});
        audit.awaitUntil("posteriors", () -> audit.versions.size() >= 2, old::requireAlive);
    }

    private Service kept(Service service) {
        started.add(service);
        return service;
    }

    @AfterEach
    void stopAll() {
        Utils.closeAllQuietly(new AtomicReference<>(), "the load and its audit", load, audit, cluster);
        started.forEach(Failable.asConsumer(Service::kill));
        Utils.closeQuietly(brokers, "the broker");
    }

    @Test
    void afterAKillTheNewBuildGoesOnInTheSameFolderWithEitherTrainer() throws Exception {
        assertThat(ville.awaitStatus("late", status -> true).get("waiting").asLong())
                .isPositive();
        old.kill();
        Service serve = kept(ville.start("serve"));
        catchUp(serve);
        awaitPosterior(serve);
        oldTrainer.requireAlive();
        oldTrainer.kill();
        kept(ville.start("train")).ready();
        awaitPosterior(serve);
        requireExact(serve);
    }

    @Test
    void anOldInstanceBesideANewOneStopsAtTheFirstConvertedMonitorAndNothingIsLost() throws Exception {
        Service serve = kept(ville.start("serve", "--data-dir=new")).ready();
        serve.awaitMetric("ville_epoch{");
        catchUp(serve);
        awaitPosterior(serve);
        old.requireAlive();
        serve.close();
        await().atMost(Service.PATIENCE).until(() -> !old.isAlive());
        assertThat(old.log()).contains("has format 2, and this Ville reads up to format 1");
        requireExact(kept(ville.start("serve", "--data-dir=new")));
    }

    private void catchUp(Service serve) {
        long steps = load.steps();
        List.of("ordered", "tuned").forEach(name -> audit.awaitCount(name, steps, serve::requireAlive));
    }

    /** The first may have been on its way already. */
    private void awaitPosterior(Service serve) {
        int before = audit.versions.size();
        audit.awaitUntil("further posteriors", () -> audit.versions.size() >= before + 2, serve::requireAlive);
    }

    /** The audit has seen to it that no series and no posterior skipped or repeated a sample. */
    private void requireExact(Service serve) throws IOException {
        load.close();
        load.requireCounted(ville, audit, serve, false);
        assertThat(audit.epochReasons).isEmpty();
        requireFigures("ordered", ville.file(load.samples));
        requireFigures("late", ville.file(load.predictions), "--monitor=late", "--labels", ville.file(load.labels));
    }

    private void requireFigures(String monitor, Object... input) {
        JsonNode replayed = ville.run(Stream.concat(Stream.of("replay", "--format=json"), Stream.of(input))
                        .toArray())
                .json()
                .get("series")
                .valueStream()
                .filter(series -> series.get("monitor").asText().equals(monitor) && !series.hasNonNull("segment"))
                .findFirst()
                .orElseThrow();
        for (String field :
                List.of("n", "mean", "lower", "upper", "recent_n", "recent_lower", "recent_upper", "state")) {
            assertThat(audit.last(monitor).get(field))
                    .as("%s of %s", field, monitor)
                    .isEqualTo(replayed.get(field));
        }
    }
}
