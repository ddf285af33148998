package dev.ville.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ville.Configurations;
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
import dev.ville.model.UnusableRecord;
import dev.ville.report.Alert;
import dev.ville.report.Backlog;
import dev.ville.report.BoundRecord;
import dev.ville.report.Count;
import dev.ville.report.Judgement;
import dev.ville.report.SeriesName;
import dev.ville.report.SeriesStatus;
import dev.ville.report.Verdict;
import dev.ville.state.HeapStore;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** One monitor, with a record of all that it says and stores. */
public final class Rig implements Output, PosteriorStore {

    public static final Instant START = Instant.parse("2026-03-01T12:00:00Z");

    public final List<BoundRecord> bounds = new ArrayList<>();
    public final List<Alert> alerts = new ArrayList<>();
    public final List<Example> examples = new ArrayList<>();
    public final List<Job> jobs = new ArrayList<>();
    public final Map<Long, Candidate> stored = new HashMap<>();
    public final Map<String, byte[]> states = new HashMap<>();
    public final Map<String, byte[]> entries = new HashMap<>();
    public Instant readUpTo = Instant.ofEpochMilli(Long.MAX_VALUE);
    public Backlog backlog;
    public Host host;
    public Monitor monitor;
    public Instant now = START;

    private final String name;
    private Configuration configuration;
    private SampleReaders readers;
    private boolean changed;

    public Rig(String defaults) {
        this("m", defaults);
    }

    public Rig(String name, String defaults) {
        this.name = name;
        open(defaults);
        deliver(turn -> monitor = turn.admit());
    }

    /** Starts again from what is stored, with other settings, and lets the monitor take them. */
    public Rig configure(String defaults) {
        open(defaults);
        deliver(turn -> {});
        return this;
    }

    /** Starts again from what is stored. */
    public Rig restart() {
        host = new Host(
                configuration,
                1,
                new Surroundings(
                        new HeapStore(states),
                        new HeapStore(entries),
                        this,
                        this,
                        unused -> readUpTo,
                        unused -> backlog,
                        unused -> changed = true,
                        unused -> monitor = null));
        Map.copyOf(states).forEach(host::restore);
        host.start(START);
        monitor = host.monitors().stream().findFirst().orElse(null);
        return this;
    }

    /** The same with other settings, which the monitor has yet to take. */
    public Rig open(String defaults) {
        configuration = Configurations.of("defaults: {" + defaults + "}");
        readers = new SampleReaders(configuration);
        return restart();
    }

    public void deliver(Consumer<Turn> record) {
        host.deliver(name, null, now, record);
    }

    public void activate(Candidate candidate) {
        deliver(turn -> turn.activate(candidate));
    }

    public void reset(String reason) {
        deliver(turn -> turn.reset(reason));
    }

    public void countRejected(UnusableRecord.Reason reason) {
        deliver(turn -> turn.countRejected(reason));
    }

    public void take(Sample.Kind kind, Sample sample) {
        deliver(turn -> turn.take(kind, sample));
    }

    /** Takes records as a topic would hold them, with single quotes for double. */
    public Rig send(String... records) {
        for (String json : records) {
            for (JsonRow row : rows(json)) {
                deliver(turn -> readers.of(name).feed(row, now, turn));
            }
        }
        return this;
    }

    /** Takes records as {@code serve} would, which counts those that it rejects and goes on. */
    public Rig offer(String... records) {
        for (String json : records) {
            deliver(turn -> {
                try {
                    rows(json, turn).forEach(row -> readers.of(name).feed(row, now, turn));
                } catch (UnusableRecord e) {
                    turn.countRejected(e.reason());
                }
            });
        }
        return this;
    }

    private List<JsonRow> rows(String json, Turn turn) {
        try {
            return rows(json);
        } catch (UnusableRecord e) {
            readers.of(name).lose(now, e, turn);
            throw e;
        }
    }

    private List<JsonRow> rows(String json) {
        return JsonRow.of(
                JsonRow.decoder(configuration).decode(json.replace('\'', '"').getBytes(UTF_8), Map.of()));
    }

    /** Offers the records that a function makes of the numbers from {@code from} up to {@code to}. It may give null. */
    public Rig offer(int from, int to, IntFunction<String> record) {
        IntStream.range(from, to).mapToObj(record).filter(Objects::nonNull).forEach(this::offer);
        return this;
    }

    public Judgement judgement() {
        return monitor.status().whole().judgement();
    }

    public Verdict verdict() {
        return monitor.status().verdict();
    }

    /** Lets time pass, with a tick at its end. Returns whether that changed the monitor. */
    public boolean pass(Duration time) {
        now = now.plus(time);
        changed = false;
        host.tick(now, true);
        return changed;
    }

    public long count(Count count) {
        return monitor.status().count(count);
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
            take(
                    Sample.Kind.PLAIN,
                    new Sample(null, now, true, Map.of("x", new Feature.Numeric(1)), 0, null, served, Map.of(), label));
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
    public void example(String of, Example example, int history) {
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
    public Candidate get(String of, long version) {
        return stored.get(version);
    }

    @Override
    public void delete(String of, long version) {
        stored.remove(version);
    }

    /** The status of the series with that {@linkplain SeriesName#text name}, less the monitor's, such as {@code version 2, recall}. */
    public SeriesStatus series(String text) {
        return monitor.status().parts().stream()
                .filter(part -> part.name().text().equals(name + " [" + text + "]"))
                .findFirst()
                .orElseThrow(() -> new AssertionError("there is no series " + text));
    }
}
