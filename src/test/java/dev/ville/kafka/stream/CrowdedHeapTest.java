package dev.ville.kafka.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ville.report.MonitorStatus;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CrowdedHeapTest {
    @Test
    void in512MbTenThousandMonitorsAreAllAwakeAndOfFiftyThousandFewAre() {
        var heap = new HeapShare(512 << 20, 4);
        heap.opened();
        assertThat(heap.mostAwakeAtStart(12_500)).isLessThan(1500);
        assertThat(heap.mostAwake(12_500)).isEqualTo(12_500);
        IntStream.range(0, 3).forEach(further -> heap.opened());
        assertThat(heap.mostAwake(2500)).isEqualTo(2500);
        assertThat(heap.mostAwake(12_500)).isEqualTo(heap.mostAwakeAtStart(12_500));
    }

    @Test
    void monitorsThatSleepArePublishedChangedAndDeleted(@TempDir Path folder) {
        try (var ville = new Driven(folder, "defaults: {threshold: 0.2}")) {
            // Beside so many other partitions, this one has room for one monitor.
            IntStream.range(0, 10_000_000).forEach(further -> ville.instance.heap.opened());
            assertThat(ville.instance.heap.mostAwake(4)).isOne();
            IntStream.range(0, 12)
                    .forEach(i -> ville.send("ville.samples", "m" + i % 4, "{\"prediction\": 1, \"label\": 1}"));
            ville.tick();
            assertThat(ville.latest("ville.status")).containsKeys("m0", "m1", "m2", "m3");

            ville.apply("defaults: {threshold: 0.3}");
            ville.delete("m0");
            ville.tick();
            assertThat(ville.latest("ville.status")).containsEntry("m0", null);
            assertThat(ville.instance.fleet.statuses())
                    .hasSize(3)
                    .extracting(MonitorStatus::bound)
                    .allSatisfy(bound -> {
                        assertThat(bound.series().n()).isEqualTo(3);
                        assertThat(bound.threshold()).isEqualTo(0.3);
                    });
        }
    }
}
