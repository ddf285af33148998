package dev.ville.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ville.Configurations;
import dev.ville.codec.StateFormat;
import dev.ville.config.Configuration;
import dev.ville.config.MonitorSettings;
import dev.ville.engine.training.Candidate;
import dev.ville.engine.training.Job;
import dev.ville.engine.training.PosteriorStore;
import dev.ville.input.row.JsonRow;
import dev.ville.input.row.SampleReaders;
import dev.ville.model.Example;
import dev.ville.model.Feature;
import dev.ville.model.Sample;
import dev.ville.model.Served;
import dev.ville.report.Alert;
import dev.ville.report.BoundRecord;
import dev.ville.report.Count;
import dev.ville.report.SeriesName;
import dev.ville.state.HeapStore;
import java.time.Duration;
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
    public final Map<String, byte[]> entries = new HashMap<>();
    public final Surroundings around = new Surroundings(new HeapStore(entries), new HeapStore(entries), this, this);
    public Monitor monitor;
    public Instant now = START;

    private final Configuration configuration;
    private final SampleReaders readers;

    public Rig(String defaults) {
        configuration = Configurations.of("defaults: {" + defaults + "}");
        readers = new SampleReaders(configuration);
        monitor = new Monitor("m", configuration.defaults().settings(), START, around);
    }

    /** Takes records as a topic would hold them, with single quotes for double. */
    public Rig send(String... records) {
        for (String json : records) {
            for (JsonRow row : JsonRow.of(JsonRow.decoder(configuration)
                    .decode(json.replace('\'', '"').getBytes(UTF_8), Map.of()))) {
                readers.of("m").feed(row, now, (kind, sample) -> monitor.take(kind, sample, now));
            }
        }
        return this;
    }

    /** Lets time pass, with a tick at its end. Returns whether that changed the monitor. */
    public boolean pass(Duration time) {
        now = now.plus(time);
        return monitor.tick(now, true, Integer.MAX_VALUE) > 0;
    }

    public long count(Count count) {
        return monitor.status().count(count);
    }

    /** Saves the monitor and goes on with what is read back. */
    public void restart() {
        monitor = StateFormat.read("m", new StateFormat().write(monitor), around);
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
            monitor.take(
                    Sample.Kind.PLAIN,
                    new Sample(null, now, true, Map.of("x", new Feature.Numeric(1)), 0, null, served, Map.of(), label),
                    now);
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
    public void bound(SeriesName series, double loss, Supplier<BoundRecord> record) {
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
