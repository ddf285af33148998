package dev.ville.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * Real processes and real brokers under load, with late labels, metrics, versions, the outlook, ingest and the trainer on.
 * By default each quick fault strikes once, on one broker. {@code -Dville.faults=200} strikes with all kinds, that many times
 * in all, on three brokers. {@code -Dville.kinds=APPLY,DELETE} chooses the kinds, {@code -Dville.brokers} sets the number of
 * brokers, and {@code -Dville.seed} changes the faults' order and their moments. A round that fails leaves its folder and logs.
 */
class FaultsIT {
    private static final Integer FAULTS = Integer.getInteger("ville.faults");
    private static final int BROKERS = Integer.getInteger("ville.brokers", FAULTS == null ? 1 : 3);
    private static final long SEED = Long.getLong("ville.seed", 1);

    /** By then the risk has swung twice. */
    private static final int FEWEST_STEPS = 1100;

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path folder;

    @Test
    void everySampleCountsExactlyOnceThroughEveryFault() throws Exception {
        var random = new Random(SEED);
        List<Fault> round = Fault.round(FAULTS, System.getProperty("ville.kinds"), random);
        System.out.println("The logs are in " + folder);
        long start = System.nanoTime();
        try (var brokers = new FaultBrokers(folder, BROKERS);
                var site = new FaultSite(folder, brokers)) {
            site.start();
            try (var cluster = site.ville.connect();
                    var audit = new FaultAudit(cluster);
                    var poster = new FaultPoster(() -> site.monitor);
                    var load = new FaultLoad(brokers.servers(), site.ville.prefix, SEED, poster::add)) {
                var strikes = new FaultStrikes(site, load, audit, random);
                audit.awaitCount("changed", 1, site.monitor::requireAlive);
                System.out.printf("started after %.0f s%n", secondsSince(start));
                for (int count = 0; count < round.size(); count++) {
                    Thread.sleep(random.nextInt(600));
                    long struck = System.nanoTime();
                    strikes.strike(round.get(count));
                    site.trainer.requireAlive();
                    System.out.printf(
                            "fault %d, %s: caught up after %.0f s%n",
                            count + 1, round.get(count), secondsSince(struck));
                }
                long newest = audit.versions.isEmpty() ? -1 : audit.versions.last();
                audit.awaitUntil(
                        "the trainer works on",
                        () -> audit.versions.higher(newest) != null && load.steps() >= FEWEST_STEPS,
                        site.monitor::requireAlive);
                load.close();
                poster.close();
                System.out.printf("the load ended after %.0f s%n", secondsSince(start));
                requireExactCounts(site, load, audit, strikes);
                requireSameAsReplay(site.ville, load, audit, strikes);
                System.out.printf(
                        "%d faults in %.0f s: %,d bound records, %,d incidents and %,d posteriors, with no gap or repeat%n",
                        round.size(), secondsSince(start), audit.records(), audit.incidents(), audit.versions.size());
            }
        }
    }

    private static double secondsSince(long nanos) {
        return (double) (System.nanoTime() - nanos) / 1e9;
    }

    private static void requireExactCounts(FaultSite site, FaultLoad load, FaultAudit audit, FaultStrikes strikes) {
        long steps = load.steps();
        load.requireCounted(site.ville, audit, site.monitor, strikes.rereads > 0);
        assertThat(site.ville.awaitSamples("posted", steps).get("duplicates").asLong())
                .isPositive();

        // A sample that was on its way when its monitor was deleted is rejected.
        LongSupplier accounted = () -> audit.count("changed") + audit.rejected("changed", "unknown_monitor");
        audit.awaitUntil("all of changed", () -> accounted.getAsLong() >= steps, site.monitor::requireAlive);
        assertThat(accounted.getAsLong())
                .as("samples of changed, counted or rejected")
                .isEqualTo(steps);
        assertThat(audit.epoch("changed")).isEqualTo(strikes.changes);
        assertThat(audit.epochReasons)
                .filteredOn(reason -> !reason.startsWith("changed: "))
                .hasSize(site.added.size())
                .allMatch(reason -> reason.startsWith("tuned: window changed"));
    }

    private static void requireSameAsReplay(Deployment ville, FaultLoad load, FaultAudit audit, FaultStrikes strikes)
            throws IOException {
        List<String> rows = new ArrayList<>(load.samples);
        rows.removeIf(row -> row.contains("\"tuned\"") || row.contains("\"changed\""));
        rows.addAll(strikes.remade);
        audit.requireSameAsReplay(ville, name -> !name.matches("tuned|changed|late|added\\d+"), ville.file(rows));
        audit.requireSameAsReplay(
                ville,
                "late"::equals,
                ville.file(load.predictions),
                "--monitor=late",
                "--labels",
                ville.file(load.labels));
        assertThat(audit.incidents()).isGreaterThan(20);
        assertThat(audit.backlogs.values())
                .as("doubts for a backlog, of which only reading all again causes one")
                .filteredOn("ordered"::equals)
                .hasSizeLessThanOrEqualTo(strikes.rereads);
        assertThat(List.of("late version v0 metric recall", "posted version v1 metric precision"))
                .allMatch(series -> audit.last(series).has("outlook"));
    }
}
