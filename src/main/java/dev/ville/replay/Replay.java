package dev.ville.replay;

import dev.ville.bounds.LossRange;
import dev.ville.codec.TrainingFormat;
import dev.ville.config.Configuration;
import dev.ville.config.MonitorConfiguration;
import dev.ville.engine.Host;
import dev.ville.engine.Monitor;
import dev.ville.engine.Output;
import dev.ville.engine.Surroundings;
import dev.ville.engine.Turn;
import dev.ville.engine.training.Candidate;
import dev.ville.engine.training.Job;
import dev.ville.engine.training.Trainer;
import dev.ville.history.History;
import dev.ville.history.Shelf;
import dev.ville.input.row.Row;
import dev.ville.input.row.SampleReader;
import dev.ville.model.Example;
import dev.ville.model.Sample;
import dev.ville.model.SampleSink;
import dev.ville.model.UnusableRecord;
import dev.ville.report.Alert;
import dev.ville.report.BoundRecord;
import dev.ville.report.MonitorStatus;
import dev.ville.report.SeriesName;
import dev.ville.report.SuggestedLimits;
import dev.ville.report.Wording;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.ObjDoubleConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The engine without Kafka. With a trainer, each job's posterior is active from the very next sample. */
public final class Replay implements Output, AutoCloseable {
    private final Configuration configuration;
    private final @Nullable Trainer trainer;
    private final BiConsumer<SeriesName, Supplier<BoundRecord>> bounds;
    private final PrintWriter err;
    private final Instant started = Instant.now();

    private final Shelf shelf = new Shelf(Shelf.usualFolder());
    private final Map<String, History> histories = new HashMap<>();
    private final Deque<Due> jobs = new ArrayDeque<>();
    private final List<Alert> alerts = new ArrayList<>();
    private final Map<String, LossProfile> profiles = new TreeMap<>();
    private final List<ObjDoubleConsumer<SeriesName>> followers = new ArrayList<>();
    private final ScratchStore store = new ScratchStore();
    private final Host host;
    private final boolean anyUnlimited;
    private final Map<String, Runs> runs = new HashMap<>();
    private final Unowned unownedLabels = new Unowned(Sample.Kind.LABEL);
    private final Unowned unownedSamples = new Unowned(Sample.Kind.PLAIN);
    private @Nullable Instant asOf;
    private @Nullable RowObserver observer;

    private record Due(Job job, History.Samples samples) {}

    public Replay(
            Configuration configuration,
            @Nullable Trainer trainer,
            BiConsumer<SeriesName, Supplier<BoundRecord>> bounds,
            PrintWriter err) {
        this.configuration = configuration;
        this.trainer = trainer;
        this.bounds = bounds;
        this.err = err;
        anyUnlimited = configuration.all().anyMatch(Replay::isUnlimited);
        host = new Host(configuration, configuration.maxMonitors(), Surroundings.unsaved(store, this));
        host.start(started);
    }

    public Configuration configuration() {
        return configuration;
    }

    /** Call it before the first row. */
    public void observe(RowObserver newObserver) {
        observer = newObserver;
    }

    /** The sink for a row that {@code reader} is about to feed. */
    public SampleSink sink(String name, boolean afterAllLabels, SampleReader reader, Row row) {
        SampleSink sink = sink(name, afterAllLabels);
        return observer == null ? sink : observer.tap(name, reader, row, sink);
    }

    /** Says when the labels were exported. A prediction whose wait had not ended by then stays pending. */
    public void labelsAsOf(Instant time) {
        asOf = time;
    }

    /** Takes a monitor's rows. If all labels came before, a prediction that has none yet never will. */
    public SampleSink sink(String name, boolean afterAllLabels) {
        return new SampleSink() {
            @Override
            public void take(Sample.Kind kind, Sample sample) {
                host.deliver(name, null, started, turn -> {
                    tellOfUnowned(name, turn);
                    try {
                        turn.take(kind, sample);
                    } catch (UnusableRecord e) {
                        turn.countRejected(e.reason());
                        throw e;
                    }
                    endWaits(turn);
                });
                train();
            }

            @Override
            public void lose(Sample.Kind kind, Sample remains, UnusableRecord why) {
                deliver(name, turn -> {
                    tellOfUnowned(name, turn);
                    turn.lose(kind, remains, why);
                    turn.countRejected(why.reason());
                    endWaits(turn);
                });
                train();
            }

            private void endWaits(Turn turn) {
                if (afterAllLabels) {
                    turn.endWaits(asOf);
                }
            }
        };
    }

    /** Takes rows that were rejected unread. Without a monitor, they may be any monitor's. */
    public void lose(@Nullable String monitor, boolean ofLabels, int rows, UnusableRecord why) {
        if (monitor == null) {
            (ofLabels ? unownedLabels : unownedSamples).add(rows, why);
            return;
        }
        try {
            for (int row = 0; row < rows; row++) {
                sink(monitor, false)
                        .lose(ofLabels ? Sample.Kind.LABEL : Sample.Kind.PLAIN, Sample.unreadable(null), why);
            }
        } catch (UnusableRecord noRoom) {
            // A monitor that cannot exist has no verdict for the hole to change.
        }
    }

    private void tellOfUnowned(String name, Turn turn) {
        unownedLabels.tell(name, turn);
        unownedSamples.tell(name, turn);
    }

    /** The input has ended: no further label will come. */
    public void finish() {
        host.monitors().forEach(monitor -> deliver(monitor.name(), turn -> tellOfUnowned(monitor.name(), turn)));
        host.endInput(asOf, started);
        train();
    }

    private void deliver(String name, Consumer<Turn> record) {
        host.deliver(name, null, started, record);
    }

    private static boolean isUnlimited(MonitorConfiguration monitor) {
        return monitor.settings().series().range().equals(new LossRange.Unbounded(null));
    }

    private void train() {
        while (trainer != null && !jobs.isEmpty()) {
            Due due = jobs.remove();
            Job job = due.job();
            String name = job.monitor();
            try {
                Candidate candidate = trainer.train(job, due.samples().read());
                deliver(name, turn -> turn.activate(candidate));
            } catch (Trainer.Skipped e) {
                err.println(name + ": training job " + job.version() + " is skipped: " + e.getMessage() + ".");
            }
            if (jobs.stream().noneMatch(next -> next.job().monitor().equals(name))) {
                history(name).closeJob();
            }
        }
    }

    public List<MonitorStatus> statuses() {
        return host.monitors().stream().map(Monitor::status).toList();
    }

    /** Tells a follower of each loss that any series takes, as NaN if it is missing. */
    public void onLoss(ObjDoubleConsumer<SeriesName> follower) {
        followers.add(follower);
    }

    /** What each series' outlook has learned, as the key {@code outlook-cells} takes it. */
    public Map<SeriesName, List<String>> outlookCells() {
        Map<SeriesName, List<String>> cells = new HashMap<>();
        host.monitors()
                .forEach(monitor -> monitor.outlookCells()
                        .forEach((metric, learned) -> cells.put(
                                SeriesName.of(monitor.name()).under(metric.isEmpty() ? null : metric), learned)));
        return cells;
    }

    public List<Alert> alerts() {
        return alerts;
    }

    /** What the figures should be read with, although it changes no verdict. Each starts with its monitor's name. */
    public List<String> remarks() {
        List<String> remarks = new ArrayList<>();
        for (Monitor monitor : host.monitors()) {
            if (monitor.endedBlindly() > 0
                    && (asOf != null || !monitor.settings().labelsOrDefaults().leavesOut())) {
                remarks.add(monitor.name() + ": " + Wording.endedBlindly(monitor.endedBlindly(), asOf != null));
            }
            if (runs.getOrDefault(monitor.name(), new Runs()).found()) {
                remarks.add(monitor.name() + ": " + Wording.RUNS);
            }
        }
        return remarks;
    }

    /** Limits for the monitors whose loss has none. */
    public List<SuggestedLimits> suggestions() {
        return profiles.entrySet().stream()
                .map(entry -> entry.getValue()
                        .suggest(
                                entry.getKey(),
                                configuration
                                        .monitor(entry.getKey())
                                        .settings()
                                        .series()
                                        .threshold()))
                .toList();
    }

    @Override
    public void close() {
        shelf.close();
        store.close();
    }

    @Override
    public void bound(SeriesName series, double loss, Supplier<BoundRecord> record) {
        for (ObjDoubleConsumer<SeriesName> follower : followers) {
            follower.accept(series, loss);
        }
        if (anyUnlimited && series.isWhole() && isUnlimited(configuration.monitor(series.monitor()))) {
            profiles.computeIfAbsent(series.monitor(), unused -> new LossProfile())
                    .accept(loss);
        }
        if (series.isWhole() && !Double.isNaN(loss)) {
            runs.computeIfAbsent(series.monitor(), unused -> new Runs()).add(loss);
        }
        bounds.accept(series, record);
    }

    @Override
    public void counted(SeriesName series, Sample sample, double loss) {
        if (observer != null) {
            observer.counted(series, sample, loss);
        }
    }

    @Override
    public void alert(Alert alert) {
        alerts.add(alert);
    }

    @Override
    public void example(String monitor, Example example, int history) {
        if (trainer != null) {
            history(monitor).add(example.index(), TrainingFormat.write(monitor, example, history), history);
        }
    }

    @Override
    public void job(Job job) {
        if (trainer != null) {
            // One record may release many samples that were held back. As in the sidecar, a newer job overtakes.
            jobs.removeIf(older -> older.job().monitor().equals(job.monitor()));
            jobs.add(new Due(job, history(job.monitor()).openJob(job)));
        }
    }

    private History history(String monitor) {
        return histories.computeIfAbsent(monitor, unused -> shelf.open());
    }
}
