package dev.ville.cli;

import dev.ville.config.Configuration;
import dev.ville.kafka.client.Cluster;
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

    @Mixin
    private BrokerOptions broker;

    @Override
    public void run() {
        Configuration configuration = ConfigurationOptions.read(command);
        try (var stop = new Stop();
                var routes = Wiring.listen(httpHost, httpPort);
                var monitor = new MonitorProcess(configuration, folder, broker.port(), routes)) {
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
