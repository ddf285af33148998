package dev.ville.engine;

import dev.ville.Configurations;
import dev.ville.model.Example;
import dev.ville.model.Feature;
import dev.ville.model.Served;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** One monitor, with a record of all that it says and stores. */
public final class Rig implements Output, PosteriorStore {
    public static final Instant START = Instant.parse("2026-03-01T12:00:00Z");

    public final List<BoundRecord> bounds = new ArrayList<>();
    public final List<Alert> alerts = new ArrayList<>();
    public final List<Example> examples = new ArrayList<>();
    public final List<Job> jobs = new ArrayList<>();
    public final Map<Long, Candidate> stored = new HashMap<>();
    public Monitor monitor;
    public Instant now = START;

    public Rig(String defaults) {
        monitor = new Monitor("m", settings(defaults), START, this, this);
    }

    public static MonitorSettings settings(String defaults) {
        return Configurations.of("defaults: {" + defaults + "}").defaults().settings();
    }

    /** Samples with x = 1 and the label 1; a null prediction is left out. */
    public void predict(int times, String prediction) {
        take(times, prediction == null ? Served.NOTHING : Served.ofPrediction(prediction), "1");
    }

    public void take(int times, Served served, String label) {
        for (int i = 0; i < times; i++) {
            monitor.take(new Sample(null, now, Map.of("x", new Feature.Numeric(1)), served, label), now);
        }
    }

    /** Such as {@code firing 120}, with the n of each alert of the kind. */
    public List<String> alerts(Alert.Kind kind) {
        return alerts.stream()
                .filter(alert -> alert.kind() == kind)
                .map(alert -> (alert.firing() ? "firing " : "resolved ")
                        + alert.figures().series().n())
                .toList();
    }

    public BoundRecord last() {
        return bounds.get(bounds.size() - 1);
    }

    @Override
    public void bound(Supplier<BoundRecord> record) {
        bounds.add(record.get());
    }

    @Override
    public void alert(Alert alert) {
        alerts.add(alert);
    }

    @Override
    public void example(String name, Example example, int history) {
        examples.add(example);
    }

    @Override
    public void job(Job job) {
        jobs.add(job);
    }

    @Override
    public void put(Candidate candidate) {
        stored.put(candidate.posterior().version(), candidate);
    }

    @Override
    public Candidate get(String name, long version) {
        return stored.get(version);
    }

    @Override
    public void delete(String name, long version) {
        stored.remove(version);
    }
}
