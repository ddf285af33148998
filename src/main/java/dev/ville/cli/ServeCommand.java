package dev.ville.cli;

import dev.ville.config.Configuration;
import dev.ville.config.IngestSettings;
import dev.ville.config.Setting;
import dev.ville.ingest.Ingest;
import dev.ville.input.row.JsonRow;
import dev.ville.kafka.client.Cluster;
import dev.ville.kafka.client.SampleWriter;
import java.nio.file.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "serve", description = "Runs the monitor. With no bootstrap servers it starts a broker on loopback.")
final class ServeCommand implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(ServeCommand.class);

    @Spec
    private CommandSpec command;

    @Option(
            names = "--data-dir",
            paramLabel = "FOLDER",
            defaultValue = "ville-data",
            description = "Holds the local state and the embedded broker's data (default: ${DEFAULT-VALUE}).")
    private Path folder;

    @Option(
            names = "--http-port",
            paramLabel = "PORT",
            defaultValue = "9464",
            description = "The port of the page, the metrics and the health routes (default: ${DEFAULT-VALUE}).")
    private int httpPort;

    @Option(
            names = "--http-host",
            paramLabel = "HOST",
            defaultValue = Wiring.LOOPBACK,
            description = "The address to listen on (default: ${DEFAULT-VALUE}).")
    private String httpHost;

    @Option(
            names = "--ingest",
            description = "Also take samples and labels over HTTP, at /api/v1/samples and /api/v1/labels.")
    private boolean ingests;

    @Mixin
    private BrokerOptions broker;

    @Override
    public void run() {
        new MemoryGuard().run(this::serve);
    }

    private void serve() {
        Setting given = ConfigurationOptions.given(command, Setting.nothing());
        Configuration configuration = Configuration.read(given);
        IngestSettings http = ingests ? IngestSettings.read(given).turnedOn() : IngestSettings.read(given);
        try (var stop = new Stop();
                var routes = Wiring.listen(httpHost, httpPort);
                var ingest = new Ingest(http, JsonRow.decoder(configuration), routes);
                var monitor = new MonitorProcess(configuration, folder, broker.port(), routes);
                var writer = http.on() ? new SampleWriter(monitor.cluster()) : null) {
            if (writer != null) {
                ingest.storeIn(writer);
                LOG.info("Taking samples at {}{}", routes.address(), Ingest.SAMPLES.substring(1));
            }
            if (monitor.awaitRunning(stop)) {
                Cluster cluster = monitor.cluster();
                LOG.info(
                        "Ville is running. Send samples to {} on {}, and watch {}",
                        cluster.topics().samples(),
                        cluster.configuration().kafka().get(Cluster.BOOTSTRAP_SERVERS),
                        routes.address());
            }
            monitor.awaitStop(stop);
            LOG.info("Stopping.");
        }
    }
}
