package dev.ville.cli;

import dev.ville.engine.Alert;
import dev.ville.engine.BoundRecord;
import dev.ville.engine.History;
import dev.ville.engine.Job;
import dev.ville.engine.Monitor;
import dev.ville.engine.MonitorStatus;
import dev.ville.engine.Output;
import dev.ville.engine.PosteriorStore;
import dev.ville.engine.Sample;
import dev.ville.engine.Trainer;
import dev.ville.input.Configuration;
import dev.ville.model.Example;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The engine without Kafka. With a trainer, each job's posterior is active from the very next sample. */
final class Replay implements Output {
    private final Configuration configuration;
    private final @Nullable Trainer trainer;
    private final Consumer<Supplier<BoundRecord>> bounds;
    private final PrintWriter err;
    private final Instant started = Instant.now();
    private final Map<String, Monitor> monitors = new TreeMap<>();
    private final Map<String, History<Example>> histories = new HashMap<>();
    private final Deque<Job> jobs = new ArrayDeque<>();
    private final List<Alert> alerts = new ArrayList<>();

    Replay(
            Configuration configuration,
            @Nullable Trainer trainer,
            Consumer<Supplier<BoundRecord>> bounds,
            PrintWriter err) {
        this.configuration = configuration;
        this.trainer = trainer;
        this.bounds = bounds;
        this.err = err;
    }

    void take(String name, Sample sample) {
        Monitor monitor = monitors.get(name);
        if (monitor == null) {
            monitor = new Monitor(name, configuration.monitor(name).settings(), started, PosteriorStore.NONE, this);
            monitors.put(name, monitor);
        }
        monitor.take(sample, started);
        while (trainer != null && !jobs.isEmpty()) {
            Job job = jobs.remove();
            try {
                monitor.activate(trainer.train(job, history(name).forJob(job)));
            } catch (Trainer.Skipped e) {
                err.println(name + ": training job " + job.version() + " is skipped: " + e.getMessage() + ".");
            }
        }
    }

    List<MonitorStatus> statuses() {
        return monitors.values().stream().map(Monitor::status).toList();
    }

    List<Alert> alerts() {
        return alerts;
    }

    @Override
    public void bound(Supplier<BoundRecord> record) {
        bounds.accept(record);
    }

    @Override
    public void alert(Alert alert) {
        alerts.add(alert);
    }

    @Override
    public void example(String monitor, Example example, int history) {
        if (trainer != null) {
            history(monitor).add(example.index(), example, history);
        }
    }

    @Override
    public void job(Job job) {
        if (trainer != null) {
            jobs.add(job);
        }
    }

    private History<Example> history(String monitor) {
        return histories.computeIfAbsent(monitor, unused -> new History<>());
    }
}
