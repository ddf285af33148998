package dev.ville.report;

import dev.ville.bounds.Guarantee;
import dev.ville.engine.Rig;
import dev.ville.model.UnusableRecord;
import dev.ville.model.loss.Metric;
import dev.ville.model.posterior.Posteriors;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Monitors that between them fill every field of a status. All are named {@code m}. */
public final class VariedMonitors {
    private VariedMonitors() {}

    public static Map<String, Rig> all() {
        Map<String, Rig> all = new LinkedHashMap<>();
        all.put("without a sample", new Rig("threshold: 0.2, labels: {}"));
        all.put("without a threshold", losses("", 20, 0));
        all.put("unbounded", unbounded());
        all.put("stale", stale());
        all.put("with missing labels", withMissingLabels());
        all.put("busy", busy());
        all.put("of a posterior", ofAPosterior());
        return all;
    }

    /** Takes the same loss again and again. */
    public static Rig losses(String settings, int times, double loss) {
        var rig = new Rig(settings);
        for (int i = 0; i < times; i++) {
            rig.send("{'loss': " + loss + "}");
        }
        return rig;
    }

    private static Rig unbounded() {
        return losses("loss: given, threshold: 1, window: 10", 20, 0.5);
    }

    /** It and its one segment were certified. */
    public static Rig stale() {
        var rig = new Rig("threshold: 0.5, window: 100, segment-by: s");
        for (int i = 0; i < 100; i++) {
            rig.send("{'s': 'a', 'loss': 0}");
        }
        rig.pass(Duration.ofDays(2));
        return rig;
    }

    private static Rig withMissingLabels() {
        var rig = new Rig("threshold: 0.2, labels: {wait: 1m, missing: worst-case}");
        rig.send("{'id': 1, 'prediction': 1}", "{'id': 2, 'prediction': 1}", "{'id': 1, 'label': 1}");
        rig.pass(Duration.ofHours(1));
        return rig;
    }

    /** A second epoch, a clipped loss, two segments, a breach, a better challenger, late labels and a rejection. */
    public static Rig busy() {
        var rig = new Rig("loss: absolute, clip: 1, threshold: 0.2, window: 100, segment-by: s, labels: {}");
        rig.reset("new model");
        for (int id = 0; id < 200; id++) {
            Instant time = Rig.START.plusSeconds(id);
            rig.send(
                    "{'id': %d, 'time': '%s', 's': '%s', 'predictions': {'champion': %d, 'v2': 1}}"
                            .formatted(id, time, id % 2 == 0 ? "a" : "b", id % 2 == 0 ? 3 : 1),
                    "{'id': %d, 'time': '%s', 'label': 1}".formatted(id, time.plusSeconds(id % 7)));
        }
        rig.send("{'id': 200, 's': 'a', 'predictions': {'champion': 1, 'v2': 1}}");
        rig.countRejected(UnusableRecord.Reason.MALFORMED);
        return rig;
    }

    /** The samples carry no prediction. */
    private static Rig ofAPosterior() {
        var rig = new Rig("threshold: 0.2, trainer: {every: 200}");
        rig.predict(200, null);
        rig.activate(Posteriors.answering(rig.jobs.get(0), 0.1));
        rig.predict(10, null);
        return rig;
    }

    /** A status with round figures, whose two posteriors have an objective and none. */
    public static MonitorStatus withObjective() {
        MonitorStatus status = new Rig("").monitor.status();
        BoundRecord bare = status.bound();
        double none = Double.NaN;
        var objective = new PosteriorReport.Objective("catoni", Guarantee.FIXED_N, List.of("independence"), 90, 0.375);
        var record = new BoundRecord(
                bare.name(),
                bare.epoch(),
                null,
                none,
                "log",
                null,
                null,
                0,
                0,
                bare.series(),
                none,
                none,
                false,
                List.of(
                        new PosteriorReport(
                                1,
                                100,
                                2,
                                0.125,
                                3,
                                4,
                                0.5,
                                0.25,
                                10,
                                0.0625,
                                0.75,
                                5,
                                0.875,
                                6.0,
                                objective,
                                new TrialReport(
                                        new PairReport(
                                                ComparisonReport.Verdict.BETTER, 10, -0.25, -0.5, -0.125, -0.375),
                                        null,
                                        List.of(new TrialReport.OnMetric(
                                                new Goal("cats", Metric.RECALL, 0.75, false),
                                                8,
                                                0.5,
                                                0.25,
                                                0.875,
                                                1,
                                                TrialReport.Obstacle.MISSES_TARGET)),
                                        TrialReport.Obstacle.MISSES_TARGET)),
                        new PosteriorReport(
                                0,
                                0,
                                0,
                                none,
                                0,
                                0,
                                none,
                                none,
                                0,
                                none,
                                none,
                                none,
                                none,
                                null,
                                null,
                                TrialReport.NONE)),
                null,
                null,
                null);
        return new MonitorStatus(
                new SeriesStatus(
                        record, 0.05, 5000, none, List.of(), Judgement.ofStateAlone(record, Wording.state(record))),
                List.of(),
                status.counts(),
                Map.of(),
                null,
                List.of("A warning."),
                null,
                status.freshness(),
                new Backlog(65_000, Rig.START));
    }
}
