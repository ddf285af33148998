package dev.ville.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ville.Configurations;
import dev.ville.Simulation;
import dev.ville.config.Configuration;
import dev.ville.model.Sample;
import dev.ville.model.Served;
import dev.ville.replay.Replay;
import dev.ville.report.MetricReport;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** The intervals of F1 and AUC against known truth, looked at all along each stream. */
class MetricCoverageTest {
    private static final int STREAMS = Simulation.size(60, 1000);
    private static final int SAMPLES = 3000;
    private static final double DELTA = 0.2;

    /** Three standard errors above what δ allows. */
    private static final double MOST_WRONG = STREAMS * DELTA + 3 * Math.sqrt(STREAMS * DELTA * (1 - DELTA));

    private static final double PREVALENCE = 0.3;

    /** Negatives score uniformly, and positives with the density 2s. */
    private static long wrongStreams(String metric, double truth) {
        Configuration configuration =
                Configurations.of("defaults: {delta: " + DELTA + ", window: 500, metrics: [" + metric + "]}");
        return LongStream.range(0, STREAMS)
                .filter(seed -> {
                    var random = new Random(seed * 7919);
                    boolean[] wrong = {false};
                    int[] seen = {0};
                    try (var replay = new Replay(
                            configuration,
                            null,
                            (name, record) -> {
                                if (seen[0]++ % 10 == 0) {
                                    MetricReport report = record.get().metric();
                                    wrong[0] |= report.lower() > truth || report.upper() < truth;
                                }
                            },
                            new PrintWriter(Writer.nullWriter()))) {
                        for (int i = 0; i < SAMPLES; i++) {
                            boolean positive = random.nextDouble() < PREVALENCE;
                            var output = new Served(
                                    null,
                                    positive ? Math.sqrt(random.nextDouble()) : random.nextDouble(),
                                    Map.of(),
                                    null);
                            replay.sink("m", false)
                                    .take(
                                            Sample.Kind.PLAIN,
                                            new Sample(
                                                    null,
                                                    null,
                                                    false,
                                                    Map.of(),
                                                    0,
                                                    null,
                                                    output,
                                                    Map.of(),
                                                    positive ? "1" : "0"));
                        }
                    }
                    return wrong[0];
                })
                .count();
    }

    private static void check(String metric, double truth) {
        long wrong = wrongStreams(metric, truth);
        long control = wrongStreams(metric, truth + 0.06);
        Simulation.report(
                "%s: the interval was ever wrong on %d of %d streams, and left out a value 0.06 too high on %d",
                metric, wrong, STREAMS, control);
        assertThat((double) wrong).isLessThanOrEqualTo(MOST_WRONG);
        assertThat((double) control).isGreaterThan(MOST_WRONG);
    }

    @Test
    void theIntervalOfF1Holds() {
        double hits = PREVALENCE * 0.75;
        check("f1", 2 * hits / (2 * hits + PREVALENCE * 0.25 + (1 - PREVALENCE) * 0.5));
    }

    /** The promise is about the negatives that were held. This is the population's AUC, which asks more. */
    @Test
    void theIntervalOfAucHolds() {
        check("auc", 2.0 / 3);
    }
}
