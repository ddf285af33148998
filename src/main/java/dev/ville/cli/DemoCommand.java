package dev.ville.cli;

import dev.ville.cli.text.StatusText;
import dev.ville.codec.OutputReader;
import dev.ville.config.Configuration;
import dev.ville.config.Keys;
import dev.ville.config.MonitorConfiguration;
import dev.ville.config.Setting;
import dev.ville.demo.DemoStream;
import dev.ville.demo.Narrator;
import dev.ville.demo.TemporaryFolder;
import dev.ville.error.Failure;
import dev.ville.error.InputException;
import dev.ville.history.Shelf;
import dev.ville.input.file.Rows;
import dev.ville.kafka.client.Cluster;
import dev.ville.kafka.client.Feed;
import dev.ville.kafka.client.TopicReader;
import dev.ville.kafka.trainer.TrainerLoop;
import dev.ville.observe.HttpRoutes;
import dev.ville.observe.TrainerMeters;
import dev.ville.report.Count;
import dev.ville.report.Figures;
import dev.ville.report.MonitorStatus;
import dev.ville.report.Notation;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "demo", description = "Runs a broker, the monitor and the trainer on a stream that drifts.")
final class DemoCommand implements Runnable {
    private static final String MONITOR = "demo";
    private static final String THRESHOLD = "0.15";
    private static final int USUAL_PORT = 9464;

    /** The demo ends once nothing has happened for this long, which lets a last posterior arrive. */
    private static final Duration QUIET = Duration.ofSeconds(2);

    @Spec
    private CommandSpec command;

    @Option(names = "--data", paramLabel = "FILE", description = "Stream this file instead, and end with it.")
    private @Nullable String file;

    @Option(names = "--samples", paramLabel = "N", description = "End after N samples, with a summary.")
    private long samples = Long.MAX_VALUE;

    @Option(names = "--rate", paramLabel = "N", description = "Samples a second (default: 1000; 0 for no limit).")
    private double rate = 1000;

    @Option(names = "--seed", paramLabel = "N", description = "The stream's seed (default: 1).")
    private long seed = 1;

    @Option(names = "--http-port", paramLabel = "PORT", description = "Default: 9464, or a free one if that is busy.")
    private @Nullable Integer httpPort;

    @Option(names = "--http-host", paramLabel = "HOST", description = "The address to listen on (default: 127.0.0.1).")
    private String httpHost = Wiring.LOOPBACK;

    @Option(names = "--kafka-port", paramLabel = "PORT", description = "The broker's port (default: a free one).")
    private int kafkaPort;

    @Option(names = "--data-dir", paramLabel = "FOLDER", description = "Where to put the demo's temporary folder.")
    private Path parent = Path.of(System.getProperty("java.io.tmpdir"));

    @Option(names = "--send-only", description = "Start nothing: send the stream to --bootstrap-servers.")
    private boolean sendOnly;

    @Mixin
    private FileOptions reading;

    private final AtomicLong sent = new AtomicLong();

    @Override
    public void run() {
        Feed.checkRate(rate);
        if (samples < 1) {
            throw new InputException("--samples is " + samples + ", but must be at least 1");
        }
        if (file != null) {
            FileOptions.requireReadable(file);
        }
        if (sendOnly) {
            send();
            return;
        }
        Configuration configuration = configuration();
        PrintWriter out = command.commandLine().getOut();
        try (var stop = new Stop();
                var routes = listen();
                var folder = new TemporaryFolder(parent);
                var monitor = new MonitorProcess(
                        configuration, folder.path(), BrokerOptions.checked("--kafka-port", kafkaPort), routes)) {
            out.println("Ville's page: " + routes.address() + "   Ctrl-C stops.");
            out.println("Other commands reach it with --bootstrap-servers "
                    + monitor.cluster().configuration().kafka().get(Cluster.BOOTSTRAP_SERVERS));
            if (file == null) {
                out.println("A model's true error rate is " + Notation.PERCENT.plain(DemoStream.risk(1))
                        + ", until the data" + " drifts after " + Figures.count(DemoStream.DRIFT_START, "sample")
                        + ".\n");
            }
            out.flush();
            show(monitor, routes, stop);
            out.println();
            monitor.fleet().statuses().forEach(status -> out.println(StatusText.detail(status, null, false)));
            out.flush();
        }
    }

    private void send() {
        Configuration configuration = ConfigurationOptions.read(command);
        if (!BrokerOptions.isExternal(configuration)) {
            throw new InputException("--send-only needs --bootstrap-servers, the Kafka that 'ville serve' uses");
        }
        try (var stop = new Stop();
                var cluster = Cluster.connect(configuration)) {
            feed(cluster, stop);
        }
        command.commandLine().getOut().println("Sent " + Figures.count(sent.get(), "sample") + ".");
    }

    private void show(MonitorProcess monitor, HttpRoutes routes, Stop stop) {
        Cluster cluster = monitor.cluster();
        var narrator = new Narrator(command.commandLine().getOut(), file == null);
        try (var loop = new TrainerLoop(
                        cluster, Wiring.trainer(), new TrainerMeters(routes.registry()), Shelf.usualFolder());
                var bounds = new TopicReader(cluster, cluster.topics().bounds());
                var alerts = new TopicReader(cluster, cluster.topics().alerts());
                var training = new Background(stop, () -> loop.runUntil(stop::isRequested));
                var feeding = new Background(stop, () -> {
                    if (monitor.awaitRunning(stop)) {
                        feed(cluster, stop);
                    }
                })) {
            Instant busy = Instant.now();
            List<MonitorStatus> seen = List.of();
            // Only a look that finds nothing ends it, so a pause of the whole process while it is busy does not.
            Instant looked = busy;
            while (!stop.isRequested() && looked.isBefore(busy.plus(QUIET))) {
                looked = Instant.now();
                monitor.requireAlive();
                int records = bounds.poll((key, value) -> narrator.tell(OutputReader.bound(value)));
                records += alerts.poll((key, value) -> narrator.tell(OutputReader.alert(value)));
                List<MonitorStatus> statuses = monitor.fleet().statuses();
                if (records > 0
                        || !feeding.isDone()
                        || !loop.isIdle()
                        || !statuses.equals(seen)
                        || accounted(statuses) < sent.get()) {
                    busy = Instant.now();
                }
                seen = statuses;
            }
        }
    }

    private static long accounted(List<MonitorStatus> statuses) {
        return statuses.stream()
                .mapToLong(status -> status.count(Count.RECORDS) + status.rejectedInAll())
                .sum();
    }

    private void feed(Cluster cluster, Stop stop) {
        String name = reading.monitor(MONITOR);
        try (var feed = new Feed(cluster, MonitorConfiguration::topic, rate)) {
            if (file == null) {
                var stream = new DemoStream(seed);
                while (sent.get() < samples && !stop.isRequested()) {
                    feed.send(name, stream.next());
                    sent.incrementAndGet();
                }
                return;
            }
            var rows = new Rows(
                    cluster.configuration(), name, command.commandLine().getErr());
            Rows.Receiver receiver = (monitor, reader, row) -> {
                if (sent.get() == samples || stop.isRequested()) {
                    throw new CancellationException();
                }
                feed.send(monitor, reader.records().whole(row));
                sent.incrementAndGet();
                // Reading it here too finds what is wrong with a row while its line is known.
                reader.feed(row, null, (kind, sample) -> {});
            };
            reading.read(file, cluster.configuration(), rows.handler(file, receiver), null);
        } catch (CancellationException enough) {
            // The rest of the file is not wanted.
        }
    }

    /** The user's settings over the demo's own: a trainer where the loss allows one, and the stream's threshold. */
    private Configuration configuration() {
        Setting base = Keys.PARTITIONS.set("the demo", "1");
        if (file == null) {
            base = base.overlaid(Keys.THRESHOLD.set("the demo", THRESHOLD));
        }
        Configuration untrained = ConfigurationOptions.read(command, base);
        if (BrokerOptions.isExternal(untrained)) {
            throw new InputException("the demo runs a broker of its own; for yours use 'ville serve' and --send-only");
        }
        try {
            return ConfigurationOptions.read(command, base.overlaid(Keys.TRAINER.set("the demo", "true")));
        } catch (InputException cannotTrain) {
            return untrained;
        }
    }

    private HttpRoutes listen() {
        if (httpPort != null) {
            return Wiring.listen(httpHost, httpPort);
        }
        try {
            return Wiring.listen(httpHost, USUAL_PORT);
        } catch (Failure busy) {
            return Wiring.listen(httpHost, 0);
        }
    }
}
